"""The one module that speaks to PostgreSQL."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from yaad.config.resources import resource
from yaad.model import limits
from yaad.model.errors import InvalidInput, SyncError
from yaad.model.operations import Operation, digest, to_microseconds

# Step n takes the schema from version n to n + 1. A released step is never edited.
_MIGRATIONS = ("schema/postgres.sql",)
_MIGRATION_LOCK = 0x7961_6164
_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 10,
    "tcp_user_timeout": 60_000,
    "application_name": "yaad",
}
# A line too long to accept is not worth fetching either.
_ROWS = (
    f"SELECT seq, left(line, {limits.OPERATION_BYTES + 1}) FROM yaad.operations WHERE project = %s"
)


@contextmanager
def connected(url: str, project: str, *, may_create: bool) -> Iterator["Database"]:
    """Raises SyncError, in words that never hold the password."""
    try:
        given: dict[str, Any] = conninfo_to_dict(url)
    except psycopg.Error:
        given = {}
    is_port = all(part.isdigit() for part in str(given.get("port", "")).split(",") if part)
    # An unescaped @ or / in a password shifts its rest into the host, the port or the database.
    if not given or "@" in f"{given.get('host')}{given.get('dbname')}" or not is_port:
        raise InvalidInput(
            "The remote is not a PostgreSQL URL. Write postgresql://user@host/database, "
            "and percent-encode any password."
        )
    where = f"{given.get('host', 'the local server')}/{given.get('dbname', '')}"
    try:
        # A pooler gives each transaction any server connection: nothing may be prepared or set on one.
        with psycopg.connect(
            autocommit=True, prepare_threshold=None, client_encoding="utf8", **_DEFAULTS | given
        ) as db:
            yield Database(db, project, where, may_create=may_create)
    except psycopg.Error as error:
        cause = " ".join(str(error).split()).replace(given.get("password") or "\0", "[redacted]")
        raise SyncError(
            f"Cannot sync with {where} ({cause}). Nothing is lost: check the server, the URL "
            "and the role, and sync again."
        ) from None


class Database:
    """One project's rows. Where the schema is missing and may not be made, it reads as empty."""

    def __init__(
        self, db: psycopg.Connection[Any], project: str, where: str, *, may_create: bool
    ) -> None:
        self._db = db
        self._project = project
        self.description = f"{where}, project {project}"
        if may_create and self._version() < len(_MIGRATIONS):
            self._migrate()
        if self._version() > len(_MIGRATIONS):
            raise SyncError(f"The schema in {where} is from a newer yaad. Upgrade yaad-memory.")
        self._exists = self._version() > 0
        store = self._all("SELECT id::text FROM yaad.store")
        self.identity = digest(store[0][0] if store else "", project)
        self.is_writable = self._all(
            "SELECT has_table_privilege('yaad.operations', 'INSERT') "
            "AND current_setting('transaction_read_only') = 'off'"
        ) == [(True,)]

    def latest_batch(self) -> tuple[int, int]:
        """The last `seq` written, and a number by which to know that writing again."""
        select = "SELECT last, mark FROM yaad.batches WHERE project = %s ORDER BY last DESC LIMIT 1"
        found: list[tuple[int, int]] = self._all(select, self._project)
        return found[0] if found else (0, 0)

    def holds(self, seq: int, mark: int) -> bool:
        select = "SELECT 1 FROM yaad.batches WHERE project = %s AND last = %s AND mark = %s"
        return not seq or bool(self._all(select, self._project, seq, mark))

    def rows_after(self, seq: int, limit: int) -> dict[int, str]:
        return dict(
            self._all(f"{_ROWS} AND seq > %s ORDER BY seq LIMIT %s", self._project, seq, limit)
        )

    def rows(self, seqs: list[int]) -> dict[int, str]:
        return dict(self._all(f"{_ROWS} AND seq = ANY(%s)", self._project, seqs))

    def now(self) -> int:
        return to_microseconds(self._db.execute("SELECT now()").fetchall()[0][0])

    def among(self, memory_ids: set[str]) -> set[str]:
        select = "SELECT memory FROM yaad.operations WHERE project = %s AND memory = ANY(%s)"
        return {id for (id,) in self._all(select, self._project, list(memory_ids))}

    def lacking(self, operations: Sequence[Operation]) -> list[Operation]:
        select = "SELECT id FROM yaad.operations WHERE project = %s AND id = ANY(%s)"
        ids = [op.id for op in operations]
        present = {id for (id,) in self._all(select, self._project, ids)} if ids else set()
        return [op for op in operations if op.id not in present]

    def append(self, operations: Sequence[Operation]) -> list[Operation]:
        """Returns those that were new.

        A sequence hands out numbers before commit, so a reader could pass one that is yet to
        appear. Here writers of a project take turns, and number their rows while they hold the lock.
        """
        if not operations:
            return []
        with self._turn(int(self.identity, 16) >> 1):
            added = self._without_purged(self.lacking(operations))
            if added:
                self._insert(added)
                self._erase([op.memory for op in added if op.type == "purge"])
            for op in (each for each in operations if each.is_redated):  # readers try it again
                update = "UPDATE yaad.operations SET line = %s WHERE project = %s AND id = %s"
                for kept in self._without_purged([op]):
                    self._db.execute(update, (kept.to_json(), self._project, op.id))
        return added

    @contextmanager
    def _turn(self, lock: int) -> Iterator[None]:
        with self._db.transaction():
            self._db.execute(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                # A client that hangs in mid-write must not keep the others out for long.
                "SET LOCAL idle_in_transaction_session_timeout = '60s';"
                "SET LOCAL lock_timeout = '120s'"
            )
            self._db.execute("SELECT pg_advisory_xact_lock(%s)", (lock,))
            yield

    def _without_purged(self, operations: list[Operation]) -> list[Operation]:
        """Someone who has yet to hear of a purge must not bring the text back."""
        select = (
            "SELECT memory FROM yaad.operations "
            "WHERE project = %s AND type = 'purge' AND memory = ANY(%s)"
        )
        ends = list({end for op in operations for end in op.ends})
        purged = {id for (id,) in self._all(select, self._project, ends)}
        kept = (
            op if op.type == "purge" or purged.isdisjoint(op.ends) else op.blanked()
            for op in operations
        )
        return [op for op in kept if op.type != "blank"]

    def _insert(self, operations: list[Operation]) -> None:
        last, _ = self.latest_batch()
        columns = "project, seq, id, type, memory, target, line"
        rows = [(op.id, op.type, op.memory, op.ends[-1], op.to_json()) for op in operations]
        self._db.execute(  # not COPY, which row-level security forbids
            f"INSERT INTO yaad.operations ({columns}) SELECT %s, %s + n, i, t, m, e, l FROM unnest("
            "%b::text[], %b::text[], %b::text[], %b::text[], %b::text[]"
            ") WITH ORDINALITY AS given(i, t, m, e, l, n)",
            (self._project, last, *map(list, zip(*rows, strict=True))),
        )
        insert = "INSERT INTO yaad.batches (project, last) VALUES (%s, %s)"
        self._db.execute(insert, (self._project, last + len(rows)))

    def _erase(self, purged: list[str]) -> None:
        if not purged:
            return
        where = "WHERE project = %s AND (memory = ANY(%s) OR target = ANY(%s)) AND type"
        given = (self._project, purged, purged)
        self._db.execute(
            f"DELETE FROM yaad.operations {where} NOT IN ('purge', 'link', 'unlink')", given
        )
        for seq, line in self._all(
            f"SELECT seq, line FROM yaad.operations {where} <> 'purge'", *given
        ):
            try:
                blank = Operation.from_fields(json.loads(line)).blanked().to_json()
            except (ValueError, LookupError, TypeError, AttributeError):
                blank = ""
            update = "UPDATE yaad.operations SET line = %s WHERE project = %s AND seq = %s"
            self._db.execute(update, (blank, self._project, seq))

    def _version(self) -> int:
        find = "SELECT 1 FROM pg_tables WHERE schemaname = 'yaad' AND tablename = 'store'"
        if not self._db.execute(find).fetchone():
            return 0
        return int(self._db.execute("SELECT version FROM yaad.store").fetchall()[0][0])

    def _migrate(self) -> None:
        with self._turn(_MIGRATION_LOCK):
            for version in range(self._version(), len(_MIGRATIONS)):
                self._db.execute(resource(_MIGRATIONS[version]))
                self._db.execute("UPDATE yaad.store SET version = %s", (version + 1,))

    def _all(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values or None).fetchall() if self._exists else []
