"""One sync: the notes' changes go to the journal, then the journal's to the notes, then the state.

Each step finds its work already done when it is repeated, so a sync may stop anywhere.
"""

import os
from dataclasses import replace
from pathlib import Path

from yaad.exchange.vault import note_edits
from yaad.exchange.vault.note_files import ID, Content, NoteFile
from yaad.exchange.vault.note_writer import write_notes
from yaad.exchange.vault.snapshot import Snapshot
from yaad.exchange.vault.titles import Names
from yaad.exchange.vault.vault import Vault
from yaad.model.errors import InvalidInput, one_of
from yaad.model.operations import random_id
from yaad.model.progress import tracked
from yaad.model.reports import VaultSync
from yaad.store.registry import register
from yaad.text.redaction import Redactor
from yaad.write import edits
from yaad.write.pipeline import Pipeline

# Several notes gone at once look like an accident from this share of the vault, or this number.
_ALARMING_SHARE = 0.25
_ALARMING_COUNT = 20


def sync(pipeline: Pipeline, folder: Path, missing: str | None, dry_run: bool) -> VaultSync:
    if missing is not None:
        one_of("answer for missing notes", missing, ("archive", "restore"))
    if dry_run:
        return _run(Vault(pipeline, folder.resolve(), missing, dry_run), missing)
    journal = pipeline.journals.project
    if not journal.exists():
        pipeline.journals.create_project()
    with journal.alone("vault"):
        vault = Vault(pipeline, folder.resolve(), missing, dry_run)
        vault.save()
        register(journal.vaults, vault.folder)
        return _run(vault, missing)


def _run(vault: Vault, missing: str | None) -> VaultSync:
    arrivals = vault.scan()
    for id, note in tracked(vault.notes.items(), len(vault.notes), "Reading", vault.progress):
        with vault.about(note.path):
            _read_edit(vault, id, note)
    for note in tracked(arrivals, len(arrivals), "Remembering", vault.progress):
        with vault.about(note.path):
            _read_arrival(vault, note)
    _read_deletions(vault, missing)
    names = vault.names()
    for id, note in vault.notes.items():
        if note.path not in vault.untouchable:
            with vault.about(note.path):
                _read_links(vault, id, note, names)
    if not vault.dry_run:
        before, vault.journal = vault.journal.head, Snapshot(vault.pipeline.journals)
        if vault.journal.head != before:
            vault.pipeline.projection.settle()
    write_notes(vault, names)
    vault.save()
    return vault.report


def _read_edit(vault: Vault, id: str, note: NoteFile) -> None:
    note.check()
    if id not in vault.journal.entries:
        raise InvalidInput(
            f"Its {ID} names no memory here. Remove that line to remember the note anew."
        )
    ours = Content.of(vault.journal.entries[id])
    then = vault.journal.as_at(id, vault.record(id).base)
    base = Content.of(then) if then else replace(ours, text="")  # so that any difference conflicts
    theirs = note.content(base)
    if id in vault.state.deleted and vault.journal.entries[id].forgotten:
        if not vault.dry_run:
            edits.switch(vault.pipeline.journals, id, "restore")
        vault.report.restored.append(note.path)
    if theirs not in (base, ours):
        is_merged = vault.dry_run or note_edits.revise(vault.pipeline, id, base, theirs)
        (vault.report.revised if is_merged else vault.report.conflicts).append(note.path)
        _report_secrets(vault, note, theirs)


def _read_arrival(vault: Vault, note: NoteFile) -> None:
    note.check()
    if not note.document.body.strip():  # Obsidian makes the file before anything is typed
        return
    given = note_edits.arguments_for(note)
    if not vault.dry_run:
        source = vault.state.arriving.setdefault(note.path, f"vault:{random_id()}")
        vault.save()
        id = vault.pipeline.remember({**given, "role": "user", "source": source}).memory.id
        if id in vault.notes:
            raise InvalidInput(f"It says what {vault.notes[id].path} says. Change or delete it.")
        vault.notes[id] = note
    vault.report.remembered.append(note.path)
    _report_secrets(vault, note, note.content())


def _report_secrets(vault: Vault, note: NoteFile, content: Content) -> None:
    redactor = Redactor()
    redactor.data([content.text, content.tags])
    if redactor.removed:
        vault.report.redacted.append(note.path)


def _read_deletions(vault: Vault, answer: str | None) -> None:
    state, journal = vault.state, vault.journal
    known = {id: record for id, record in state.notes.items() if id in journal.entries}
    gone = {id: record for id, record in known.items() if id not in vault.notes}
    fresh = sum(not record.held for record in gone.values())
    is_alarming = len(gone) == len(known) or (
        fresh > 1 and fresh >= min(_ALARMING_SHARE * len(known), _ALARMING_COUNT)
    )
    is_vanishing = any(record.held for record in gone.values())
    taken = {note.path for note in vault.notes.values()}
    for id, record in gone.items():
        file = vault.folder / record.path
        # Still there but unread, or left in the cloud by iCloud.
        is_there = any(map(os.path.lexists, (file, file.with_name(f".{file.name}.icloud"))))
        if is_there and record.path not in taken:
            continue
        if not answer and (is_alarming or is_vanishing or vault.is_partly_unread):
            record.held = True
            vault.report.missing.append(record.path)
            continue
        entry, then = journal.entries[id], journal.as_at(id, record.base)
        is_as_seen = then is not None and then.text == entry.text  # else the revision wins
        if answer != "restore" and is_as_seen:
            if not vault.dry_run:
                edits.switch(vault.pipeline.journals, id, "forget")
            state.deleted.append(id)
            vault.report.archived.append(record.path)
        del state.notes[id]


def _read_links(vault: Vault, id: str, note: NoteFile, names: Names) -> None:
    journal, record = vault.journal, vault.record(id)
    listed, unresolved = note_edits.links_of(note, names)
    then = journal.as_at(id, record.base) if id in journal.entries else None
    said = note_edits.mentioned(note.document.body, names)
    said_before = note_edits.mentioned(then.text, names) if then else set()
    shown = set(record.links) if vault.state.notes.get(id) is record else None
    known = journal.ever_linked(id, record.base) if shown is None else shown
    # A link in the text may be older than the note that it names.
    added = (listed - known) | (said - said_before) | (said - journal.ever_linked(id, journal.head))
    removed = said_before - said
    if shown and note.document.fields:  # a name that reaches nothing may be one of these, renamed
        doubtful = {relation for relation, _ in unresolved}
        removed |= {edge for edge in shown - listed if edge[0] not in doubtful}
    standing = [link for link in journal.links[id] if link.target in vault.notes]
    unlinks = [link for link in standing if (link.relation, link.target) in removed - added]
    added -= {(link.relation, link.target) for link in standing}
    links = sorted(edge for edge in added if edge[1] != id and edge[1] in vault.notes)
    if not vault.dry_run:
        for link in unlinks:
            edits.unlink(vault.pipeline.journals, id, link.label or link.relation, link.target)
        for relation, target in links:
            edits.link(vault.pipeline.journals, id, relation, target, 1.0)
    if links or unlinks:
        vault.report.linked.append(note.path)
