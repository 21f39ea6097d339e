"""What was recalled, with what, and in which session. Keeping count never fails a call."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from yaad.model.operations import now
from yaad.model.strength import Use
from yaad.store.forks import no_fork
from yaad.store.journal import Journal
from yaad.store.parameters import IN_ARRAY, array
from yaad.store.sqlite import connect, delete_database, ensure_disposable_schema, transaction

_WAIT_SECONDS = 1.0


class Sitting(NamedTuple):
    started: int
    ended: int | None


class Usage:
    """A file beside `journal`, made only once that exists."""

    def __init__(self, path: Path, journal: Journal, workspace: str) -> None:
        self._workspace = workspace
        self._path = path
        self._journal = journal

    def of(self, ids: Collection[str]) -> dict[str, Use]:
        select = f"SELECT id, count, last FROM uses WHERE id {IN_ARRAY}"
        return {id: Use(*use) for id, *use in self._rows(select, array(ids))}

    def companions(self, id: str, among: Collection[str]) -> dict[str, int]:
        """How often each was recalled together with `id`."""
        select = f"SELECT other, count FROM companions WHERE id = ? AND other {IN_ARRAY}"
        return dict(self._rows(select, id, array(among)))

    def record(self, ids: Sequence[str]) -> None:
        if not ids or not self._journal.exists():
            return
        with self._forgiven(), self._open() as db, transaction(db):
            db.executemany(
                "INSERT INTO uses VALUES (?, 1, ?) "
                "ON CONFLICT (id) DO UPDATE SET count = count + 1, last = excluded.last",
                [(id, now()) for id in ids],
            )
            db.executemany(
                "INSERT INTO companions VALUES (?, ?, 1) "
                "ON CONFLICT (id, other) DO UPDATE SET count = count + 1",
                permutations(ids, 2),
            )

    def sittings(self) -> dict[str, Sitting]:
        select = "SELECT session, started, ended FROM sittings WHERE workspace = ?"
        return {session: Sitting(*times) for session, *times in self._rows(select, self._workspace)}

    def note_session(self, session: str, *, ended: bool, started: int = 0) -> None:
        if self._journal.exists():
            with self._forgiven(), self._open() as db:
                db.execute(
                    "INSERT INTO sittings VALUES (?, ?, ?, ?) "
                    "ON CONFLICT (workspace, session) DO UPDATE SET ended = excluded.ended",
                    (self._workspace, session, started or now(), now() if ended else None),
                )

    def forget_notes(self, before: int) -> None:
        """What the hooks noted of the sessions that ended by then, except which host they were in."""
        ended = "SELECT workspace, session FROM sittings WHERE ended < ?"
        old = f"(workspace, session) IN ({ended}) AND key NOT GLOB 'brief for *'"
        self._rows(f"DELETE FROM shown WHERE {old}", before)

    def hosts_heard(self) -> set[str]:
        """Those whose hooks have ever run in a session."""
        keys = self._rows("SELECT DISTINCT key FROM shown WHERE key GLOB 'brief for *'")
        return {key.removeprefix("brief for ") for (key,) in keys}

    def _rows(self, select: str, *values: object) -> list[Any]:
        if self._path.exists():
            with self._forgiven(), self._open() as db:
                return db.execute(select, values).fetchall()
        return []

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(connect(self._path, timeout=_WAIT_SECONDS)) as db:
            db.execute("PRAGMA synchronous = OFF")
            ensure_disposable_schema(db, "schema/usage.sql")
            yield db

    @contextmanager
    def _forgiven(self) -> Iterator[None]:
        with no_fork():
            try:
                yield
            except sqlite3.OperationalError:  # busy, read-only or full
                pass
            except sqlite3.DatabaseError:
                with suppress(OSError):
                    delete_database(self._path)
