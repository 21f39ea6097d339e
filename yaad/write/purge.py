"""Erases a memory's text from every file that yaad keeps."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from yaad.code.git import is_tracked
from yaad.config.locations import Locations, locate
from yaad.config.roots import FOLDER
from yaad.graph.projection import Projection
from yaad.model.errors import NotFound, StoreError, YaadError
from yaad.model.fold import fold
from yaad.model.records import Forgotten
from yaad.store.journal import Journal
from yaad.store.journals import Journals
from yaad.store.registry import registered, unregister
from yaad.store.salvage import damaged_copies
from yaad.store.spool import Spool
from yaad.store.transactions import Reader
from yaad.text.descriptions import counted, short
from yaad.write.ledger import Ledger, writing
from yaad.write.quotations import quotations, saying

_IDS_LISTED = 10


def erase(projection: Projection, given: str) -> Forgotten:
    journals = projection.journals
    try:
        entry = journals.find(given)
    except NotFound:
        if finished := _finish_interrupted(projection, given.strip().lower()):
            return finished
        raise
    with writing(journals, entry.scope) as ledger:
        texts = texts_of(ledger, [entry.id])
    purged, unreached = [entry.id], []
    projects = list(_projects(journals, entry.scope))
    for spool in (Spool(folder) for each in projects for folder in each.hook_files.spools):
        for name in saying({n: event["text"] for n, event in spool.events().items()}, texts):
            spool.remove(name)
    paths = {journals.user.path, *(each.journal for each in projects)}
    # Its own journal comes last: a purge that is cut short before then still knows what to seek.
    for path in filter(Path.exists, sorted(paths - {journals.of(entry.scope).path})):
        journal = Journal(path, journals.project.timeout)
        try:
            with journal.write() as writer:
                erased, left = erase_traces(Ledger(writer, journals.workspace, None), [], texts)
            purged += erased
            unreached += _still_held(left, f" in {journal.path}")
            unreached += scrub(projection, journal) if erased else []
        except StoreError as error:
            unreached.append(f"the events in {journal.path}: {error}")
    with writing(journals, entry.scope) as ledger:
        erased, left = erase_traces(ledger, [entry.id], texts)
        _blank(ledger, entry.id)
    unreached += [*_still_held(left), *scrub(projection, journals.of(entry.scope))]
    return Forgotten(entry.id, purged + erased, unreached)


def texts_of(ledger: Ledger, ids: Collection[str]) -> list[str]:
    """Every wording that these memories have had."""
    worded = (op for op in ledger.writer.about(ids) if op.type in ("remember", "revise"))
    return [op.body["text"] for op in worded if "text" in op.body]


def erase_traces(
    ledger: Ledger, origins: Sequence[str], texts: list[str]
) -> tuple[list[str], list[str]]:
    """Purge the events that say these `texts`, and all that was derived from them or the `origins`.

    Returns their ids, and those of the memories that hold some of the texts and are left.
    """
    events, others = quotations(ledger.writer.since() if texts else [], texts, ledger.workspace)
    found = list(dict.fromkeys([*origins, *events]))
    for id in found:  # grows as derivatives are found
        found += [each.id for each in ledger.derivatives(id) if each.id not in found]
    for id in found[len(origins) :]:
        _blank(ledger, id)
    return found[len(origins) :], [id for id in others if id not in found]


def has_synced(reader: Reader) -> bool:
    return bool(reader.cursors("git") or reader.cursors("sent:"))


def _projects(journals: Journals, scope: str) -> Iterator[Locations]:
    """Those where events may have recorded it. The user's memories are told in every project."""
    yield journals.locations
    for root in registered(journals.locations.projects) if scope == "user" else ():
        with suppress(YaadError):  # it is gone
            yield locate(root, is_tracked)


def _still_held(ids: list[str], where: str = "") -> list[str]:
    listed = ", ".join([*map(short, ids[:_IDS_LISTED]), *["…"] * (len(ids) > _IDS_LISTED)])
    place = f"{counted(len(ids), 'other memory')}{where} with its words, or a code or number of it"
    return [f"{place}, to read and perhaps purge too: {listed}"] if ids else []


def _blank(ledger: Ledger, memory_id: str) -> None:
    entry = ledger.entry(memory_id)
    versions = [entry, *ledger.state(memory_id).earlier.get(memory_id, ())]
    # Saying it again in private makes no new version.
    versions += fold(
        op for op in ledger.writer.about([memory_id]) if op.type == "remember"
    ).entries.values()
    was_public = any(each.is_shareable for each in versions) or entry.origin is not None
    was_public &= not entry.awaits_adoption or has_synced(ledger.writer)  # as yaad 0.1 shared those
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
    own.append(Path(projection.journals.locations.hook_files.refuge(), "cache"))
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
