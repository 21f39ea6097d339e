"""The brief for a task: pins, what bears on it, and where to start."""

import re
from collections.abc import Iterable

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
    told = {f"{COMMIT_SOURCE}{commit.id}" for commit in start.commits}
    eligible = {e.id: e for e in standing if e is handover or may_show(e) or e.pinned}

    def is_in_doubt(entry: Entry) -> bool:
        return assessment.severity(entry) in IN_DOUBT

    scores = bearing.relevance(eligible, matched, start.places, is_in_doubt)
    if handover and _GOES_ON.search(task):
        scores[handover.id] = 1.0
    ranked = sorted(
        (eligible[id] for id in scores), key=lambda e: (-scores[e.id], -e.confidence, -e.at)
    )
    warnings = list(filter(is_in_doubt, ranked))
    warnings.sort(key=lambda each: assessment.severity(each) != "refuted")
    pins = sorted((e for e in standing if e.pinned), key=lambda e: (-scores.get(e.id, 0), -e.at))
    own = (each for each in eligible.values() if session and each.session == session)
    working = [each for each in own if each.scope == "session" and not each.derived]
    bearing_on_it = [e for e in ranked if scores[e.id] >= _OF_THE_BEST or e.is_local_rule]
    told -= {each.source for each in bearing_on_it}

    sheet = _Sheet(assessment, eligible, total - FRAME_TOKENS, {each.id for each in working})
    sheet.add(warnings, grounds=0)
    sheet.add(pins, past_a_miss=True)
    sheet.add(warnings, past_a_miss=True)
    has_room = all(each.id in sheet.lines for each in warnings)
    has_room = has_room and sheet.add(bearing_on_it[:_BEFORE_FILES])
    ending = sheet.keep_room_for(_lines_of(start, told))
    if has_room:
        sheet.add([*working, *bearing_on_it])

    order = {each.id: n for n, each in enumerate([*pins, *(e for e in ranked if not e.pinned)])}
    sections = {
        title: dict(sorted(lines.items(), key=lambda pair: order.get(pair[0], len(order))))
        for title, lines in sheet.lines.sections.items()
    }
    intro = "" if active else first_minute(assessor.bench.checkout, lately=False)
    page = Page(sections, active, total, intro, ending)
    behind = (each.id for each in [*warnings, *pins, *ranked] if each.id not in sheet.lines)
    left_out = [*dict.fromkeys(behind)][:LEFT_OUT]
    return Brief(page.text, count_tokens(page.text), page.omitted, page.ids, start.files, left_out)


class _Sheet:
    """Gives out the room, in the order that it is asked for."""

    def __init__(
        self, assessment: Assessment, eligible: dict[str, Entry], room: int, working: set[str]
    ) -> None:
        self.lines = Lines(assessment, [_PINNED, _FOR_THE_TASK, _WORKING])
        self._by_short_id = {short(id): entry for id, entry in eligible.items()}
        self._room = room
        self._working = working

    def add(self, entries: Iterable[Entry], *, grounds: int = 1, past_a_miss: bool = False) -> bool:
        """Whether they all fitted. With room, what one of them cites comes along."""
        for entry in entries:
            line = self._add(entry, grounds)
            if not (line or past_a_miss):
                return False
            for id in cited(line) if grounds and not past_a_miss else ():
                if id in self._by_short_id:
                    self._add(self._by_short_id[id], grounds)
        return True

    def keep_room_for(self, lines: list[str]) -> str:
        """As many as fit in what is left, and in a third of the whole."""
        limit, text = min(self._room - self.lines.spent, self._room // 3), ""
        if not self.lines.spent:
            limit = self._room - _NOTHING_TOKENS
        for line in lines:
            if count_tokens(text + line) > limit:
                break
            text += line
        self._room -= count_tokens(text)
        return text

    def _add(self, entry: Entry, grounds: int) -> str:
        title = (
            _PINNED if entry.pinned else _WORKING if entry.id in self._working else _FOR_THE_TASK
        )
        kind = "previous session" if entry.is_handover else entry.kind
        line = self.lines.line(entry, *[kind] * (title == _FOR_THE_TASK), grounds=grounds)
        return line if self.lines.add(title, entry.id, line, self._room) else ""


def _files_of(entries: dict[str, Entry], scores: dict[str, float]) -> dict[str, float]:
    """The files that these memories are tied to, each by the best of them."""
    found: dict[str, float] = {}
    for id, score in scores.items():
        paths = {each.path for each in entries[id].snapshots if each.tie != "area"}
        for path in paths:
            found[path] = max(found.get(path, 0.0), min(1.0, score) / len(paths) ** 0.5)
    return found


def _lines_of(start: Start, sources: set[str]) -> list[str]:
    """Each heading goes with its first line."""
    files = [
        f"{each.path}{': ' * bool(each.symbols)}{', '.join(each.symbols)} ({'; '.join(each.reasons[:2])})"
        for each in start.telling[:_FILES_SHOWN]
    ]
    commits = []
    for id, subject, _, paths in start.commits:
        more = len(paths) - _PATHS_OF_A_COMMIT
        touched = ", ".join([*paths[:_PATHS_OF_A_COMMIT], *[f"and {more} more"] * (more > 0)])
        commits += [f"{id[:7]} {subject[:120]} ({touched})"] * (COMMIT_SOURCE + id in sources)
    return [
        f"{heading(title) * (n == 0)}- {one_line(line, 400)}\n"
        for title, lines in (("Where to start", files), ("Past commits like it", commits))
        for n, line in enumerate(lines)
    ]
