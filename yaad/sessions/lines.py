"""The lines chosen for a brief so far, and what they cost."""

from collections.abc import Iterable

from yaad.freshness.assessment import Assessment
from yaad.model.entry import Entry
from yaad.text.brief_page import heading
from yaad.text.budget import count_tokens
from yaad.text.descriptions import bullet, short

FRAME_TOKENS = 60
LEFT_OUT = 20  # how many of the next ids a brief gives


class Lines:
    def __init__(self, assessment: Assessment, titles: Iterable[str]) -> None:
        self.sections: dict[str, dict[str, str]] = {title: {} for title in titles}
        self.spent = 0
        self._assessment = assessment

    def __contains__(self, id: str) -> bool:
        return any(id in lines for lines in self.sections.values())

    def line(self, entry: Entry, *remarks: str, grounds: int = 1) -> str:
        entries = self._assessment.entries
        needed = [entries[id] for id in entry.depends_on if entry.task_state and id in entries]
        pending = [e for e in needed if e.status == "active" and e.task_state not in (None, "done")]
        waits = (f"waits for {short(each.id)}" for each in pending[:2])
        return bullet(self._assessment.show(entry), *remarks, *waits, grounds=grounds)

    def add(self, title: str, id: str, line: str, limit: int) -> bool:
        """In place of any line that it has, unless more than `limit` would then be spent."""
        own = self.sections[title]
        cost = count_tokens(line) - count_tokens(own.get(id, ""))
        cost += 0 if own else count_tokens(heading(title))
        if self.spent + cost > limit:
            return False
        own[id] = line
        self.spent += cost
        return True
