"""The append-only record of every accepted operation."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from yaad.config.resources import resource
from yaad.model.errors import StoreError
from yaad.model.operations import Operation
from yaad.store.forks import no_fork
from yaad.store.histories import forgetting_if_undone
from yaad.store.lock import busy, turn_lock
from yaad.store.sqlite import (
    connect,
    delete_database,
    delete_logs,
    error_code,
    run_script,
    transaction,
    user_version,
)
from yaad.store.transactions import Reader, Writer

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


class Journal:
    """A SQLite file, opened for each use. One that does not exist reads as empty."""

    def __init__(self, path: Path, timeout: float) -> None:
        self.path = path
        self.timeout = timeout
        self.vaults = path.with_suffix(".vaults")  # a registry of the folders that mirror it
        self.writes = 0  # through this object

    def exists(self) -> bool:
        return self.path.exists()

    def origin(self) -> str:
        """What marks the operations that were written here."""
        with self.read() as reader:
            return reader.origin()

    @contextmanager
    def read(self) -> Iterator[Reader]:
        # The caller may use other SQLite files meanwhile, whose errors are not this one's.
        with no_fork():
            with self._explained():
                db = self._open(writing=False)
            with closing(db):
                db.execute("BEGIN")
                yield Reader(db, self._explained)

    @contextmanager
    def write(self) -> Iterator[Writer]:
        """Everything added in the block is on disk when it ends, or nothing is."""
        with self.locked():
            if not self.exists():
                self.replace([])
            with forgetting_if_undone(), self.connection(writing=True) as db, transaction(db):
                yield Writer(db)
            self.writes += 1

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Writers queue here, since SQLite's own lock is unfair and cannot name its holder."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with no_fork(), turn_lock(self.path.with_suffix(".lock"), self.timeout):
                yield
        except OSError as error:
            raise self._unwritable(error) from error

    def alone(self, job: str) -> AbstractContextManager[None]:
        """For a long job that only one process should be at. Writers do not wait for it."""
        return turn_lock(self.path.with_name(f"journal-{job}.lock"), self.timeout)

    @contextmanager
    def connection(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._explained(), no_fork(), closing(self._open(writing)) as db:
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        except UnicodeDecodeError as error:  # SQLite quoted the damage in its message
            raise JournalDamaged(self.path, "it holds bytes that are not text") from error

    def replace(self, operations: Sequence[Operation]) -> None:
        """While `locked`: put a new file in place, whole. So an empty file can only be damage."""
        draft = self.path.with_suffix(".new")
        try:
            delete_database(draft)
            with closing(connect(draft)) as db:
                _migrate(db)
                with transaction(db):
                    Writer(db).merge(operations)
                db.execute("PRAGMA journal_mode = WAL")
            delete_logs(self.path)  # another file's log would corrupt this one
            draft.replace(self.path)
        except sqlite3.Error as error:
            raise self._unwritable(error) from error
        finally:
            delete_database(draft)

    def scrub(self) -> bool:
        """Rewrite the file and empty its log, so that blanked text is in neither."""
        with self.locked(), self.connection(writing=True) as db:
            db.execute("VACUUM")
            blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not blocked

    def _open(self, writing: bool) -> sqlite3.Connection:
        if not self.exists():
            db = connect(None)
            _migrate(db)
            return db
        if self.path.stat().st_size == 0:  # SQLite would take it for a new database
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
            db.execute("PRAGMA secure_delete = ON")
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
        is_open = os.access(folder, os.W_OK) and (
            not self.exists() or os.access(self.path, os.W_OK)
        )
        # Some sandboxes refuse only the write.
        if is_open and not isinstance(cause, PermissionError):
            remedy = "The disk may be full: free some space, and try again"
        else:
            remedy = (
                "The store is read-only: make it writable, and try again. In an agent's sandbox, "
                "call the yaad MCP tool `remember` or `update` instead"
            )
        return StoreError(f"Cannot write {self.path} ({cause}). {remedy}.")


def _migrate(db: sqlite3.Connection) -> None:
    with transaction(db):
        for step in MIGRATIONS[user_version(db) :]:
            step(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
