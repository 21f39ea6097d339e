"""Reading and appending operations, inside one transaction of a journal."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from yaad.model.operations import Operation, horizon, memory_handle, now, random_id
from yaad.store.parameters import IN_ARRAY, LAST, array


class Position(NamedTuple):
    """The last operation seen. Its id tells this journal from one that replaced it."""

    seq: int = 0
    id: str = ""


class Reader:
    """One consistent view of a journal. Each read runs inside `guard`, which explains its errors."""

    def __init__(
        self,
        db: sqlite3.Connection,
        guard: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._db = db
        self._guard = guard

    def position(self) -> Position:
        last = self._rows("SELECT seq, id FROM operations ORDER BY seq DESC LIMIT 1")
        return Position(*last[0]) if last else Position()

    def origin(self) -> str:
        return str(self._rows("SELECT origin FROM identity")[0][0])

    def holds(self, position: Position) -> bool:
        return not position.seq or bool(
            self._rows("SELECT 1 FROM operations WHERE seq = ? AND id = ?", *position)
        )

    def since(self, seq: int = 0) -> list[Operation]:
        return self._operations("seq > ? ORDER BY seq", seq)

    def batch(
        self, seq: int, limit: int, *, other_than: str | None = None
    ) -> tuple[list[Operation], int]:
        """Some of the operations after `seq`, less one channel's; and the `seq` of the last."""
        rows = self._rows(
            "SELECT seq, line, channel FROM operations "
            "WHERE seq > ? AND channel IS NOT ? ORDER BY seq LIMIT ?",
            *(seq, other_than, limit),
        )
        with self._guard():
            return [from_line(*row[1:]) for row in rows], rows[-1][0] if rows else seq

    def ahead(self) -> list[Operation]:
        """Those dated in the future, in order."""
        return self._operations("clock > ? ORDER BY clock, id", horizon())

    def named(self, ids: Iterable[str]) -> list[Operation]:
        return self._operations(f"id {IN_ARRAY}", array(ids))

    def ids(self) -> set[str]:
        return {id for (id,) in self._rows("SELECT id FROM operations")}

    def cursors(self, start: str) -> dict[str, int]:
        """Those whose names begin with `start`, by the rest of the name."""
        select = "SELECT name, reached FROM cursors WHERE name >= ? AND name < ?"
        return {name[len(start) :]: n for name, n in self._rows(select, start, start + LAST)}

    def cursor(self, name: str) -> int:
        rows = self._rows("SELECT reached FROM cursors WHERE name = ?", name)
        return int(rows[0][0]) if rows else 0

    def lowest_cursors(self, prefix: str, limit: int) -> list[tuple[str, int]]:
        select = (
            "SELECT name, reached FROM cursors WHERE name BETWEEN ? AND ? ORDER BY 2, 1 LIMIT ?"
        )
        return self._rows(select, prefix, prefix + LAST, limit)

    def under(self, handles: Iterable[str]) -> list[Operation]:
        return self._operations(
            f"seq IN (SELECT seq FROM handles WHERE handle {IN_ARRAY})", array(handles)
        )

    def about(self, memory_ids: Iterable[str]) -> list[Operation]:
        """The operations on these memories, and on the links at either end of them."""
        return self.under(map(memory_handle, memory_ids))

    def later_about(self, memory_id: str, seq: int) -> list[Operation]:
        handled = "SELECT seq FROM handles WHERE handle = ? AND seq > ?"
        return self._operations(f"seq IN ({handled})", memory_handle(memory_id), seq)

    def crowded(self, handles: Iterable[str], most: int) -> set[str]:
        """Those with more than `most` operations. Counting them all would slow with each one."""
        beyond = "SELECT 1 FROM handles WHERE handle = value LIMIT 1 OFFSET ?"
        select = f"SELECT value FROM json_each(?) WHERE ({beyond})"
        return {handle for (handle,) in self._rows(select, array(handles), most)}

    def first_under(self, handle: str) -> int:
        """The `seq` of the first operation, or 0."""
        return self._rows("SELECT min(seq) FROM handles WHERE handle = ?", handle)[0][0] or 0

    def among(self, handle: str, memory_ids: Iterable[str]) -> set[str]:
        """Those of these memories that have an operation under a handle."""
        by_handle = {memory_handle(id): id for id in memory_ids}
        select = (
            "SELECT own.handle FROM handles own CROSS JOIN handles other USING (seq) "
            f"WHERE own.handle {IN_ARRAY} AND other.handle = ?"
        )
        return {by_handle[each] for (each,) in self._rows(select, array(by_handle), handle)}

    def containing(self, text: str) -> list[Operation]:
        """The operations whose JSON holds `text`. It scans them all."""
        return self._operations("instr(line, ?)", text)

    def ids_starting(self, prefix: str) -> list[str]:
        """It leaps from each id to the next, where DISTINCT would read their whole histories."""
        handle = memory_handle(prefix)
        rows = self._rows(
            "WITH RECURSIVE found (handle) AS ("
            "SELECT min(handle) FROM handles WHERE handle >= ? UNION ALL "
            "SELECT (SELECT min(handle) FROM handles WHERE handle > found.handle) "
            "FROM found WHERE handle < ?) SELECT handle FROM found WHERE handle < ?",
            *(handle, handle + LAST, handle + LAST),
        )
        return [prefix + found[len(handle) :] for (found,) in rows]

    def _operations(self, where: str, *values: object) -> list[Operation]:
        with self._guard():
            rows = self._db.execute(f"SELECT line, channel FROM operations WHERE {where}", values)
            return [from_line(*row) for row in rows]

    def _rows(self, select: str, *values: object) -> list[Any]:
        with self._guard():
            return self._db.execute(select, values).fetchall()


class Writer(Reader):
    """A transaction: what it reads stays true until what it adds is on disk."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self._origin = db.execute("SELECT origin FROM identity").fetchone()[0]
        self._horizon = horizon()
        latest = "SELECT max(clock) FROM operations WHERE clock <= ?"
        self._clock = db.execute(latest, (self._horizon,)).fetchone()[0] or 0
        ahead = db.execute("SELECT 1 FROM operations WHERE clock > ? LIMIT 1", (self._horizon,))
        self._has_ahead = ahead.fetchone() is not None

    def add(self, type: str, body: Mapping[str, Any], author: str | None) -> Operation:
        op = Operation(random_id(), max(now(), self._clock + 1), author, self._origin, type, body)
        if self._has_ahead:  # an edit must still come after what it edits
            earlier = (each.clock + 1 for each in self.about([op.memory]) if each.ends == op.ends)
            op = replace(op, clock=max([op.clock, *earlier]))
        self._insert(op)
        return op

    def redate(self) -> int:
        """Date those in the future now, in their order, and as new arrivals. Returns how many."""
        ahead = self.ahead()
        for op in ahead:
            seq = self.position().seq + 1  # never its own again, or a cache would miss the change
            (old,) = self._db.execute(
                "SELECT seq FROM operations WHERE id = ?", (op.id,)
            ).fetchone()
            self._clock = max(now(), self._clock + 1)
            new = replace(op, clock=self._clock, unknown={**op.unknown, "misdated": op.clock})
            self._db.execute(
                "UPDATE operations SET seq = ?, clock = ?, line = ? WHERE seq = ?",
                (seq, new.clock, to_line(new), old),
            )
            self._db.executemany(
                "UPDATE handles SET seq = ? WHERE handle = ? AND seq = ?",
                [(seq, handle, old) for handle in op.handles()],
            )
        return len(ahead)

    def set_cursor(self, name: str, reached: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (name, reached))

    def drop_cursor(self, name: str) -> bool:
        return self._db.execute("DELETE FROM cursors WHERE name = ?", (name,)).rowcount > 0

    def replace_cursors(self, start: str, cursors: Mapping[str, int]) -> None:
        self._db.execute("DELETE FROM cursors WHERE name >= ? AND name < ?", (start, start + LAST))
        for name, reached in cursors.items():
            self.set_cursor(start + name, reached)

    def merge(self, operations: Sequence[Operation]) -> list[Operation]:
        """Store operations made elsewhere, and return the new ones. Tombstones win on both sides."""
        ends = {end for op in operations for end in op.ends}
        purged = {op.memory for op in [*operations, *self.about(ends)] if op.type == "purge"}
        added = []
        for op in operations:
            is_blanked = op.type != "purge" and not purged.isdisjoint(op.ends)
            if self._insert(op.blanked() if is_blanked else op):
                added.append(op)
        self.blank({op.memory for op in added if op.type == "purge"})
        return added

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

    def _insert(self, op: Operation) -> bool:
        added = self._db.execute(
            "INSERT INTO operations (id, clock, line, channel) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO NOTHING",
            (op.id, op.clock, to_line(op), op.channel),
        )
        if added.rowcount:
            if op.clock <= max(self._horizon, self._clock + 1):
                self._clock = max(self._clock, op.clock)
            handles = [(handle, added.lastrowid) for handle in op.handles()]
            self._db.executemany("INSERT INTO handles VALUES (?, ?)", handles)
        return bool(added.rowcount)


def to_line(op: Operation) -> str:
    text = op.to_json()
    return f"{zlib.crc32(text.encode()):08x}{text}"


def from_line(line: object, channel: str = "") -> Operation:
    """Raises DatabaseError for a line that fails its checksum: SQLite keeps none of its own."""
    if not isinstance(line, str) or line[:8] != f"{zlib.crc32(line[8:].encode()):08x}":
        raise sqlite3.DatabaseError("an operation fails its checksum")
    return Operation.from_fields(json.loads(line[8:]), channel)
