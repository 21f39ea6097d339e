"""What the journal has gained since consolidation last looked."""

from collections.abc import Callable
from dataclasses import dataclass

from yaad.model.entry import Entry
from yaad.model.kinds import HISTORICAL_KINDS
from yaad.model.operations import Operation
from yaad.store.journals import Journals
from yaad.store.refold import refold
from yaad.write.ledger import Ledger

Plan = Callable[[Ledger], object]

_BATCH = 500  # operations
_LONG_BATCH = 4000  # since the graph catches up after each, which costs as much as a short one


@dataclass
class News:
    """`events` and `claims` are new or reworded, oldest first. `changed` is all that was touched."""

    events: list[Entry]
    claims: list[Entry]
    changed: list[Entry]
    start: int
    reached: int
    end: int


def read_news(journals: Journals, cursor: str, *, is_brief: bool = True) -> News | None:
    """Events always come in short batches: what one adds is searched only from the next on."""
    with journals.project.read() as reader:
        start = reader.cursor(cursor)
        operations, reached = reader.batch(start, _BATCH if is_brief else _LONG_BATCH)
        if any(op.body.get("kind") == "event" for op in operations) and operations[_BATCH:]:
            operations, reached = reader.batch(start, _BATCH)
        if not operations:
            return None
        touched = {end for op in operations for end in op.ends}
        entries = refold(reader, touched).entries
        end = reader.position().seq
    worded = {op.memory for op in operations if op.type in ("remember", "revise")}
    changed = [e for e in entries.values() if e.id in touched and e.workspace == journals.workspace]
    changed.sort(key=lambda entry: (entry.at, entry.id))
    new = [entry for entry in changed if entry.id in worded and entry.scope == "project"]
    # An event that expired before its turn came still counts; one that a person forgot does not.
    events = [e for e in new if e.kind == "event" and (e.status == "active" or e.retired_because)]
    claims = [e for e in new if e.kind not in HISTORICAL_KINDS and e.status == "active"]
    return News(events, claims, changed, start, reached, end)


def carry_out(plans: list[Plan], ledger: Ledger) -> list[Operation]:
    before = ledger.writer.position().seq
    for plan in plans:
        plan(ledger)
    return ledger.writer.since(before)
