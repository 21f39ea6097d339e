"""Works through the journal from a cursor, a batch at a time.

A batch's results and the cursor's move are one transaction, so nothing is skipped or done twice.
What a batch derives is news to the next, which links it.
"""

from yaad.code.cochange import follow_history
from yaad.code.workbench import Workbench
from yaad.config.settings import LLM_OPERATIONS, Settings
from yaad.curation.consolidation import connections, findings, mental_models, outlook, procedures
from yaad.curation.consolidation.news import read_news
from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.operations import Operation
from yaad.model.relations import Link
from yaad.model.reports import Consolidated
from yaad.providers.language import LanguageModels
from yaad.store.journals import Journals
from yaad.store.refold import refold
from yaad.write.ledger import writing


def consolidate(
    journals: Journals,
    projection: Projection,
    assessor: Assessor,
    models: LanguageModels,
    settings: Settings,
) -> Consolidated:
    if not journals.project.exists():
        return Consolidated(notes=["Nothing is remembered yet."])
    follow_history(assessor.bench.git, assessor.bench.index)  # for the outlook
    written: list[Operation] = []
    events = _catch_up(journals, projection, assessor.bench, written)
    notes: list[str] = []
    if any(models.choose(each) for each in LLM_OPERATIONS if each != "ask"):
        from yaad.curation.consolidation import assisted

        run = assisted.Run(
            journals, projection, assessor.bench, models, settings.llm_send_private, written, notes
        )
        assisted.learn(run)
        events += _catch_up(journals, projection, assessor.bench, written)
        assisted.write_up(run)
    return _report(journals, projection, assessor, settings, events, written, notes)


def _catch_up(
    journals: Journals, projection: Projection, bench: Workbench, written: list[Operation]
) -> int:
    """The steps that need no model. Adds to `written`, and returns the count of events read."""
    cursor = f"consolidated:{journals.workspace}"
    events = 0
    with journals.project.alone("consolidation"):
        while news := read_news(journals, cursor):
            # Each step reads outside any transaction, and returns what to write.
            plans = [
                *findings.plan(projection, bench, news),
                *procedures.plan(projection, news),
                *connections.plan(projection, news),
                *mental_models.plan(projection, news),
                *outlook.plan(projection, news),
            ]
            with writing(journals, "project") as ledger:
                before = ledger.writer.position().seq
                for plan in plans:
                    plan(ledger)
                ledger.writer.set_cursor(cursor, news.reached)
                written += ledger.writer.since(before)
            events += len(news.events)
            bench.progress("Consolidating", news.reached, news.end)
    return events


def _report(
    journals: Journals,
    projection: Projection,
    assessor: Assessor,
    settings: Settings,
    events: int,
    written: list[Operation],
    notes: list[str],
) -> Consolidated:
    created = [op.memory for op in written if op.type == "remember"]
    with journals.project.read() as reader:
        entries = refold(reader, created).entries
    added = [entries[id] for id in created if id in entries and entries[id].status == "active"]
    links = [
        Link(
            op.memory, op.body["relation"], op.body["target"], op.body.get("weight", 1.0), "", True
        )
        for op in written
        if op.type == "link" and op.body.get("inferred")
    ]
    retired = [op.memory for op in written if op.type == "forget"]
    retired += [op.body["target"] for op in written if op.body.get("relation") == "supersedes"]
    conflicts = sum(op.body.get("relation") == "contradicts" for op in written)
    active = projection.read(lambda view: view.search.count(journals.workspace))
    if active > (most := settings.memory_max_memories):
        notes.append(
            f"There are {active:,} memories, over {most:,}. Try `yaad gc` and `yaad compact`."
        )
    retired = [id for id in retired if id not in created]
    return Consolidated(events, assessor.show(added), retired, links, conflicts, notes)
