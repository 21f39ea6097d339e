"""The memories and their edges as they stood at a moment, folded from the journals for one call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from yaad.code.checkout import in_area
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import Tie
from yaad.model.entry import Entry
from yaad.model.fold import fold
from yaad.model.relations import Link
from yaad.recall.corpus import Corpus
from yaad.store.search_index import SearchIndex
from yaad.store.vector_index import Matrix, awaiting, put_vectors, vectors_by_text

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

T = TypeVar("T")


def read_past(
    moment: int,
    projection: Projection,
    embeddings: Embeddings,
    vector: Vectors | None,
    work: Callable[[Corpus], T],
) -> T:
    """Raises ProviderError."""
    entries: dict[str, Entry] = {}
    links: list[Link] = []
    for journal in projection.journals:
        with journal.read() as reader:
            state = fold(op for op in reader.since() if op.at <= moment or op.type == "purge")
        entries |= {id: e for id, e in state.entries.items() if e.workspace == projection.workspace}
        links += state.links

    # A successor may name the subject better than the memory of that day did, so it matches too.
    unwritten: dict[str, Entry] = {}
    today = projection.read(lambda view: view.entries(entries))
    while later := {id for e in today.values() for id in e.superseded_by} - {*entries, *unwritten}:
        replaced, today = today, projection.entries(later)
        unwritten |= {id: replace(entry, superseded_by=[id]) for id, entry in today.items()}
        links += (
            Link(id, "supersedes", old.id)
            for old in replaced.values()
            for id in today.keys() & old.superseded_by
        )

    index, cosines = SearchIndex(None), None
    with closing(index.db):
        index.update([*entries.values(), *unwritten.values()], position="")
        if vector is not None and (embedder := embeddings.embedder):
            vectors = projection.read(lambda view: vectors_by_text(view.search, embedder.name))
            texts = awaiting(index, embedder.name)
            if missing := list(set(texts.values()) - vectors.keys()):
                vectors |= zip(missing, embedder.embed(missing), strict=True)
            put_vectors(index, embedder.name, {doc: (t, vectors[t]) for doc, t in texts.items()})
            cosines = Matrix().cosines(index, embedder.name, vector)
        edges = PastEdges(entries, links, index)
        return work(Corpus(index, edges, lambda _: entries, cosines, unwritten))


class PastEdges:
    """What `View` asks Kùzu, which holds only the present."""

    def __init__(self, entries: dict[str, Entry], links: list[Link], index: SearchIndex) -> None:
        self._entries = entries
        self._index = index
        self._links = defaultdict(list)
        for link in links:
            self._links[link.source].append(link)
            self._links[link.target].append(link)

    def links(self, ids: Collection[str]) -> set[Link]:
        return {link for id in ids for link in self._links[id]}

    def succession(self, ids: Collection[str]) -> set[str]:
        reached: set[str] = set()
        while ids := _ends(e for e in self.links(ids) if e.relation == "supersedes") - reached:
            reached |= ids
        return reached

    def surroundings(self, ids: Collection[str], depth: int) -> set[str]:
        return self.surroundings(_ends(self.links(ids)), depth - 1) if depth else set(ids)

    def timeline(self, ids: Collection[str]) -> list[tuple[str, str]]:
        return [
            pair for later in (True, False) for pair in self._index.beside(ids, later=later).items()
        ]

    def mentioning(self, names: Iterable[str]) -> list[tuple[str, str]]:
        asked = set(names)
        return [
            (id, name) for id, e in self._entries.items() for name, _ in e.mentions if name in asked
        ]

    def ties(self, paths: Collection[str]) -> list[Tie]:
        return [
            Tie(id, path, snapshot.symbol or "")
            for path in paths
            for id, entry in self._entries.items()
            for snapshot in entry.snapshots
            if in_area(path, snapshot.path)
        ]


def _ends(links: Iterable[Link]) -> set[str]:
    return {end for link in links for end in (link.source, link.target)}
