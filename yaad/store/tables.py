"""The graph's tables, read from its schema, and a description of rows for them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from typing import Any

from yaad.config.resources import resource
from yaad.model.frozen import Frozen

Row = tuple[Any, ...]


class Table(Frozen):
    """A node table, or one pair of ends of an edge table, whose rows begin with the two keys."""

    name: str
    columns: tuple[str, ...]
    source: str = ""
    target: str = ""

    @property
    def nodes(self) -> str:
        """The node table that its rows are, or start from."""
        return self.source or self.name


@cache
def tables() -> list[Table]:
    found = []
    declared = re.findall(r"(?m)^CREATE \w+ TABLE (\w+)\((.*)\);", resource("schema/graph.cypher"))
    for name, body in declared:
        parts = [part.split() for part in body.split(",")]
        columns = tuple(part[0] for part in parts if part[0] != "FROM")
        ends = [(part[1], part[3]) for part in parts if part[0] == "FROM"] or [("", "")]
        found += [Table(name, columns, source, target) for source, target in ends]
    return found


@cache
def table(name: str, target: str = "", source: str = "") -> Table:
    return next(
        each
        for each in tables()
        if each.name == name and target in ("", each.target) and source in ("", each.source)
    )


def pk(*name: str) -> int:
    """The key of the node with this name, the same in every build of the graph."""
    data = "\0".join(name).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def memory_pk(memory_id: str) -> int:
    """Reversible, so that a traversal need not scan the column of ids."""
    return int.from_bytes(bytes.fromhex(memory_id), signed=True)


def memory_id(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()


@dataclass
class Patch:
    """All the rows that some memories and files should have; any others of theirs must go.

    A memory or file owns its node and the edges that leave it, and a file owns its symbols too.
    Entities and sessions have no owner: they exist while an edge reaches them.
    """

    memories: set[int] = field(default_factory=set)
    files: set[int] = field(default_factory=set)
    rows: dict[Table, set[Row]] = field(default_factory=lambda: defaultdict(set))

    def add(self, name: str, *row: Any, to: str = "", source: str = "") -> None:
        self.rows[table(name, to, source)].add(row)
