"""From the journal to the notes. A file is written only if it would say something else."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from yaad.config.files import write_atomically
from yaad.exchange.vault.folder import MARKER, Record
from yaad.exchange.vault.note_edits import links_of
from yaad.exchange.vault.note_files import Content, NoteFile, properties, render, title
from yaad.exchange.vault.snapshot import is_raw
from yaad.exchange.vault.titles import Names, folded
from yaad.exchange.vault.vault import Vault
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.progress import tracked


def write_notes(vault: Vault, as_read: Names) -> None:
    state, journal = vault.state, vault.journal
    if not vault.dry_run and not (vault.folder / MARKER).exists():
        raise NotFound(f"The vault {vault.folder} went away during the sync. Mount it again.")
    for note in [*vault.purged, *(n for id, n in vault.notes.items() if id in journal.purged)]:
        with vault.about(note.path):
            if not vault.dry_run:
                (vault.folder / note.path).unlink(missing_ok=True)
            vault.report.removed.append(note.path)
    planned = _plan(vault)
    paths, names = vault.places() | planned, vault.names(planned)
    ids = [id for id in [*vault.notes, *planned] if id in journal.entries]
    for id in tracked(ids, len(ids), "Writing notes", vault.progress):
        if paths[id] not in vault.untouchable:
            with vault.about(paths[id]):
                _write(vault, id, paths, names, as_read)
        if paths[id] in vault.untouchable and id in vault.notes:
            _leave(vault, id)
    state.head, state.length = journal.head, len(journal.order)
    state.notes = {id: record for id, record in state.notes.items() if id in journal.entries}
    state.deleted = sorted(
        {id for id in state.deleted if id in journal.entries and journal.entries[id].forgotten}
    )
    state.arriving = {path: s for path, s in state.arriving.items() if path in vault.untouchable}


def _plan(vault: Vault) -> dict[str, str]:
    """Paths for the memories that should have a note and have none."""
    places = vault.places()
    taken = {folded(path).rpartition("/")[2] for path in [*vault.paths, *places.values()]}
    # These memories have notes, which a problem keeps from being marked as theirs.
    waiting = {source for path, source in vault.state.arriving.items() if path in vault.untouchable}
    planned = {}
    for id, entry in vault.journal.entries.items():
        if id in places or entry.forgotten or entry.private or is_raw(entry):
            continue
        if entry.source not in waiting:
            name = title(entry.text)
            name = f"{name} {title(id)[:16]}" if folded(f"{name}.md") in taken else name
            taken.add(folded(f"{name}.md"))
            planned[id] = f"{title(entry.kind)}/{name}.md"
    return planned


def _write(vault: Vault, id: str, paths: dict[str, str], names: Names, as_read: Names) -> None:
    journal, note = vault.journal, vault.notes.get(id)
    edges = {(link.relation, link.target) for link in journal.links[id] if link.target in paths}
    links = defaultdict(list)
    for relation, target in edges:
        links[relation].append(names.shortest(target))
    if note:
        for relation, name in links_of(note, as_read)[1]:
            if name not in links[relation]:
                links[relation].append(name)  # its note may be written yet
    own, text = properties(journal.entries[id], links), Content.of(journal.entries[id]).text
    if note and note.stamp and note.shows(own, text):
        stamp = note.stamp
    else:
        stamp = journal.head
        if not vault.dry_run:
            _replace(vault.folder, paths[id], note, render(own, stamp, text, note))
        if not (vault.dry_run and paths[id] in vault.report.revised + vault.report.linked):
            vault.report.written.append(paths[id])
    vault.state.notes[id] = Record(paths[id], stamp, journal.head, sorted(edges))


def _leave(vault: Vault, id: str) -> None:
    """A note left as it is may have moved, and the journal may have taken its edit."""
    note, record = vault.notes[id], vault.record(id)
    record.path, record.held = note.path, False
    ours = Content.of(vault.journal.entries[id])
    with suppress(InvalidInput):  # reported already
        if not note.document.fault and note.content(ours) == ours:
            record.base = vault.journal.head
    vault.state.notes[id] = record


def _replace(folder: Path, path: str, old: NoteFile | None, data: bytes) -> None:
    file = folder / path
    if file.resolve() != file:
        raise InvalidInput("It would be written through a symbolic link. Remove the link.")
    if (file.read_bytes() if os.path.lexists(file) else None) != (old and old.data):
        raise InvalidInput("It changed during the sync, and was left as it is. Sync again.")
    write_atomically(file, data)
