"""Sharing through git: one file for each operation, in `.yaad/shared/`.

A file is named by its contents and never edited, so two branches cannot conflict. The folder is
flat because git takes an emptied subfolder for a renamed one.
"""

import os
import time
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from yaad.code.git import Git
from yaad.config.files import SETTLED_NANOSECONDS, decode, write_atomically
from yaad.exchange.team.inbox import Inbox
from yaad.exchange.team.policy import shareable
from yaad.exchange.team.shared_files import alteration, file_of, held_in, promised_id
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.errors import InvalidInput
from yaad.model.operations import Operation, digest
from yaad.model.reports import Synced
from yaad.store.journals import Journals
from yaad.write.ledger import writing
from yaad.write.purge import has_synced

_CHANNEL = "git"
_PLACE = ".yaad/shared/{}"
_BATCH = 5000
_HISTORY = "git's history and in other branches, if it was ever committed"


def sync(projection: Projection, *, dry_run: bool) -> Synced:
    journals = projection.journals
    folder = _checked(journals)
    inbox = Inbox[str](projection, _CHANNEL, _PLACE, dry_run)
    place = digest(os.fsencode(folder))
    stamp_name, checked_name = f"{_CHANNEL}:{place}", f"checked:{place}"
    settled, changes = time.time_ns() - SETTLED_NANOSECONDS, _changes(folder)
    with journals.project.read() as reader:
        latest, checked = max(changes.values(), default=0), reader.cursor(checked_name)
        stamp = int(digest(str(latest), reader.position().id), 16) >> 1 if latest < settled else 0
        is_as_before = stamp and stamp == reader.cursor(stamp_name)
    if is_as_before:
        return inbox.report(str(folder), [], [], _HISTORY)
    _read(journals, folder, inbox, again={name for name, at in changes.items() if at >= checked})
    sent = _write(journals, folder, dry_run=dry_run)
    if not dry_run:
        with writing(journals, "project") as ledger:
            ledger.writer.set_cursor(_CHANNEL, 1)  # the user's consent to reading the folder
            is_idle = not (sent or inbox.received or inbox.problems or inbox.waiting)
            ledger.writer.set_cursor(stamp_name, stamp if is_idle else 0)
            ledger.writer.set_cursor(
                checked_name, 0 if inbox.problems else min(settled, latest + 1)
            )
    notes = []
    ignored = ("ls-files", "--others", "--ignored", "--exclude-standard", "--", str(folder))
    if sent and Git.of(journals.locations).run(*ignored):
        notes.append("git ignores .yaad/shared, so nobody will get it. Take it out of .gitignore.")
    return inbox.report(str(folder), sent, notes, _HISTORY)


def keep_current(journals: Journals, projection: Projection) -> None:
    """For hooks: read, if the user has synced in this clone. It never changes the checkout."""
    with journals.project.read() as reader:
        is_wanted = reader.cursor(_CHANNEL)
    if is_wanted:
        inbox = Inbox[str](projection, _CHANNEL, _PLACE, dry_run=False)
        _read(journals, _checked(journals), inbox)
        inbox.finish_purges()


def awaits_first_sync(journals: Journals) -> bool:
    with journals.project.read() as reader:
        return not reader.cursor(_CHANNEL) and bool(_listing(journals.locations.shared))


def remove_purged(journals: Journals, ids: Collection[str]) -> list[str]:
    """Delete the files of these memories, in every worktree. Returns what this does not reach."""
    with journals.project.read() as reader:
        operations = reader.about(ids)
        synced = has_synced(reader)
    locations, unreached = journals.locations, []
    inside = locations.shared.relative_to(locations.root)
    for root in dict.fromkeys([locations.root, *Git.of(locations).worktrees()]):
        if not root.is_dir():
            unreached += [f"the worktree {root}, which is not mounted: purge again"] * synced
        elif (folder := root.resolve() / inside).resolve() == folder:
            try:
                _delete_outdated(folder, _listing(folder), operations)
            except OSError as error:
                unreached.append(f"{folder}: {error.strerror}. Then purge again.")
    if synced and any(op.type == "purge" and op.body.get("shared") for op in operations):
        unreached += ["your teammates, until you and they have run `yaad sync`", _HISTORY]
    return unreached


def _checked(journals: Journals) -> Path:
    folder = journals.locations.shared
    if folder.resolve() != folder or (folder.exists() and not folder.is_dir()):
        raise InvalidInput(f"{folder} is a link or a file. Replace it with a plain folder.")
    return folder


def _changes(folder: Path) -> dict[str, int]:
    """When each file last changed, and the folder itself: an edit in place leaves its time alone."""
    if not folder.is_dir():
        return {}
    with os.scandir(folder) as entries:
        found = {each.name: each.stat(follow_symlinks=False) for each in entries}
    found[""] = folder.stat()
    return {name: max(each.st_mtime_ns, each.st_ctime_ns) for name, each in found.items()}


def _listing(folder: Path) -> dict[str, str]:
    """Each file, with the id of the operation that its name promises."""
    names = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208  (many, and plain)
    return {name: promised_id(name) for name in names if name.endswith(".json")}


def _read(journals: Journals, folder: Path, inbox: Inbox[str], again: Collection[str] = ()) -> None:
    """Take in the new files, and check those to be read `again` for edits."""
    with journals.project.read() as reader:
        ids = reader.ids()
    files, git = _listing(folder), Git.of(journals.locations)
    promised = set(files.values())
    unread = iter([name for name, id in files.items() if id not in ids or name in again])
    while names := list(islice(unread, _BATCH)):
        with journals.project.read() as reader:
            known = {op.id: op for op in reader.named(files[name] for name in names)}
        lines: dict[str, str] = {}
        for name in names:
            file, op = folder / name, known.get(files[name])
            if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
                inbox.refuse(name, "It is not a plain, readable file.")
            elif file.stat().st_size > limits.OPERATION_BYTES:
                inbox.refuse(name, f"It is over {limits.OPERATION_BYTES:,} bytes.")
            elif fault := alteration(name, text := decode(file.read_bytes()), op):
                inbox.refuse(name, fault)
                lines |= {} if op else _as_committed(git, file)
            elif not files[name] and (copied := held_in(text)) and copied.id in promised:
                inbox.refuse(name, "It is a copy of another file there. Delete it.")
            elif not op:
                lines[name] = text
        inbox.take(lines)


def _as_committed(git: Git, file: Path) -> dict[str, str]:
    """The file before it was altered, so that a new clone learns what the old ones know."""
    blobs = (change.new for commit in git.log("--", str(file)) for change in commit.changes)
    for text in (decode(data) for blob in blobs if (data := git.blob(blob))):
        if not alteration(file.name, text, None):
            return {file.name: text}
    return {}


def _write(journals: Journals, folder: Path, *, dry_run: bool) -> list[Operation]:
    files = _listing(folder)
    with journals.project.read() as reader:
        operations = reader.since()
        purged = {op.memory for op in operations if op.type == "purge"}
        if not dry_run:
            rewritten = [op for op in operations if op.is_redated or not purged.isdisjoint(op.ends)]
            _delete_outdated(folder, files, rewritten)
        present = set(files.values())
        absent = [op for op in operations if op.id not in present]
        missing = shareable(reader, absent, lambda ids: ids & {name[:16] for name in files})
    for op in missing if not dry_run else ():
        name, text = file_of(op)
        write_atomically(folder / name, text.encode(), durable=False)
    return missing


def _delete_outdated(folder: Path, files: dict[str, str], rewritten: Collection[Operation]) -> None:
    """Remove, from the folder and from `files`, the earlier forms of these operations."""
    wanted = {op.id: file_of(op)[0] for op in rewritten}
    for name, id in list(files.items()):
        if wanted.get(id, name) != name and not (folder / name).is_dir():
            (folder / name).unlink(missing_ok=True)
            del files[name]
