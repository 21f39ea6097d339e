"""What the hooks know of a session from one call to the next: keys, with no text in them."""

import os
import sqlite3
import time
from contextlib import suppress

from yaad.store.parameters import LAST

_WAIT_SECONDS = 1.0


class SessionNotes:
    """In the file of use counts. With no session, or where that is read-only, nothing is noted."""

    def __init__(self, path: str, workspace: str, session: str) -> None:
        self._path = path
        self._whose = (workspace, session)
        self._db: sqlite3.Connection | None = None

    def add(self, *keys: str) -> list[str] | None:
        """Those that are new; None if they could not be noted."""
        insert = "INSERT OR IGNORE INTO shown SELECT ?, ?, ? RETURNING key"
        rows = self._run(insert, *((*self._whose, key) for key in keys))
        return None if rows is None else [key for (key,) in rows]

    def under(self, name: str) -> list[str]:
        """The rest of each key that begins with this word, in order."""
        select = "SELECT key FROM shown WHERE (workspace, session) = (?, ?) AND key BETWEEN ? AND ?"
        rows = self._run(select, (*self._whose, f"{name} ", f"{name} {LAST}"))
        return [key.removeprefix(f"{name} ") for (key,) in rows or ()]

    def discard(self, name: str) -> None:
        delete = "DELETE FROM shown WHERE (workspace, session) = (?, ?) AND key BETWEEN ? AND ?"
        self._run(delete, (*self._whose, f"{name} ", f"{name} {LAST}"))

    def is_anothers(self, key: str) -> bool:
        select = "SELECT session FROM shown WHERE workspace = ? AND session != ? AND key = ?"
        return bool(self._run(select, (*self._whose, key)))

    def open_sitting(self) -> None:
        """The others end."""
        moment = time.time_ns() // 1000
        ending = "UPDATE sittings SET ended = ? WHERE workspace = ? AND ended IS NULL"
        self._run(ending, (moment, self._whose[0]))
        self._run(
            "INSERT INTO sittings VALUES (?, ?, ?, NULL) ON CONFLICT DO UPDATE SET ended = NULL",
            (*self._whose, moment),
        )

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _run(self, statement: str, *rows: tuple[object, ...]) -> list[tuple[str]] | None:
        if not self._whose[1]:
            return None
        try:
            with self._open() as db:
                return [found for row in rows for found in db.execute(statement, row).fetchall()]
        except (sqlite3.OperationalError, OSError):  # busy, read-only or full
            pass
        except sqlite3.DatabaseError:
            self.close()
            with suppress(OSError):
                os.unlink(self._path)
        return None

    def _open(self) -> sqlite3.Connection:
        if self._db is None:
            os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
            self._db = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
            self._db.execute("PRAGMA synchronous = OFF")
            if self._db.execute("PRAGMA user_version").fetchone() == (0,):
                from yaad.store.sqlite import ensure_disposable_schema

                ensure_disposable_schema(self._db, "schema/usage.sql")
        return self._db
