"""What parsing and git found out. It has its own locking, so using it never blocks the graph."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from yaad.model.outline import Outline, Wiring, short_name
from yaad.store.cache import CacheUnusable
from yaad.store.forks import no_fork
from yaad.store.lock import busy
from yaad.store.sqlite import (
    connect,
    delete_database,
    ensure_disposable_schema,
    error_code,
    transaction,
)

T = TypeVar("T")

_PARSER = "1"  # raise it when a query or resolver makes something else of the same file
_ANY = "IN (SELECT value FROM json_each(?))"
_MAX_ANSWERS = 50_000


class FileState(NamedTuple):
    stamp: str
    hash: str
    language: str = ""
    skipped: str = ""


@dataclass
class IndexedFile:
    state: FileState
    outline: Outline
    wiring: Wiring


class Mark(NamedTuple):
    """`places` maps each anchor that moved to its path and symbol today."""

    freshness: str = "fresh"
    places: Mapping[str, list[str | None]] = {}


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


class CodeIndex:
    def __init__(self, folder: Path, timeout: float) -> None:
        self.path = folder / "code.sqlite"
        self._timeout = timeout

    def revision(self) -> Revision:
        return self._use(_revision)

    def states(self) -> dict[str, FileState]:
        select = "SELECT path, stamp, hash, language, skipped FROM files WHERE hash != ''"
        return {path: FileState(*state) for path, *state in self._rows(select)}

    def paths(self) -> list[str]:
        return [path for (path,) in self._rows("SELECT path FROM files WHERE hash != ''")]

    def files(self, paths: Iterable[str]) -> dict[str, IndexedFile]:
        wanted = json.dumps(list(paths))
        found = self._use(lambda db: _files(db, f"path {_ANY}", wanted))
        return {path: file for path, file in found.items() if file}

    def changes(self, since: Revision, limit: int) -> Changes:
        """What is new; or everything, if more than `limit` files are or `since` is not of this index."""

        def read(db: sqlite3.Connection) -> Changes:
            with transaction(db, "DEFERRED"):
                revision, after = _revision(db), (since.number,)
                (count,) = db.execute(
                    "SELECT count(*) FROM files WHERE revision > ?", after
                ).fetchone()
                if revision.identity != since.identity or count > limit:
                    return Changes(revision, _files(db, "hash != ?", ""), [], is_everything=True)
                marked = [
                    id for (id,) in db.execute("SELECT memory FROM marks WHERE revision > ?", after)
                ]
                return Changes(revision, _files(db, "revision > ?", since.number), marked)

        return self._use(read)

    def symbols(self, column: str, values: Iterable[str]) -> list[tuple[str, str]]:
        """The path and name of each symbol whose `path`, `short` name or `shape` is given."""
        select = f"SELECT path, name FROM symbols WHERE {column} {_ANY} ORDER BY path, name"
        return self._rows(select, json.dumps(list(values)))

    def is_sound(self) -> bool:
        return self._rows("PRAGMA quick_check(1)") == [("ok",)]

    def symbol_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM symbols")[0][0])

    def libraries(self) -> set[str]:
        return {
            name for (name,) in self._rows("SELECT DISTINCT name FROM uses WHERE what = 'library'")
        }

    def consulters(self, paths: Iterable[str]) -> set[str]:
        select = f"SELECT path FROM uses WHERE what = 'file' AND name {_ANY}"
        return {path for (path,) in self._rows(select, json.dumps(list(paths)))}

    def save(
        self,
        after: Revision,
        files: Mapping[str, IndexedFile | None],
        stamps: Mapping[str, str],
    ) -> bool:
        """Store what was worked out from revision `after`. False if another process got in first."""

        def write(db: sqlite3.Connection) -> bool:
            with transaction(db):
                if _revision(db) != after:
                    return False
                touch = "UPDATE files SET stamp = ? WHERE path = ?"
                db.executemany(touch, [(stamp, path) for path, stamp in stamps.items()])
                if files or not after.number:
                    revision = _advance(db)
                    for path, file in files.items():
                        _put(db, path, file, revision)
                return True

        return self._use(write)

    def marks(self, ids: Iterable[str] | None = None) -> dict[str, Mark]:
        select = "SELECT memory, freshness, places FROM marks"
        rows = (
            self._rows(select)
            if ids is None
            else self._rows(f"{select} WHERE memory {_ANY}", json.dumps(list(ids)))
        )
        return {memory: Mark(freshness, json.loads(places)) for memory, freshness, places in rows}

    def set_marks(self, marks: Mapping[str, Mark]) -> None:
        def write(db: sqlite3.Connection) -> None:
            with transaction(db):
                revision = _advance(db)
                rows = [
                    (id, m.freshness, json.dumps(m.places), revision) for id, m in marks.items()
                ]
                db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)", rows)

        if marks:
            self._use(write)

    def answer(self, question: str) -> Any:
        rows = self._rows("SELECT answer FROM answers WHERE question = ?", question)
        return json.loads(rows[0][0]) if rows else None

    def keep_answers(self, answers: Mapping[str, object]) -> None:
        def write(db: sqlite3.Connection) -> None:
            with transaction(db):
                rows = [(question, json.dumps(answer)) for question, answer in answers.items()]
                db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
                trim = "DELETE FROM answers WHERE rowid < (SELECT max(rowid) FROM answers) - ?"
                db.execute(trim, (_MAX_ANSWERS,))

        if answers:
            self._use(write)

    def _rows(self, select: str, *values: object) -> list[Any]:
        return self._use(lambda db: db.execute(select, values).fetchall())

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A damaged index is deleted, and then reads as one that was never built."""
        try:
            with no_fork():
                try:
                    return self._attempt(work)
                except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
                    if (
                        isinstance(error, sqlite3.Error)
                        and error_code(error) == sqlite3.SQLITE_BUSY
                    ):
                        raise busy(
                            f"a process that is writing {self.path}", self._timeout
                        ) from None
                    delete_database(self.path)
                    return self._attempt(work)
        except (OSError, sqlite3.Error) as error:
            raise CacheUnusable(self.path.parent, error) from error

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(connect(self.path, timeout=self._timeout)) as db:
            ensure_disposable_schema(db, "schema/code.sql", _PARSER)
            return work(db)


def _revision(db: sqlite3.Connection) -> Revision:
    return Revision(*db.execute("SELECT identity, revision FROM state").fetchone())


def _advance(db: sqlite3.Connection) -> int:
    db.execute("UPDATE state SET revision = revision + 1")
    return _revision(db).number


def _files(db: sqlite3.Connection, where: str, value: object) -> dict[str, IndexedFile | None]:
    select = (
        f"SELECT path, outline, wiring, stamp, hash, language, skipped FROM files WHERE {where}"
    )
    return {
        path: IndexedFile(
            FileState(*state),
            Outline.from_fields(_unpack(outline)),
            Wiring.from_fields(_unpack(wiring)),
        )
        if outline
        else None
        for path, outline, wiring, *state in db.execute(select, (value,))
    }


def _put(db: sqlite3.Connection, path: str, file: IndexedFile | None, revision: int) -> None:
    db.execute("DELETE FROM symbols WHERE path = ?", (path,))
    db.execute("DELETE FROM uses WHERE path = ?", (path,))
    insert = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    if file is None:
        db.execute(insert, (path, *FileState("", ""), revision, None, None))
        return
    db.execute(insert, (path, *file.state, revision, _pack(file.wiring), _pack(file.outline)))
    db.executemany(
        "INSERT INTO symbols VALUES (?, ?, ?, ?)",
        [(path, each.name, short_name(each.name), each.shape) for each in file.outline.definitions],
    )
    uses = [(path, "library", name) for name in file.wiring.libraries]
    uses += [(path, "file", name) for name in file.wiring.consulted]
    db.executemany("INSERT INTO uses VALUES (?, ?, ?)", uses)


def _pack(record: Outline | Wiring) -> bytes:
    return zlib.compress(json.dumps(vars(record)).encode(), 1)


def _unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))
