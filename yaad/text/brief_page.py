"""A brief, line by line, so that a hook can amend one without loading the rest of yaad."""

import re

from yaad.text.budget import count_tokens
from yaad.text.fence import HOW_TO_BEGIN, fenced

PREVIOUS_SESSION = "Previous session"
_ID_LENGTH = 8
# How yaad's remarks name another memory. Compiled where it is needed, since hooks load this.
_CITATION = r"(conflicts with|waits for|rests on|superseded by|\[[a-z ]{1,20}:) ([0-9a-f]{8})\b"


class Page:
    """`sections` has each title in order, with its lines by their memories' ids.

    `ending` follows the memories. `intro` stands in for them while there are none to show.
    """

    def __init__(
        self,
        sections: dict[str, dict[str, str]],
        active: int,
        budget: int,
        intro: str = "",
        ending: str = "",
    ) -> None:
        self.sections = sections
        self.active = active  # how many memories there are, shown or not
        self.budget = budget
        self.intro = intro
        self.ending = ending

    @property
    def ids(self) -> list[str]:
        return [id for lines in self.sections.values() for id in lines]

    @property
    def omitted(self) -> int:
        return self.active - len(self.ids)

    @property
    def fits(self) -> bool:
        return count_tokens(self._whole(self.intro)) <= self.budget

    @property
    def text(self) -> str:
        choices = (self._whole(self.intro), self._whole(""), self._footer(), "")
        return next(each for each in choices if count_tokens(each) <= self.budget)

    def _whole(self, intro: str) -> str:
        filled = ((title, lines) for title, lines in self.sections.items() if lines)
        if body := "".join(heading(title) + "".join(lines.values()) for title, lines in filled):
            return fenced(self._citing_only_its_own(body) + self.ending) + self._footer()
        nothing = "Nothing stands out.\n" if self.active else "Nothing is remembered yet.\n"
        text = fenced((intro or nothing) + self.ending) + self._footer()
        return text + HOW_TO_BEGIN * bool(intro or not self.active)

    def _citing_only_its_own(self, body: str) -> str:
        shown = {id[:_ID_LENGTH] for id in self.ids}
        return re.sub(_CITATION, lambda m: m[0] if m[2] in shown else f"{m[1]} another", body)

    def _footer(self) -> str:
        more = f"{self.omitted:,} more {'memory' if self.omitted == 1 else 'memories'}"
        return f"{more} left out; `yaad recall` finds them.\n" if self.omitted else ""


def heading(title: str) -> str:
    return f"\n## {title}\n"


def cited(line: str) -> list[str]:
    """The short ids of the other memories that a line names."""
    return [id for _, id in re.findall(_CITATION, line)]
