"""A brief, line by line, so that a hook can amend one without loading the rest of yaad."""

from yaad.text.budget import count_tokens
from yaad.text.fence import fenced


class Page:
    """`sections` has each title in order, with its lines by their memories' ids."""

    def __init__(self, sections: dict[str, dict[str, str]], active: int, budget: int) -> None:
        self.sections = sections
        self.active = active  # how many memories there are, shown or not
        self.budget = budget

    @property
    def ids(self) -> list[str]:
        return [id for lines in self.sections.values() for id in lines]

    @property
    def omitted(self) -> int:
        return self.active - len(self.ids)

    @property
    def fits(self) -> bool:
        return count_tokens(self._whole()) <= self.budget

    @property
    def text(self) -> str:
        choices = (self._whole(), self._footer(), "")
        return next(each for each in choices if count_tokens(each) <= self.budget)

    def _whole(self) -> str:
        filled = ((title, lines) for title, lines in self.sections.items() if lines)
        body = "".join(heading(title) + "".join(lines.values()) for title, lines in filled)
        nothing = "Nothing stands out." if self.active else "Nothing is remembered yet."
        return fenced(body or nothing) + self._footer()

    def _footer(self) -> str:
        more = f"{self.omitted:,} more {'memory' if self.omitted == 1 else 'memories'}"
        return f"{more} left out; `yaad recall` finds them.\n" if self.omitted else ""


def heading(title: str) -> str:
    return f"\n## {title}\n"
