"""A SQLite file in the cache that has its own locking, so that using it never blocks the graph."""

import sqlite3
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from yaad.model.errors import StoreError
from yaad.store.forks import no_fork
from yaad.store.idle import Idle
from yaad.store.lock import busy
from yaad.store.seal import stamp_of
from yaad.store.sqlite import (
    connect,
    delete_database,
    ensure_disposable_schema,
    error_code,
    transaction,
)

T = TypeVar("T")

idle_connection = Idle(sqlite3.Connection.close)


class CacheUnusable(StoreError):
    """The cache's folder cannot be written: it is read-only, or its disk is full."""

    def __init__(self, folder: Path, cause: Exception) -> None:
        super().__init__(
            f"Cannot use the cache in {folder} ({cause}). "
            "Make sure that it is writable and that its disk has room."
        )


class DisposableDatabase:
    """A damaged file, or one `made_by` another version, is deleted and then reads as empty."""

    def __init__(self, path: Path, timeout: float, schema: str, made_by: str) -> None:
        self.path = path
        self.timeout = timeout
        self._schema = schema
        self._made_by = made_by

    def is_sound(self) -> bool:
        return self._rows("PRAGMA quick_check(1)") == [("ok",)]

    def _rows(self, select: str, *values: object) -> list[Any]:
        return self._use(lambda db: db.execute(select, values).fetchall(), "DEFERRED")

    def _use(self, work: Callable[[sqlite3.Connection], T], mode: str = "IMMEDIATE") -> T:
        """Call `work` in a transaction. It may be called again."""
        try:
            with no_fork():
                try:
                    return self._attempt(work, mode)
                except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
                    if error_code(error) == sqlite3.SQLITE_BUSY:
                        raise busy(f"a process that is writing {self.path}", self.timeout) from None
                    delete_database(self.path)
                    return self._attempt(work, mode)
        except (OSError, sqlite3.Error) as error:
            raise CacheUnusable(self.path.parent, error) from error

    def _attempt(self, work: Callable[[sqlite3.Connection], T], mode: str) -> T:
        # Taken first, so that a file which is replaced meanwhile never passes for the open one.
        stamp = self.path, stamp_of(self.path), self.timeout
        if not (db := idle_connection.take(stamp)):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            db = connect(self.path, timeout=self.timeout)
        try:
            ensure_disposable_schema(db, self._schema, self._made_by)
            with transaction(db, mode):
                result = work(db)
        except BaseException:
            db.close()
            raise
        if stamp[1]:
            idle_connection.keep(stamp, db)
        else:
            db.close()
        return result
