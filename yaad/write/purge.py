"""Erases a memory's text from every file that yaad keeps."""

from collections.abc import Sequence

from yaad.config.locations import FOLDER
from yaad.graph.projection import Projection
from yaad.model.errors import NotFound, StoreError
from yaad.model.fold import fold
from yaad.model.records import Forgotten
from yaad.store.journal import Journal
from yaad.store.registry import registered, unregister
from yaad.store.salvage import damaged_copies
from yaad.write.ledger import Ledger, writing


def erase(projection: Projection, given: str) -> Forgotten:
    journals = projection.journals
    try:
        entry = journals.find(given)
    except NotFound:
        if finished := _finish_interrupted(projection, given.strip().lower()):
            return finished
        raise
    with writing(journals, entry.scope) as ledger:
        purged = [entry.id, *erase_derivatives(ledger, [entry.id])]
        _blank(ledger, entry.id)
    return Forgotten(entry.id, purged, scrub(projection, journals.of(entry.scope)))


def erase_derivatives(ledger: Ledger, origins: Sequence[str]) -> list[str]:
    """Purge all that was derived from these, which may quote them. Returns their ids."""
    found = list(origins)
    for id in found:  # grows as derivatives are found
        found += [each.id for each in ledger.derivatives(id) if each.id not in found]
    for id in found[len(origins) :]:
        _blank(ledger, id)
    return found[len(origins) :]


def _blank(ledger: Ledger, memory_id: str) -> None:
    entry = ledger.entry(memory_id)
    versions = [entry, *ledger.state(memory_id).earlier.get(memory_id, ())]
    # Saying it again in private makes no new version.
    versions += fold(
        op for op in ledger.writer.about([memory_id]) if op.type == "remember"
    ).entries.values()
    was_public = any(each.is_shareable for each in versions) or entry.origin is not None
    ledger.unfold(entry)
    ledger.add("purge", memory_id, workspace=entry.workspace, shared=was_public)
    ledger.writer.blank([memory_id])


def scrub(projection: Projection, journal: Journal) -> list[str]:
    """Remove what blanking leaves behind. Returns the places that could not be reached."""
    unreached = [
        f"{copy}, a damaged journal kept by the doctor" for copy in damaged_copies(journal)
    ]
    unreached += [
        f"the vault {folder}, until you run `yaad vault sync` on it"
        for folder in registered(journal.vaults)
    ]
    if not journal.scrub():
        unreached.append(f"{journal.path}-wal, which another process is reading: purge again")
    # Every reader of the old text has finished by now, so its cache is registered.
    registry = journal.path.with_name("caches")
    own = [projection.cache().folder, *journal.path.parent.parent.glob("worktrees/*/yaad/cache")]
    for folder in sorted({*own, *registered(registry)}):
        if not folder.exists():
            unregister(registry, folder)
            if (
                journal is projection.journals.user
                and folder.parent.name in ("yaad", FOLDER)
                and folder not in own
            ):
                unreached.append(
                    f"the cache once at {folder}: if it was moved, run yaad there once"
                )
            continue
        try:
            projection.cache(folder).erase()
        except StoreError as error:
            unreached.append(f"{folder}: {error} Then purge again.")
    return unreached


def _finish_interrupted(projection: Projection, prefix: str) -> Forgotten | None:
    for journal in projection.journals:
        with journal.read() as reader:
            operations = reader.about(reader.ids_starting(prefix))
        for op in operations:
            is_ours = op.body.get("workspace", "") == projection.workspace
            if op.type == "purge" and op.memory.startswith(prefix) and is_ours:
                return Forgotten(op.memory, [op.memory], scrub(projection, journal))
    return None
