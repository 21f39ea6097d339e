"""What recall searches: the memories as they stand, or as they stood."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.fold import fold
from yaad.store.search_index import SearchIndex
from yaad.store.vector_index import Matrix, awaiting, put_vectors, vectors_by_text

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

T = TypeVar("T")


class Corpus:
    def __init__(self, projection: Projection, embeddings: Embeddings) -> None:
        self._store = projection
        self._embeddings = embeddings
        self._matrix = embeddings.matrix

    def read(self, work: Callable[[View], T], *, with_vectors: bool) -> T:
        """Call `work` under the lock, once every memory has its vector. Raises ProviderError."""
        if with_vectors and (embedder := self._embeddings.embedder):
            # Nearly always they all do, so try in the same turn that asks.
            if done := self._store.read(
                lambda view: [] if awaiting(view.search, embedder.name, 1) else [work(view)]
            ):
                return done[0]
            self._embeddings.backfill()
        return self._store.read(work)

    def index(self, view: View) -> SearchIndex:
        return view.search

    def entries(self, view: View, ids: Iterable[str]) -> dict[str, Entry]:
        """These, and enough of their surroundings to show them."""
        return view.with_surroundings(view.entries(ids))

    def cosines(self, view: View, vector: Vectors | None) -> Vectors | None:
        if vector is None or self._embeddings.embedder is None:
            return None
        return self._matrix.cosines(self.index(view), self._embeddings.embedder.name, vector)


class PastCorpus(Corpus):
    """The journals folded up to `moment`, in an index that lives for one call."""

    def __init__(self, projection: Projection, embeddings: Embeddings, moment: int) -> None:
        super().__init__(projection, embeddings)
        self._matrix = Matrix()
        self._entries: dict[str, Entry] = {}
        for journal in projection.journals:
            with journal.read() as reader:
                state = fold(op for op in reader.since() if op.at <= moment or op.type == "purge")
            self._entries |= {
                id: e for id, e in state.entries.items() if e.workspace == projection.workspace
            }
        self._index = SearchIndex(None)
        weakref.finalize(self, self._index.db.close)
        self._index.update(self._entries.values(), position="")

    def read(self, work: Callable[[View], T], *, with_vectors: bool) -> T:
        if with_vectors and (embedder := self._embeddings.embedder):
            vectors = self._store.read(lambda view: vectors_by_text(view.search, embedder.name))
            texts = awaiting(self._index, embedder.name)
            if missing := list(set(texts.values()) - vectors.keys()):
                vectors |= zip(missing, embedder.embed(missing), strict=True)
            made = {doc: (text, vectors[text]) for doc, text in texts.items()}
            put_vectors(self._index, embedder.name, made)
        return self._store.read(work)

    def index(self, view: View) -> SearchIndex:
        return self._index

    def entries(self, view: View, ids: Iterable[str]) -> dict[str, Entry]:
        return self._entries
