"""Works through the journal from a cursor, a batch at a time.

A batch's results and the cursor's move are one transaction, so nothing is skipped or done twice.
What a batch derives is news to the next, which links it.
"""

from functools import partial
from itertools import islice

from yaad.code.cochange import follow_history
from yaad.config.settings import LLM_OPERATIONS, Settings
from yaad.curation.consolidation import (
    connections,
    cures,
    mental_models,
    outlook,
    procedures,
    statements,
)
from yaad.curation.consolidation.assisted.backlog import Run
from yaad.curation.consolidation.news import carry_out, read_news
from yaad.curation.consolidation.work import recent_sessions, recoveries
from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.operations import Operation
from yaad.model.relations import Link
from yaad.model.reports import Consolidated
from yaad.providers.language import LanguageModels
from yaad.store.refold import refold
from yaad.write.ledger import writing

_BATCHES_UNATTENDED, _BATCHES_IN_A_SESSION = 4, 2


def consolidate(
    projection: Projection,
    assessor: Assessor,
    models: LanguageModels,
    settings: Settings,
    *,
    is_brief: bool = False,
) -> Consolidated:
    """One that `is_brief` does a few batches, and leaves the rest to the next."""
    journals = projection.journals
    if not journals.project.exists():
        return Consolidated(notes=["Nothing is remembered yet."])
    follow_history(assessor.bench.git, assessor.bench.index)  # for the outlook
    run = Run(projection, assessor.bench, models, settings)
    batches = _BATCHES_UNATTENDED if is_brief else None
    events = _catch_up(run, batches)
    if any(models.choose(each) for each in LLM_OPERATIONS if each != "ask"):
        from yaad.curation.consolidation.assisted import attention, comparison, summaries

        if models.choose("gate") or models.choose("extraction"):
            run.work_through(attention.STEP)
        if models.choose("consolidation"):
            run.work_through(comparison.STEP)
        events += _catch_up(run, batches)
        if models.choose("mental_models"):
            run.work_through(summaries.STEP)
        summaries.predict(run)
    active = projection.read(lambda view: view.search.count(journals.workspace))
    if active > (most := settings.memory_max_memories):
        run.notes.append(
            f"There are {active:,} memories, over {most:,}. Try `yaad gc` and `yaad compact`."
        )
    return _report(run, assessor, events)


def learn(
    projection: Projection, assessor: Assessor, models: LanguageModels, settings: Settings
) -> None:
    """In the middle of a session, where no model is asked."""
    _catch_up(Run(projection, assessor.bench, models, settings), _BATCHES_IN_A_SESSION)


def _catch_up(run: Run, batches: int | None) -> int:
    """The steps that need no model. Returns the count of events read."""
    journals, projection = run.journals, run.projection
    cursor = f"consolidated:{journals.workspace}"
    read = partial(read_news, journals, cursor, is_brief=batches is not None)
    events = 0
    with journals.project.alone("consolidation"):
        for news in islice(iter(read, None), batches):
            # Each step reads outside any transaction, and returns what to write.
            sessions = projection.read(partial(recent_sessions, news=news))
            mended = {
                r.failure.id for each in sessions for r in recoveries(each) if cures.remedies(r)
            }
            plans = [
                *statements.plan(projection, run.bench, news, mended),
                *procedures.plan(projection, sessions, news),
                *cures.plan(sessions, news),
                *mental_models.plan(projection, news),
                *connections.plan(projection, sessions, news),  # a conflict withdraws a model
                *outlook.plan(projection, news),
            ]
            with writing(journals, "project") as ledger:
                run.written += carry_out(plans, ledger)
                ledger.writer.set_cursor(cursor, news.reached)
            events += len(news.events)
            run.bench.progress("Consolidating", news.reached, news.end)
    return events


def _report(run: Run, assessor: Assessor, events: int) -> Consolidated:
    written = run.written
    created = [op.memory for op in written if op.type == "remember"]
    with run.journals.project.read() as reader:
        entries = refold(reader, created).entries
    added = [entries[id] for id in created if id in entries and entries[id].status == "active"]
    links = [_link(op) for op in written if op.type == "link"]
    links = [each for each in links if each.inferred or each.relation == "led_to"]
    retired = [op.memory for op in written if op.type == "forget"]
    retired += [op.body["target"] for op in written if op.body.get("relation") == "supersedes"]
    conflicts = sum(op.body.get("relation") == "contradicts" for op in written)
    retired = [id for id in retired if id not in created]
    return Consolidated(events, assessor.show(added), retired, links, conflicts, run.notes)


def _link(op: Operation) -> Link:
    weight, inferred = op.body.get("weight", 1.0), op.body.get("inferred", False)
    return Link(op.memory, op.body["relation"], op.body["target"], weight, inferred=inferred)
