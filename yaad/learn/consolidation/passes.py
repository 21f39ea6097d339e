"""Works through the journal from a cursor, a batch at a time.

A batch's results and the cursor's move are one transaction, so nothing is skipped or done twice.
What a batch derives is news to the next, which links it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from yaad.config.settings import LLM_OPERATIONS
from yaad.learn.consolidation import connecting, extracting, models, outlook, skills
from yaad.learn.consolidation.news import News, Plan, read_news
from yaad.learn.ledger import writing
from yaad.model.operations import Operation
from yaad.model.relations import Link
from yaad.model.reports import Consolidated
from yaad.projection.store import Store
from yaad.recall.reading import show_all
from yaad.store.lock import TurnLock
from yaad.store.refold import refold

# Each reads, and perhaps thinks, outside any transaction, and returns what to write.
_STEPS: tuple[Callable[[Store, News], list[Plan]], ...] = (
    extracting.plan,
    skills.plan,
    connecting.plan,
    models.plan,
    outlook.plan,
)


def consolidate(store: Store) -> Consolidated:
    if not store.project_journal.exists():
        return Consolidated(notes=["Nothing is remembered yet."])
    written: list[Operation] = []
    events = _catch_up(store, written)
    notes = []
    if any(store.language_model(each) for each in LLM_OPERATIONS if each != "ask"):
        from yaad.learn.consolidation import assisted

        notes = assisted.learn(store, written)
        events += _catch_up(store, written)
        notes += assisted.write_up(store, written)
    return _report(store, events, written, notes)


def _catch_up(store: Store, written: list[Operation]) -> int:
    """The steps that need no model. Adds to `written`, and returns the count of events read."""
    cursor = f"consolidated:{store.workspace}"
    events = 0
    with _alone(store):
        while news := read_news(store, cursor):
            plans = [plan for step in _STEPS for plan in step(store, news)]
            with writing(store, "project") as ledger:
                before = ledger.writer.position().seq
                for plan in plans:
                    plan(ledger)
                ledger.writer.set_cursor(cursor, news.reached)
                written += ledger.writer.since(before)
            events += len(news.events)
            store.progress("Consolidating", news.reached, news.end)
    return events


@contextmanager
def _alone(store: Store) -> Iterator[None]:
    lock = TurnLock(store.locations.journal.with_name("journal-consolidation.lock"))
    lock.acquire(store.settings.store_lock_timeout)
    try:
        yield
    finally:
        lock.release()


def _report(store: Store, events: int, written: list[Operation], notes: list[str]) -> Consolidated:
    created = [op.memory for op in written if op.type == "remember"]
    with store.project_journal.read() as reader:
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
    active = store.read(lambda view: view.search.count(store.workspace))
    if active > (most := store.settings.memory_max_memories):
        notes.append(
            f"There are {active:,} memories, over {most:,}. Try `yaad gc` and `yaad compact`."
        )
    retired = [id for id in retired if id not in created]
    return Consolidated(events, show_all(store, added), retired, links, conflicts, notes)
