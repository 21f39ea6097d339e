"""Checks a journal, and saves what can be read of a damaged one."""

import json
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from yaad.model.operations import in_order
from yaad.store.journal import Journal, JournalDamaged
from yaad.store.sqlite import connect
from yaad.store.transactions import Reader, from_line

_LINE_START = re.compile(r'[0-9a-f]{8}(?=\{"v":)')
_PAGE_BYTES = 4096
_PAGE_COUNT_FIELD = slice(28, 32)
_SMALLEST_ROW_BYTES = 100


def verify(journal: Journal) -> int:
    """Read all of it. Returns the number of operations, or raises JournalDamaged."""
    with journal.connection(writing=False) as db:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        db.execute("BEGIN")
        operations = Reader(db).since()
        handles = {handle for (handle,) in db.execute("SELECT handle FROM handles")}
        identities = db.execute("SELECT origin FROM identity").fetchall()
    if verdict != "ok" or len(identities) != 1:
        raise JournalDamaged(journal.path, " ".join(verdict.split()))
    if handles != {handle for op in operations for handle in op.handles()}:
        raise JournalDamaged(journal.path, "its index is wrong")
    return len(operations)


def repair(journal: Journal) -> tuple[int, Path]:
    """Returns the number of operations saved, and where the damaged file is kept."""
    with journal.locked():
        kept = journal.path.with_name(f"journal.damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{journal.path}{suffix}", f"{kept}{suffix}")
        found = []
        for line in [*_lines_in_rows(kept), *_lines_in_bytes(kept)]:
            with suppress(sqlite3.DatabaseError):
                found.append(from_line(line))
        journal.replace(saved := in_order(found))
    return len(saved), kept


def damaged_copies(journal: Journal) -> list[Path]:
    return sorted(journal.path.parent.glob("journal.damaged-*"))


def _lines_in_rows(damaged: Path) -> Iterator[str]:
    """Row by row, so that a bad page costs only its own: as it is, then under a new first page."""
    with TemporaryDirectory(dir=damaged.parent) as folder:
        sound = Journal(Path(folder, "sound.sqlite"), 0)
        sound.replace([])
        first_page = bytearray(sound.path.read_bytes()[:_PAGE_BYTES])
        first_page[_PAGE_COUNT_FIELD] = bytes(4)  # zero: go by the file's size
        for attempt, beginning in enumerate((b"", bytes(first_page))):
            copy = Path(folder, f"{attempt}.sqlite")
            copy.write_bytes(beginning + damaged.read_bytes()[len(beginning) :])
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{damaged}-wal", f"{copy}-wal")
            size = sum(file.stat().st_size for file in Path(folder).glob(f"{attempt}.*"))
            with closing(connect(copy)) as db:
                for seq in range(1, size // _SMALLEST_ROW_BYTES):
                    with suppress(sqlite3.DatabaseError, UnicodeDecodeError, MemoryError):
                        for (line,) in db.execute(
                            "SELECT line FROM operations WHERE seq = ?", (seq,)
                        ):
                            yield line


def _lines_in_bytes(damaged: Path) -> Iterator[str]:
    """Finds the lines that fit in a page although the tree above them is lost."""
    decoder = json.JSONDecoder()
    for file in damaged.parent.glob(f"{damaged.name}*"):
        text = file.read_bytes().decode(errors="replace")
        for start in _LINE_START.finditer(text):
            line = text[start.start() : start.end() + _PAGE_BYTES]
            with suppress(ValueError, RecursionError):
                yield line[: decoder.raw_decode(line, len(start[0]))[1]]
