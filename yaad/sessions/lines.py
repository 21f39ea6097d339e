"""The lines chosen for a brief so far, and what they cost."""

from collections.abc import Iterable
from dataclasses import replace

from yaad.freshness.assessment import Assessment
from yaad.model.entry import Entry
from yaad.model.kinds import OUTLOOK_KEY
from yaad.text.brief_page import heading
from yaad.text.budget import count_tokens
from yaad.text.descriptions import bullet, short
from yaad.text.subjects import TOOLING, gist, say_the_same

FRAME_TOKENS = 60
_OWN_LINE = ("task", "summary")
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
        memory = self._assessment.show(entry)
        if entry.derived and entry.key == OUTLOOK_KEY:  # tasks have a section of their own
            rest = (each for each in memory.text.splitlines() if not each.startswith("Task: "))
            memory = replace(memory, text="\n".join(rest))
        return bullet(memory, *remarks, *waits, grounds=grounds) if memory.text else ""

    def add(self, title: str, id: str, line: str, limit: int) -> bool:
        """In place of any line that it has, unless more than `limit` would then be spent.

        One that adds nothing to those chosen counts as fitting, and takes no room.
        """
        own = self.sections[title]
        if not line or (id not in own and self._is_said(self._assessment.entries[id])):
            return True
        cost = count_tokens(line) - count_tokens(own.get(id, ""))
        cost += 0 if own else count_tokens(heading(title))
        if self.spent + cost > limit:
            return False
        own[id] = line
        self.spent += cost
        return True

    def _is_said(self, entry: Entry) -> bool:
        if entry.pinned or entry.contradicts or entry.avoid or entry.kind in _OWN_LINE:
            return False
        entries, terms = self._assessment.entries, gist(entry.text).terms - TOOLING
        chosen = (entries[id] for lines in self.sections.values() for id in lines)
        return any(
            terms <= gist(each.text).terms
            and entry.anchors().keys() <= each.anchors().keys()
            and say_the_same(entry.text, each.text)
            and self._assessment.severity(each) == self._assessment.severity(entry)
            for each in chosen
        )
