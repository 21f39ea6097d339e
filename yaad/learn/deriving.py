"""Memories that yaad makes out of others."""

from collections.abc import Iterable, Mapping

from yaad.learn.ledger import Ledger
from yaad.learn.notes import make_note
from yaad.learn.reconcile import id_from_source, reconcile
from yaad.model.entry import Entry


def derive(
    ledger: Ledger, source: str, given: Mapping[str, object], origins: Iterable[Entry]
) -> str | None:
    """Store or revise the memory that `source` names, citing its `origins`. Returns its id.

    One that a person forgot or purged is not made again.
    """
    origins = list(origins)
    private = any(entry.private for entry in origins)
    note = make_note({**given, "source": source, "author": "yaad", "private": private})
    note.derived = True
    memory_id = id_from_source(ledger, note)
    state = ledger.state(memory_id, *(entry.id for entry in origins))
    known = state.entries.get(memory_id)
    if state.purged & {memory_id, *(entry.id for entry in origins)}:
        return None
    if known and known.status != "active":
        if not known.retired_because:
            return None
        ledger.add("restore", memory_id)
    reconcile(ledger, note)
    cited = set(known.derived_from if known else ())
    for entry in origins:
        if entry.id not in cited and entry.id != memory_id:
            cited.add(entry.id)
            ledger.add("link", memory_id, relation="derived_from", target=entry.id)
    return memory_id


def withdraw_summaries(ledger: Ledger, origin: str) -> None:
    """Archive the summaries that quote a forgotten memory."""
    state = ledger.state(origin)
    for entry in state.entries.values():
        is_summary = entry.derived and entry.kind == "summary"
        if is_summary and origin in entry.derived_from and not entry.forgotten:
            ledger.add("forget", entry.id, reason="its source was forgotten")
