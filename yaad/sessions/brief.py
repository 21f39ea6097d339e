"""The session-start brief: Markdown that never exceeds its budget."""

from collections.abc import Container, Iterable, Mapping

from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import update_marks
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.records import Brief
from yaad.sessions.tiers import SECTIONS, Section, candidates, queues, read_work
from yaad.store.usage import Usage
from yaad.text.brief_page import Page, heading
from yaad.text.budget import count_tokens
from yaad.text.descriptions import bullet, short

_WARNING_TOKENS = 340
_FRAME_TOKENS = 60
_MISSES_BEFORE_FULL = 20


def brief(
    projection: Projection,
    assessor: Assessor,
    usage: Usage,
    settings: Settings,
    task: str | None,
    budget: int | None,
    session: str | None,
) -> Brief:
    page = lay_out(projection, assessor, usage, settings, task, budget, session)
    return Brief(page.text, count_tokens(page.text), page.omitted, page.ids)


def lay_out(
    projection: Projection,
    assessor: Assessor,
    usage: Usage,
    settings: Settings,
    task: str | None,
    budget: int | None,
    session: str | None,
    leaving_out: Container[str] = (),
) -> Page:
    """`leaving_out` are kinds of memory."""
    tiers = {"hot": settings.memory_hot_token_budget, "warnings": _WARNING_TOKENS}
    tiers["warm"] = settings.memory_warm_token_budget
    usual = sum(tiers.values())
    total = (
        usual + _FRAME_TOKENS if budget is None else limits.check_count("The budget", budget, 10**7)
    )
    task = None if task is None else check_text("task", task, limits.QUERY_CHARACTERS)
    projection.verify()

    chosen: dict[Section, dict[str, str]] = {section: {} for section in SECTIONS}
    bench = assessor.bench
    update_marks(projection, assessor)
    work = read_work(bench.git, task)
    entries, active = candidates(projection, bench, work)
    assessment = Assessment(entries, assessor.judge)
    waiting = queues(usage, assessment, work, session)
    spare = total - _FRAME_TOKENS
    for tier, share in tiers.items():
        room = share if budget is None else (total - _FRAME_TOKENS) * share // usual
        # In a small brief, a pinned rule matters more than the tiers' proportions.
        reserve = spare if tier == "hot" and budget is not None else room
        queue = (each for each in waiting[tier] if each[1].kind not in leaving_out)
        spare -= _fill(chosen, queue, assessment, min(room, spare), reserve)
    return Page({each.title: lines for each, lines in chosen.items()}, active, total)


def _fill(
    chosen: dict[Section, dict[str, str]],
    queue: Iterable[tuple[Section, Entry]],
    assessment: Assessment,
    room: int,
    room_for_pins: int,
) -> int:
    """Add lines while they fit. Returns the tokens spent."""
    spent = misses = 0
    for section, entry in queue:
        line = bullet(assessment.show(entry), *_waits(entry, assessment.entries))
        cost = count_tokens(line if chosen[section] else heading(section.title) + line)
        if spent + cost <= (room_for_pins if entry.pinned else room):
            chosen[section][entry.id] = line
            spent += cost
        elif (misses := misses + 1) > _MISSES_BEFORE_FULL:
            break
    return spent


def _waits(entry: Entry, entries: Mapping[str, Entry]) -> list[str]:
    needed = [entries[id] for id in entry.depends_on if entry.task_state and id in entries]
    unfinished = [e for e in needed if e.status == "active" and e.task_state not in (None, "done")]
    return [f"waits for {short(entry.id)}" for entry in unfinished[:2]]
