"""Finds a memory by its key, from the journal alone."""

from yaad.model.operations import key_handle
from yaad.model.records import Memory
from yaad.projection.freshness import Assessment
from yaad.projection.store import Store
from yaad.store.refold import refold


def holder(store: Store, key: str) -> Memory | None:
    """The active project memory with this key in this workspace. Its freshness is not checked."""
    with store.project_journal.read() as reader:
        entries = refold(reader, {op.memory for op in reader.under([key_handle(key)])}).entries
    wanted = (store.workspace, "project", key, "active")
    found = [e for e in entries.values() if (e.workspace, e.scope, e.key, e.status) == wanted]
    return Assessment({}, None).show(max(found, key=lambda entry: entry.at)) if found else None
