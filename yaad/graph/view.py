"""Reads of the search index and the graph. Each Cypher query costs milliseconds, so these ask few."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from yaad.code.checkout import in_area
from yaad.model.entry import Entry
from yaad.model.lazy import cached_property
from yaad.model.relations import Link
from yaad.store.cache import Turn
from yaad.store.graph_database import Graph, fill
from yaad.store.search_index import Filter
from yaad.store.tables import Row, memory_id, memory_pk, pk

_BOUND = 30  # of the walks in queries/: the most that Kùzu allows


class Tie(NamedTuple):
    """A memory's anchor on a file: on one `symbol`, by way of an `area`, or else on all of it."""

    memory: str
    path: str
    symbol: str = ""
    area: str = ""


class View:
    """Valid only inside the turn that made it."""

    def __init__(
        self, turn: Turn, workspace: str = "", update_graph: Callable[[], None] = lambda: None
    ) -> None:
        self.workspace = workspace
        self.search = turn.search
        self._turn = turn
        self._update_graph = update_graph

    @cached_property
    def graph(self) -> Graph:
        """Opening it costs more than most calls do, so only those that need it pay."""
        self._update_graph()
        return self._turn.graph

    def entries(self, ids: Iterable[str]) -> dict[str, Entry]:
        return _entries(self.search.records(ids))

    def listing(self, statuses: Sequence[str], kinds: Sequence[str]) -> dict[str, Entry]:
        given = {"workspace": self.workspace, "statuses": list(statuses), "kinds": list(kinds)}
        return _entries(self.graph.run("memories_in_workspace", **given))

    def newest(self, only: Filter, limit: int) -> list[Entry]:
        cards = self.search.newest(only, limit)
        entries = self.entries(card.id for card in cards)
        return [entries[card.id] for card in cards]

    def in_session(self, session: str) -> list[Entry]:
        rows = self.graph.run("memories_in_session", session=pk(self.workspace, session))
        return list(_entries(rows).values())

    def recorded_in(self, session: str) -> list[Entry]:
        """As `in_session`, less what a sync brought, and without opening the graph."""
        return list(self.entries(self.search.in_session(self.workspace, session)).values())

    def causes(self, ids: Collection[str]) -> dict[str, int]:
        """What led to these. A superseded cause still explains; a forgotten or guessed one does not."""
        return self._walk("causes", ids)

    def dependants(self, ids: Collection[str]) -> dict[str, int]:
        """The active memories that rest on these."""
        return self._walk("dependants", ids)

    def succession(self, ids: Collection[str]) -> dict[str, int]:
        """All that these replaced or were replaced by."""
        return self._walk("succession", ids)

    def surroundings(self, ids: Collection[str], depth: int) -> dict[str, int]:
        """What any links reach."""
        cypher, keys = fill("surroundings", depth=f"{depth:d}"), list(map(memory_pk, ids))
        return _by_steps(self.graph.execute(cypher, {"pks": keys}) if depth and keys else [])

    def with_surroundings(self, entries: dict[str, Entry]) -> dict[str, Entry]:
        """These, all that they rest on, and their contradictions: enough to show them."""
        known = dict(entries)
        wanted = {id for entry in entries.values() for id in entry.contradicts}
        while (
            wanted := (wanted | {id for e in entries.values() for id in e.rests_on}) - known.keys()
        ):
            entries = self.entries(wanted)
            known |= entries
            wanted = set()
        return known

    def links(self, ids: Collection[str]) -> set[Link]:
        """The links at either end of these memories."""
        rows = self.graph.run("links", pks=list(map(memory_pk, ids))) if ids else []
        return {Link(memory_id(a), name, memory_id(b), *rest) for a, name, b, *rest in rows}

    def timeline(self, ids: Collection[str]) -> list[tuple[str, str]]:
        """Each of these memories, paired with the one before it and the one after."""
        rows = self.graph.run("timeline", pks=list(map(memory_pk, ids))) if ids else []
        return [(memory_id(one), memory_id(other)) for one, other in rows]

    def mentioning(self, names: Iterable[str]) -> list[tuple[str, str]]:
        """Pairs of a memory and the entity that it mentions."""
        by_key = {pk(name): name for name in names}
        rows = self.by_keys("memories_mentioning", by_key.values())
        return [(memory_id(memory), by_key[entity]) for entity, some in rows for memory in some]

    def ties(self, paths: Collection[str]) -> list[Tie]:
        if not paths:
            return []
        by_key = {pk(path): path for path in paths}
        ties = [
            Tie(memory_id(memory), by_key[file], symbol)
            for query in ("memories_on_symbols", "memories_on_files")
            for memory, file, symbol in self.graph.run(query, files=list(by_key))
        ]
        for memory, areas in self.graph.run("memories_on_areas"):
            for area in json.loads(areas):
                inside = (path for path in paths if in_area(path, area))
                ties += [
                    Tie(memory_id(memory), path, area="" if area == path else area)
                    for path in inside
                ]
        return ties

    def places(self) -> set[str]:
        """Every file that has a node, and every folder or glob that a memory is tied to."""
        areas = (
            area for _, each in self.graph.run("memories_on_areas") for area in json.loads(each)
        )
        return {*areas, *(path for (path,) in self.graph.run("file_paths"))}

    def nodes(self, paths: Collection[str]) -> set[tuple[str, str | None]]:
        """Those of the files that have a node, each alone and with each of its symbols."""
        rows = self.by_keys("symbols_of_files", paths)
        return {*rows, *((path, None) for path, _ in rows)}

    def _walk(self, query: str, ids: Collection[str]) -> dict[str, int]:
        """The steps to each memory reached, nearest first. Goes on where the bound cut it short."""
        reached: dict[str, int] = {}
        taken = 0
        while ids:
            found = _by_steps(self.graph.run(query, pks=list(map(memory_pk, ids))))
            new = {id: steps for id, steps in found.items() if id not in reached}
            reached |= {id: taken + steps for id, steps in new.items()}
            ids, taken = [id for id, steps in new.items() if steps == _BOUND], taken + _BOUND
        return reached

    def by_keys(self, query: str, names: Iterable[str]) -> list[Row]:
        keys = [pk(name) for name in names]
        return self.graph.run(query, pks=keys) if keys else []


def _entries(rows: list[Row]) -> dict[str, Entry]:
    return {row[0]: Entry.from_record(*row) for row in rows}


def _by_steps(rows: list[Row]) -> dict[str, int]:
    return {memory_id(key): steps for key, steps in sorted(rows, key=lambda row: row[::-1])}
