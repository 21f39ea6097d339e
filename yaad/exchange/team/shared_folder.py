"""Sharing through git: one file for each operation, in `.yaad/shared/`.

A file is named by its contents and never edited, so two branches cannot conflict. The folder is
flat because git takes an emptied subfolder for a renamed one.
"""

import os
import re
import time
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from yaad.code.git import Git
from yaad.config.files import decode, write_atomically
from yaad.exchange.team.inbox import Inbox
from yaad.exchange.team.policy import shareable
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.errors import InvalidInput
from yaad.model.operations import Operation, compact_json, digest
from yaad.model.reports import Synced
from yaad.store.journals import Journals
from yaad.write.ledger import writing

_CHANNEL = "git"
_NAME = re.compile(r"[0-9a-f]{16}-([0-9a-f]{16})-[0-9a-f]{6}\.json")
_PLACE = ".yaad/shared/{}"
_BATCH = 5000
_SETTLED_NANOSECONDS = 2 * 10**9  # a change within a clock's tick would leave the time the same
_HISTORY = "git's history and in other branches, if it was ever committed"


def sync(projection: Projection, *, dry_run: bool) -> Synced:
    journals = projection.journals
    folder = _checked(journals)
    inbox = Inbox[str](projection, _CHANNEL, _PLACE, dry_run)
    stamp_name = f"{_CHANNEL}:{digest(os.fsencode(folder))}"
    with journals.project.read() as reader:
        stamp = _stamp(folder, reader.position().id)
        if stamp and stamp == reader.cursor(stamp_name):
            return inbox.report(str(folder), [], [], _HISTORY)
    _read(journals, folder, inbox)
    sent = _write(journals, folder, dry_run=dry_run)
    if not dry_run:
        with writing(journals, "project") as ledger:
            ledger.writer.set_cursor(_CHANNEL, 1)  # the user's consent to reading the folder
            is_idle = not (sent or inbox.received or inbox.problems or inbox.waiting)
            ledger.writer.set_cursor(stamp_name, stamp if is_idle else 0)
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
        inbox.report("", [], [], _HISTORY)  # finishes any purge


def awaits_first_sync(journals: Journals) -> bool:
    with journals.project.read() as reader:
        return not reader.cursor(_CHANNEL) and bool(_listing(journals.locations.shared))


def remove_purged(journals: Journals, ids: Collection[str]) -> list[str]:
    """Delete the files of these memories. Returns the places that this does not reach."""
    with journals.project.read() as reader:
        operations = reader.about(ids)
        has_synced = reader.cursors(_CHANNEL) or reader.cursors("sent:")
    folder = journals.locations.shared
    if folder.resolve() == folder:
        _delete_outdated(folder, _listing(folder), operations)
    if has_synced and any(op.type == "purge" and op.body.get("shared") for op in operations):
        return ["your teammates, until you and they have run `yaad sync`", _HISTORY]
    return []


def _checked(journals: Journals) -> Path:
    folder = journals.locations.shared
    if folder.resolve() != folder or (folder.exists() and not folder.is_dir()):
        raise InvalidInput(f"{folder} is a link or a file. Replace it with a plain folder.")
    return folder


def _stamp(folder: Path, position: str) -> int:
    changed = folder.stat().st_mtime_ns if folder.exists() else 0
    is_settled = time.time_ns() - changed > _SETTLED_NANOSECONDS
    return int(digest(str(changed), position), 16) >> 1 if is_settled else 0


def _listing(folder: Path) -> dict[str, str]:
    """Each file, with the id of the operation that its name promises."""
    names = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208  (many, and plain)
    return {
        name: match[1] if (match := _NAME.fullmatch(name)) else ""
        for name in names
        if name.endswith(".json")
    }


def _read(journals: Journals, folder: Path, inbox: Inbox[str]) -> None:
    with journals.project.read() as reader:
        known = reader.ids()
    unread = iter([name for name, id in _listing(folder).items() if id not in known])
    while names := list(islice(unread, _BATCH)):
        lines = {}
        for name in names:
            file = folder / name
            if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
                inbox.refuse(name, "It is not a plain, readable file.")
            elif file.stat().st_size > limits.OPERATION_BYTES:
                inbox.refuse(name, f"It is over {limits.OPERATION_BYTES:,} bytes.")
            else:
                lines[name] = decode(file.read_bytes())
        inbox.take(lines)


def _write(journals: Journals, folder: Path, *, dry_run: bool) -> list[Operation]:
    files = _listing(folder)
    with journals.project.read() as reader:
        operations = reader.since()
        purged = {op.memory for op in operations if op.type == "purge"}
        if not dry_run:
            erased = [op for op in operations if not purged.isdisjoint(op.ends)]
            _delete_outdated(folder, files, erased)
        present = set(files.values())
        missing = shareable(reader, [op for op in operations if op.id not in present])
    for op in missing if not dry_run else ():
        name, text = _file(op)
        write_atomically(folder / name, text.encode(), durable=False)
    return missing


def _delete_outdated(folder: Path, files: dict[str, str], erased: Collection[Operation]) -> None:
    """Remove, from the folder and from `files`, those that hold what a purge has blanked."""
    wanted = {op.id: _file(op)[0] for op in erased}
    for name, id in list(files.items()):
        if wanted.get(id, name) != name and not (folder / name).is_dir():
            (folder / name).unlink(missing_ok=True)
            del files[name]


def _file(op: Operation) -> tuple[str, str]:
    """Its name and its text: the envelope on the first line, then a field a line."""
    envelope = {name: value for name, value in op.to_fields().items() if name != "body"}
    fields = (f"  {compact_json(name)}: {compact_json(value)}" for name, value in op.body.items())
    text = f'{compact_json(envelope)[:-1]},"body":{{\n' + ",\n".join(fields) + "\n}}\n"
    return f"{op.memory}-{op.id}-{digest(text)[:6]}.json", text
