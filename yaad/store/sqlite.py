"""What yaad's SQLite files have in common."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yaad.config.resources import resource


def connect(path: Path | None, *, timeout: float = 5, options: str = "") -> sqlite3.Connection:
    """A connection in autocommit mode, to `path` or to memory. Callers guard it from threads."""
    uri = f"{path.as_uri()}?{options}" if path else ":memory:"
    if not uri.startswith("file:///"):  # SQLite takes a UNC path's server only as part of the path
        uri = uri.replace("file://", "file:////", 1)
    return sqlite3.connect(
        uri, timeout=timeout, uri=True, isolation_level=None, check_same_thread=False
    )


@contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    db.execute(f"BEGIN {mode}")
    with db:  # commits, or rolls back
        yield


def ensure_disposable_schema(db: sqlite3.Connection, schema: str, made_by: str = "") -> None:
    """Create the tables if there are none. Raises DatabaseError if they are another version's."""
    script = resource(schema)
    version = zlib.crc32((script + made_by).encode()) >> 1
    if user_version(db) == 0:
        with transaction(db):
            if user_version(db) == 0:
                run_script(db, f"{script}\nPRAGMA user_version = {version};")
    if user_version(db) != version:
        raise sqlite3.DatabaseError("made by another version of yaad")


def run_script(db: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, this leaves the caller's transaction open."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""


def user_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def error_code(error: Exception) -> int:
    """The primary result code, or 0 for an error raised outside SQLite."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def delete_logs(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def delete_database(path: Path) -> None:
    delete_logs(path)
    path.unlink(missing_ok=True)
