"""The append-only record of every accepted operation."""

import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from yaad.config.resources import resource
from yaad.model.errors import StoreError
from yaad.model.operations import Operation, memory_handle, now, random_id
from yaad.store.forks import no_fork
from yaad.store.lock import TurnLock, busy
from yaad.store.sqlite import (
    connect,
    delete_database,
    error_code,
    run_script,
    transaction,
    user_version,
)

# Step n takes a journal from format n to n + 1. A released step is never edited.
MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    lambda db: run_script(db, resource("schema/journal.sql")),
)

_CANNOT_WRITE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)


class JournalDamaged(StoreError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The journal {path} is damaged ({cause}) and was left as it is. "
            "Run `yaad doctor --fix` to save what can be read."
        )


class Position(NamedTuple):
    """The last operation seen. Its id tells this journal from one that replaced it."""

    seq: int = 0
    id: str = ""


class Reader:
    """One consistent view of a journal."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def position(self) -> Position:
        last = self._db.execute("SELECT seq, id FROM operations ORDER BY seq DESC LIMIT 1")
        return Position(*last.fetchone() or ())

    def holds(self, position: Position) -> bool:
        found = self._db.execute("SELECT 1 FROM operations WHERE seq = ? AND id = ?", position)
        return position.seq == 0 or found.fetchone() is not None

    def since(self, seq: int = 0) -> list[Operation]:
        rows = self._db.execute("SELECT line FROM operations WHERE seq > ? ORDER BY seq", (seq,))
        return [from_line(line) for (line,) in rows]

    def under(self, handles: Iterable[str]) -> list[Operation]:
        rows = self._db.execute(
            "SELECT line FROM operations WHERE seq IN "
            "(SELECT seq FROM handles WHERE handle IN (SELECT value FROM json_each(?)))",
            (json.dumps(list(handles)),),
        )
        return [from_line(line) for (line,) in rows]

    def about(self, memory_ids: Iterable[str]) -> list[Operation]:
        """The operations on these memories, and on the links at either end of them."""
        return self.under(map(memory_handle, memory_ids))

    def ids_starting(self, prefix: str) -> list[str]:
        handle = memory_handle(prefix)
        rows = self._db.execute(
            "SELECT DISTINCT handle FROM handles WHERE handle >= ? AND handle < ?",
            (handle, handle + "\U0010ffff"),
        )
        return [prefix + found[len(handle) :] for (found,) in rows]


class Writer(Reader):
    """A transaction: what it reads stays true until what it adds is on disk."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self._origin = db.execute("SELECT origin FROM identity").fetchone()[0]
        self._clock = db.execute("SELECT max(clock) FROM operations").fetchone()[0] or 0

    def add(self, type: str, body: Mapping[str, Any], author: str | None) -> Operation:
        op = Operation(random_id(), max(now(), self._clock + 1), author, self._origin, type, body)
        self.receive(op)
        return op

    def receive(self, op: Operation) -> bool:
        """Store an operation unchanged. False if it is already here."""
        added = self._db.execute(
            "INSERT INTO operations (id, clock, line) VALUES (?, ?, ?) ON CONFLICT (id) DO NOTHING",
            (op.id, op.clock, to_line(op)),
        )
        if added.rowcount:
            self._clock = max(self._clock, op.clock)
            handles = [(handle, added.lastrowid) for handle in op.handles()]
            self._db.executemany("INSERT INTO handles VALUES (?, ?)", handles)
        return bool(added.rowcount)

    def blank(self, memory_ids: Collection[str]) -> None:
        """Remove every word of these memories: the one exception to append-only."""
        for op in self.about(memory_ids):
            if op.type == "purge":
                continue
            blank = op.blanked()
            (seq,) = self._db.execute(
                "SELECT seq FROM operations WHERE id = ?", (op.id,)
            ).fetchone()
            self._db.execute("UPDATE operations SET line = ? WHERE seq = ?", (to_line(blank), seq))
            self._db.executemany(
                "DELETE FROM handles WHERE handle = ? AND seq = ?",
                [(handle, seq) for handle in op.handles() - blank.handles()],
            )


class Journal:
    """A SQLite file, opened for each use. One that does not exist reads as empty."""

    def __init__(self, path: Path, timeout: float) -> None:
        self.path = path
        self.timeout = timeout

    def exists(self) -> bool:
        return self.path.exists()

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with self.connection(writing=False) as db, transaction(db, "DEFERRED"):
            yield Reader(db)

    @contextmanager
    def write(self) -> Iterator[Writer]:
        """Everything added in the block is on disk when it ends, or nothing is."""
        with self.connection(writing=True) as db, transaction(db):
            yield Writer(db)

    @contextmanager
    def connection(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        try:
            with no_fork(), closing(self._open(writing)) as db:
                yield db
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def create(self) -> None:
        """Make the journal if there is none. It appears whole, so an empty file is damage."""
        if self.exists():
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock = TurnLock(self.path.with_suffix(".lock"))
            lock.acquire(self.timeout)
            try:
                if not self.exists():
                    draft = self.path.with_suffix(".new")
                    delete_database(draft)
                    with closing(connect(draft)) as db:
                        _migrate(db)
                        db.execute("PRAGMA journal_mode = WAL")
                    delete_database(self.path)  # a log left without its file would corrupt ours
                    draft.replace(self.path)
            finally:
                lock.release()
        except (OSError, sqlite3.Error) as error:
            raise self._unwritable(error) from error

    def _open(self, writing: bool) -> sqlite3.Connection:
        if writing:
            self.create()
        elif not self.exists():
            db = connect(None)
            _migrate(db)
            return db
        if self.path.stat().st_size == 0:
            raise JournalDamaged(self.path, "it is empty")
        try:
            return self._checked(connect(self.path, timeout=self.timeout, options="mode=rw"))
        except sqlite3.OperationalError as error:
            log = self.path.with_name(f"{self.path.name}-wal")
            logged = log.exists() and log.stat().st_size > 0
            if writing or logged or error_code(error) not in _CANNOT_WRITE:
                raise
            # Reading a WAL database writes an index beside it. With no log, none is needed.
            return self._checked(connect(self.path, options="immutable=1"))

    def _checked(self, db: sqlite3.Connection) -> sqlite3.Connection:
        try:
            version = user_version(db)
            if version > len(MIGRATIONS):
                raise StoreError(
                    f"The journal {self.path} has format {version}, from a newer yaad, and was "
                    "left untouched. Upgrade yaad-memory."
                )
            if version < 1:
                raise JournalDamaged(self.path, "it has no format version")
            db.execute("PRAGMA synchronous = FULL")
            if version < len(MIGRATIONS):
                _migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def _explain(self, error: sqlite3.Error) -> StoreError:
        if error_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return busy(f"a process that is writing {self.path}", self.timeout)
        if error_code(error) in _CANNOT_WRITE:
            return self._unwritable(error)
        return JournalDamaged(self.path, error)

    def _unwritable(self, cause: Exception) -> StoreError:
        folder = next(each for each in self.path.parents if each.exists())
        if os.access(folder, os.W_OK) and (not self.exists() or os.access(self.path, os.W_OK)):
            remedy = "The disk may be full: free some space"
        else:
            remedy = "The store is read-only: make it writable"
        return StoreError(f"Cannot write {self.path} ({cause}). {remedy}, and try again.")


def _migrate(db: sqlite3.Connection) -> None:
    with transaction(db):
        for step in MIGRATIONS[user_version(db) :]:
            step(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def to_line(op: Operation) -> str:
    text = op.to_json()
    return f"{zlib.crc32(text.encode()):08x}{text}"


def from_line(line: object) -> Operation:
    """Raises DatabaseError for a line that fails its checksum: SQLite keeps none of its own."""
    if not isinstance(line, str) or line[:8] != f"{zlib.crc32(line[8:].encode()):08x}":
        raise sqlite3.DatabaseError("an operation fails its checksum")
    return Operation.from_fields(json.loads(line[8:]))
