"""Memories that yaad makes out of others."""

from collections.abc import Mapping, Sequence

from yaad.model.entry import Entry
from yaad.model.operations import key_handle, now, random_id, to_datetime
from yaad.write.ledger import Ledger
from yaad.write.notes import Note, make_note
from yaad.write.reconciliation import id_of_source, reconcile


def derived_note(source: str, given: Mapping[str, object], origins: Sequence[Entry]) -> Note:
    private = any(entry.private for entry in origins)
    note = make_note({**given, "source": source, "author": "yaad", "private": private})
    note.derived = True
    return note


def derive(ledger: Ledger, note: Note, origins: Sequence[Entry]) -> str | None:
    """Store or revise the memory that the note's source names, citing its `origins`.

    Returns its id. It is not made again if a person forgot it, nor from what was forgotten since.
    """
    memory_id = id_of_source(ledger.workspace, note.source or "", note.scope)
    state = ledger.state(memory_id, *(entry.id for entry in origins))
    today = [state.entries.get(entry.id) for entry in origins]
    if memory_id in state.purged or any(
        not entry or entry.text != read.text or entry.is_turned_down or entry.superseded_by
        for entry, read in zip(today, origins, strict=True)
    ):
        return None
    known = state.entries.get(memory_id)
    if known and known.status != "active":
        if not known.retired_because:
            return None
        ledger.add("restore", memory_id)
    reconcile(ledger, note)
    for origin in dict.fromkeys(entry.id for entry in origins):
        if origin != memory_id and not (known and origin in known.derived_from):
            ledger.add("link", memory_id, relation="derived_from", target=origin)
    return memory_id


def renew(
    ledger: Ledger,
    given: Mapping[str, object],
    origins: Sequence[Entry],
    expires: int | None = None,
    model: str | None = None,
) -> None:
    """Put a new summary in the place of the one with its key.

    It is a new memory and no new version, so that a purge takes only those that quoted the secret.
    """
    metadata = {"expires": to_datetime(expires).isoformat()} if expires else {}
    metadata |= {"model": model} if model else {}
    given = {**given, "kind": "summary", "metadata": metadata}
    note = derived_note(f"derived:{random_id()}", given, origins)
    holders = ledger.writer.under([key_handle(note.key or "")])
    ours = [op for op in holders if op.body.get("workspace", "") == ledger.workspace]
    if ours:
        last = ledger.entry(max(ours, key=lambda op: op.clock).memory)
        is_current = last.status == "active" and not last.has_expired(now())
        if not last.derived or last.pinned or (is_current and last.text == note.text):
            return
        if last.is_turned_down and (not expires or last.text == note.text):
            return
        if last.status == "active":
            ledger.add("forget", last.id, reason="renewed")
    derive(ledger, note, origins)
