"""What parsing and git found out."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from yaad.model.outline import CommitLog, Habits, Outline, Partner, Wiring, short_name
from yaad.store.disposable import DisposableDatabase
from yaad.store.parameters import IN_ARRAY, array
from yaad.store.transactions import Position

_PARSER = "3"  # raise it when a query or resolver makes something else of the same file
_MAX_ANSWERS = 50_000
_ASKED_SINGLY = 60


class FileState(NamedTuple):
    stamp: str
    hash: str
    language: str = ""
    skipped: str = ""
    has_errors: bool = False


@dataclass
class IndexedFile:
    state: FileState
    outline: Outline
    wiring: Wiring
    habits: Habits = field(default_factory=Habits)


@dataclass
class Update:
    """`files` maps a path to None when it is gone. With a `log` come the habits of every file."""

    files: Mapping[str, IndexedFile | None]
    stamps: Mapping[str, str]
    log: CommitLog | None = None
    habits: Mapping[str, Habits] = field(default_factory=dict)


class Mark(NamedTuple):
    """`places` maps each anchor that moved to its path and symbol today."""

    freshness: str = "fresh"
    places: Mapping[str, list[str | None]] = {}
    severity: str = ""


class Revision(NamedTuple):
    """Counts the index's changes. `identity` tells this index from one that replaced it."""

    identity: str = ""
    number: int = 0


@dataclass
class Changes:
    """`files` maps a path to None when it is gone."""

    revision: Revision
    files: dict[str, IndexedFile | None]
    marked: list[str]
    is_everything: bool = False


class CodeIndex(DisposableDatabase):
    def __init__(self, folder: Path, timeout: float) -> None:
        super().__init__(folder / "code.sqlite", timeout, "schema/code.sql", _PARSER)
        self._asked = 0
        self._packed: dict[str, bytes] | None = None

    def is_built(self) -> bool:
        return bool(self._rows("SELECT 1 FROM history"))

    def revision(self) -> Revision:
        return self._use(_revision, "DEFERRED")

    def states(self) -> dict[str, FileState]:
        select = (
            "SELECT path, stamp, hash, language, skipped, has_errors FROM files WHERE hash != ''"
        )
        return {path: FileState(*state) for path, *state in self._rows(select)}

    def paths(self) -> list[str]:
        return [path for (path,) in self._rows("SELECT path FROM files WHERE hash != ''")]

    def files(self, paths: Iterable[str]) -> dict[str, IndexedFile]:
        wanted = array(paths)
        found = self._use(lambda db: _files(db, f"path {IN_ARRAY}", wanted), "DEFERRED")
        return {path: file for path, file in found.items() if file}

    def outlines(self, paths: Iterable[str]) -> dict[str, Outline]:
        select = f"SELECT path, outline FROM files WHERE hash != '' AND path {IN_ARRAY}"

        def read(db: sqlite3.Connection) -> dict[str, Outline]:
            rows = db.execute(select, (wanted,))
            return {path: Outline.from_fields(_unpack(outline)) for path, outline in rows}

        wanted = array(paths)
        return self._use(read, "DEFERRED")

    def changes(self, since: Revision, limit: int) -> Changes:
        """What is new; or everything, if over `limit` files are or `since` is another index's."""

        def read(db: sqlite3.Connection) -> Changes:
            revision, after = _revision(db), (since.number,)
            (count,) = db.execute("SELECT count(*) FROM files WHERE revision > ?", after).fetchone()
            if revision.identity != since.identity or count > limit:
                return Changes(revision, _files(db, "hash != ?", ""), [], is_everything=True)
            marked = [
                id for (id,) in db.execute("SELECT memory FROM marks WHERE revision > ?", after)
            ]
            return Changes(revision, _files(db, "revision > ?", since.number), marked)

        return self._use(read, "DEFERRED")

    def symbols(self, column: str, values: Iterable[str]) -> list[tuple[str, str]]:
        """The path and name of each symbol whose `path`, `short` name or `shape` is given."""
        select = f"SELECT path, name FROM symbols WHERE {column} {IN_ARRAY} ORDER BY path, name"
        return self._rows(select, array(values))

    def symbols_containing(self, text: str) -> list[tuple[str, str]]:
        return self._rows("SELECT path, name FROM symbols WHERE instr(lower(name), lower(?))", text)

    def symbol_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM symbols")[0][0])

    def libraries(self) -> set[str]:
        return {
            name for (name,) in self._rows("SELECT DISTINCT name FROM uses WHERE what = 'library'")
        }

    def consulters(self, paths: Iterable[str], keys: Iterable[str]) -> set[str]:
        """The files whose wiring rests on one of these files, or on who has one of these keys."""
        select = f"SELECT path FROM uses WHERE what = ? AND name {IN_ARRAY}"
        rows = self._rows(select, "file", array(paths)) + self._rows(select, "sought", array(keys))
        return {path for (path,) in rows}

    def homes(self, key: str) -> list[str]:
        select = "SELECT path FROM uses WHERE what = 'key' AND name = ?"
        return [path for (path,) in self._rows(select, key)]

    def commit_log(self) -> CommitLog:
        return CommitLog(**self._unpacked("SELECT log FROM history") or {})

    def save(self, after: Revision, update: Update) -> bool:
        """Store what was worked out from revision `after`. False if another process got in first."""

        def write(db: sqlite3.Connection) -> bool:
            if _revision(db) != after:
                return False
            touch = "UPDATE files SET stamp = ? WHERE path = ?"
            db.executemany(touch, [(stamp, path) for path, stamp in update.stamps.items()])
            if update.files or update.log:
                revision = _advance(db)
                for path, file in update.files.items():
                    _put(db, path, file, revision)
                if update.log:
                    _put_history(db, update.log, update.habits, revision)
            return True

        return self._use(write)

    def marks(self, ids: Iterable[str] | None = None) -> dict[str, Mark]:
        select = "SELECT memory, freshness, places, severity FROM marks"
        rows = (
            self._rows(select)
            if ids is None
            else self._rows(f"{select} WHERE memory {IN_ARRAY}", array(ids))
        )
        return {id: Mark(state, json.loads(places), how) for id, state, places, how in rows}

    def watched(self) -> tuple[Position | None, list[tuple[str, str]]]:
        """How far the marks have followed the journal, and each path and hash that one rests on."""

        def read(db: sqlite3.Connection) -> tuple[Position | None, list[tuple[str, str]]]:
            reached = db.execute("SELECT seq, id FROM marked").fetchone()
            files = db.execute("SELECT DISTINCT path, hash FROM watches").fetchall()
            return reached and Position(*reached), files

        return self._use(read, "DEFERRED")

    def watchers(self, paths: Iterable[str]) -> set[str]:
        select = f"SELECT memory FROM watches WHERE path {IN_ARRAY}"
        return {id for (id,) in self._rows(select, array(paths))}

    def set_marks(
        self,
        marks: Mapping[str, Mark],
        watches: Mapping[str, Mapping[str, str]],
        reached: Position,
    ) -> None:
        """`watches` maps each memory to the hashes, by path, that its mark now rests on."""

        def write(db: sqlite3.Connection) -> None:
            revision = _advance(db) if marks else 0
            rows = [
                (id, m.freshness, json.dumps(m.places), m.severity, revision)
                for id, m in marks.items()
            ]
            db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", rows)
            db.execute(f"DELETE FROM watches WHERE memory {IN_ARRAY}", (array(watches),))
            files = [(*file, id) for id, own in watches.items() for file in own.items()]
            db.executemany("INSERT INTO watches VALUES (?, ?, ?)", files)
            db.execute("INSERT OR REPLACE INTO marked (rowid, seq, id) VALUES (1, ?, ?)", reached)

        self._use(write)

    def answer(self, question: str) -> Any:
        """Once many have been asked for, it is cheaper to read them all."""
        self._asked += 1
        if self._asked == _ASKED_SINGLY:
            self._packed = dict(self._rows("SELECT question, answer FROM answers"))
        if self._packed is not None:
            with suppress(zlib.error, ValueError):  # asked singly, a damaged file is deleted
                return _unpack(self._packed[question]) if question in self._packed else None
        return self._unpacked("SELECT answer FROM answers WHERE question = ?", question)

    def keep_answers(self, answers: Mapping[str, object]) -> None:
        def write(db: sqlite3.Connection) -> None:
            rows = [(question, _pack(answer)) for question, answer in answers.items()]
            db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
            trim = "DELETE FROM answers WHERE rowid < (SELECT max(rowid) FROM answers) - ?"
            db.execute(trim, (_MAX_ANSWERS,))

        if answers:
            self._use(write)

    def _unpacked(self, select: str, *values: str) -> Any:
        def read(db: sqlite3.Connection) -> Any:
            stored = db.execute(select, values).fetchone()
            return stored and _unpack(stored[0])

        return self._use(read, "DEFERRED")


def _revision(db: sqlite3.Connection) -> Revision:
    return Revision(*db.execute("SELECT identity, revision FROM state").fetchone())


def _advance(db: sqlite3.Connection) -> int:
    db.execute("UPDATE state SET revision = revision + 1")
    return _revision(db).number


def _files(db: sqlite3.Connection, where: str, value: object) -> dict[str, IndexedFile | None]:
    columns = "path, outline, wiring, habits, stamp, hash, language, skipped, has_errors"
    select = f"SELECT {columns} FROM files LEFT JOIN habits USING (path) WHERE {where}"
    found: dict[str, IndexedFile | None] = {}
    for path, outline, wiring, habits, *state in db.execute(select, (value,)):
        churn, partners = _unpack(habits) if habits else Habits()
        found[path] = outline and IndexedFile(
            FileState(*state),
            Outline.from_fields(_unpack(outline)),
            Wiring.from_fields(_unpack(wiring)),
            Habits(churn, [Partner(*each) for each in partners]),
        )
    return found


def _put_history(
    db: sqlite3.Connection, log: CommitLog, habits: Mapping[str, Habits], revision: int
) -> None:
    db.execute("INSERT OR REPLACE INTO history (rowid, log) VALUES (1, ?)", (_pack(vars(log)),))
    stored = dict(db.execute("SELECT path, habits FROM habits"))
    for path in stored.keys() | habits.keys():
        if (packed := _pack(habits[path]) if path in habits else None) != stored.get(path):
            db.execute("INSERT OR REPLACE INTO habits VALUES (?, ?)", (path, packed))
            db.execute("UPDATE files SET revision = ? WHERE path = ?", (revision, path))


def _put(db: sqlite3.Connection, path: str, file: IndexedFile | None, revision: int) -> None:
    db.execute("DELETE FROM symbols WHERE path = ?", (path,))
    db.execute("DELETE FROM uses WHERE path = ?", (path,))
    insert = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    if file is None:
        db.execute(insert, (path, *FileState("", ""), revision, None, None))
        return
    db.execute(
        insert, (path, *file.state, revision, _pack(vars(file.wiring)), _pack(vars(file.outline)))
    )
    db.executemany(
        "INSERT INTO symbols VALUES (?, ?, ?, ?)",
        [(path, each.name, short_name(each.name), each.shape) for each in file.outline.definitions],
    )
    uses = [(path, "library", name) for name in file.wiring.libraries]
    uses += [(path, "file", name) for name in file.wiring.consulted]
    uses += [(path, "sought", key) for key in file.wiring.sought]
    uses += [(path, "key", key) for key in file.outline.keys]
    db.executemany("INSERT INTO uses VALUES (?, ?, ?)", uses)


def _pack(value: object) -> bytes:
    """Compressed as much for zlib's checksum as for the size."""
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))
