"""The active memories that have, or once had, a wording or a key."""

from yaad.model.entry import Entry
from yaad.store.refold import refold
from yaad.store.transactions import Reader, Writer

_MANY = 24  # operations under one handle


def holders(journal: Reader, handle: str) -> list[Entry]:
    """In every workspace, oldest first.

    A key that is set daily has a long line of retired holders. So a writer notes the active ones
    in cursors, and later calls fold only those and what has been written since.
    """
    if not (first := journal.first_under(handle)):
        return []
    is_long = bool(journal.crowded([handle], _MANY))
    prefix = f"holder:{handle[0]}{first}:"  # not the handle, of which a purge must leave nothing
    noted = journal.cursors(prefix) if is_long else {}
    reached, end = noted.pop("", 0), journal.position().seq
    if reached and journal.crowded([handle], end - reached):
        touched = {each for op in journal.since(reached) for each in op.ends}
        entries = refold(journal, {*noted, *touched}).entries
        ids = journal.among(handle, entries)
    else:
        ids = {op.memory for op in journal.under([handle])}
        entries = refold(journal, ids).entries
    found = [entry for id, entry in entries.items() if id in ids and entry.status == "active"]
    if is_long and isinstance(journal, Writer):
        journal.replace_cursors(prefix, dict.fromkeys(["", *(each.id for each in found)], end))
    return sorted(found, key=lambda entry: entry.at)
