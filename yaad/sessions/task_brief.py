"""The brief for a task: pins, what bears on it, and where to start."""

import re

from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index_and_mark
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS, COMMIT_SOURCE, IN_DOUBT
from yaad.model.records import Brief
from yaad.recall.starting_points import Start, where_to_start
from yaad.sessions import bearing
from yaad.sessions.brief import total_budget
from yaad.sessions.first_minute import first_minute
from yaad.sessions.lines import FRAME_TOKENS, LEFT_OUT, Lines
from yaad.sessions.tiers import latest_handover, may_be_shown
from yaad.store.search_index import Filter
from yaad.store.usage import Usage
from yaad.text.brief_page import Page, cited, heading
from yaad.text.budget import count_tokens
from yaad.text.descriptions import one_line, short

_PINNED, _FOR_THE_TASK = "Pinned", "For this task, most relevant first"
_WORKING = "Working memory"
_OF_THE_BEST = 0.45  # what is further behind the best match only shares a subject with the task
_CANDIDATES = 200
_NOTHING_TOKENS = 20  # what is said in place of memories
_BEFORE_FILES = 3  # memories that get room before the files do
_FILES_SHOWN, _PATHS_OF_A_COMMIT = 5, 4
_GOES_ON = re.compile(r"(?i)\b(?:continue|resume|carry on|pick up|left off|last session)\b")


def task_brief(
    projection: Projection,
    embeddings: Embeddings,
    assessor: Assessor,
    usage: Usage,
    settings: Settings,
    task: str,
    budget: int | None,
    session: str | None,
) -> Brief:
    total = total_budget(settings, budget)
    task = check_text("task", task, limits.QUERY_CHARACTERS)
    projection.verify()
    index_and_mark(projection, assessor)
    matched, entries = bearing.matches(projection, embeddings, task)
    may_show = may_be_shown(usage, session)
    close = {id: m.score for id, m in matched.items() if m.closeness >= 1 and may_show(entries[id])}
    remembered = _files_of(entries, close)
    start = where_to_start(projection, assessor.bench, embeddings.embedder, task, remembered)

    def read(view: View) -> tuple[dict[str, Entry], int]:
        ids = view.search.foremost(view.workspace, ["summary"], _CANDIDATES)
        tied = {tie.memory for tie in view.ties([place.path for place in start.places])}
        ids |= view.search.cards(tied, Filter(view.workspace, kinds=CLAIM_KINDS)).keys()
        return view.with_surroundings(view.entries(ids)), view.search.count(view.workspace)

    others, active = projection.read(read)
    assessment = Assessment(entries | others, assessor.judge)
    standing = [each for each in assessment.entries.values() if each.status == "active"]
    handover = latest_handover(standing, session)
    eligible = {e.id: e for e in standing if e is handover or may_show(e) or e.pinned}
    sheet = _Sheet(assessment, eligible, session, total - FRAME_TOKENS)
    scores = bearing.relevance(eligible, matched, start.places, sheet.is_in_doubt)
    if handover and _GOES_ON.search(task):
        scores[handover.id] = 1.0
    sheet.fill(scores, start)
    intro = "" if active else first_minute(assessor.bench.checkout, lately=False)
    page = Page(sheet.sections, active, total, intro, sheet.ending)
    tokens = count_tokens(page.text)
    return Brief(page.text, tokens, page.omitted, page.ids, start.files, sheet.left_out)


class _Sheet:
    """Room goes to warnings, pins, the best few, the files, then the rest. Order is by relevance."""

    def __init__(
        self, assessment: Assessment, eligible: dict[str, Entry], session: str | None, room: int
    ) -> None:
        self.sections: dict[str, dict[str, str]] = {}
        self.ending = ""
        self.left_out: list[str] = []
        self._assessment = assessment
        self._eligible = eligible
        self._by_short_id = {short(id): entry for id, entry in eligible.items()}
        self._session = session
        self._room = room
        self._lines = Lines(assessment, [_PINNED, _FOR_THE_TASK, _WORKING])

    def is_in_doubt(self, entry: Entry) -> bool:
        return self._assessment.severity(entry) in IN_DOUBT

    def fill(self, scores: dict[str, float], start: Start) -> None:
        everything = sorted(
            self._eligible.values(), key=lambda e: (-scores.get(e.id, 0), -e.confidence, -e.at)
        )
        ranked = [each for each in everything if each.id in scores]
        pins = [each for each in everything if each.pinned]
        working = [each for each in everything if self._title(each) == _WORKING]
        warnings = list(filter(self.is_in_doubt, ranked))
        warnings.sort(key=lambda each: self._assessment.severity(each) != "refuted")
        wanted = [each for each in ranked if scores[each.id] >= _OF_THE_BEST or each.is_local_rule]

        for each in warnings:
            self._add(each, grounds=0)
        has_room = all(each.id in self._lines for each in warnings)
        for each in pins:
            self._add(each)
        has_room = has_room and all(map(self._add_with_cited, wanted[:_BEFORE_FILES]))
        for each in warnings:  # now with their grounds
            self._add(each)
        self._end_with(_lines_of(start, {each.source for each in wanted}))
        for each in [*working, *wanted, *warnings]:
            has_room = has_room and self._add_with_cited(each)

        for title, lines in self._lines.sections.items():
            self.sections[title] = {e.id: lines[e.id] for e in everything if e.id in lines}
        behind = (each.id for each in [*warnings, *pins, *ranked] if each.id not in self._lines)
        self.left_out = [*dict.fromkeys(behind)][:LEFT_OUT]

    def _end_with(self, lines: list[str]) -> None:
        """As many as fit; beside memories, in a third of the room."""
        spent = self._lines.spent
        limit = min(self._room - spent, self._room // 3) if spent else self._room - _NOTHING_TOKENS
        for line in lines:
            if count_tokens(self.ending + line) > limit:
                break
            self.ending += line
        self._room -= count_tokens(self.ending)

    def _add_with_cited(self, entry: Entry) -> bool:
        line = self._add(entry)
        for id in cited(line):
            if id in self._by_short_id:
                self._add(self._by_short_id[id])
        return bool(line) or entry.id in self._lines

    def _add(self, entry: Entry, grounds: int = 1) -> str:
        """Its line, if that fits."""
        title, kind = self._title(entry), "previous session" if entry.is_handover else entry.kind
        line = self._lines.line(entry, *[kind] * (title == _FOR_THE_TASK), grounds=grounds)
        return line if self._lines.add(title, entry.id, line, self._room) else ""

    def _title(self, entry: Entry) -> str:
        is_working = entry.scope == "session" and entry.session == self._session
        if entry.pinned:
            return _PINNED
        return _WORKING if is_working and self._session and not entry.derived else _FOR_THE_TASK


def _files_of(entries: dict[str, Entry], scores: dict[str, float]) -> dict[str, float]:
    """The files that these memories are tied to, each by the best of them."""
    found: dict[str, float] = {}
    for id, score in scores.items():
        paths = {each.path for each in entries[id].snapshots if each.tie != "area"}
        for path in () if entries[id].is_from_history else paths:  # history is a clue of its own
            found[path] = max(found.get(path, 0.0), min(1.0, score) / len(paths) ** 0.5)
    return found


def _lines_of(start: Start, sources: set[str | None]) -> list[str]:
    """Each heading goes with its first line. A commit among the `sources` is shown as a memory."""
    files = [
        f"{each.path}{': ' * bool(each.symbols)}{', '.join(each.symbols)} ({'; '.join(each.reasons[:2])})"
        for each in start.telling[:_FILES_SHOWN]
    ]
    commits = []
    for id, subject, _, paths in start.commits:
        more = len(paths) - _PATHS_OF_A_COMMIT
        touched = ", ".join([*paths[:_PATHS_OF_A_COMMIT], *[f"and {more} more"] * (more > 0)])
        commits += [f"{id[:7]} {subject[:120]} ({touched})"] * (COMMIT_SOURCE + id not in sources)
    return [
        f"{heading(title) * (n == 0)}- {one_line(line, 400)}\n"
        for title, lines in (("Where to start", files), ("Past commits like it", commits))
        for n, line in enumerate(lines)
    ]
