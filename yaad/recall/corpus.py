"""What the paths search."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import Tie, View
from yaad.model.entry import Entry
from yaad.model.relations import Link
from yaad.recall.question import Question
from yaad.store.search_index import Card, Filter, SearchIndex
from yaad.store.vector_index import awaiting

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

T = TypeVar("T")


class Edges(Protocol):
    """The graph as it stands, which is a `View`, or as it stood."""

    def links(self, ids: Collection[str]) -> set[Link]: ...
    def succession(self, ids: Collection[str]) -> Iterable[str]: ...
    def surroundings(self, ids: Collection[str], depth: int) -> Iterable[str]: ...
    def timeline(self, ids: Collection[str]) -> list[tuple[str, str]]: ...
    def mentioning(self, names: Iterable[str]) -> list[tuple[str, str]]: ...
    def ties(self, paths: Collection[str]) -> list[Tie]: ...


@dataclass
class Corpus:
    """Lasts for one question.

    `entries` gives memories with enough of their surroundings to show them, and `cosines` each
    doc's likeness to the question. In the past, `unwritten` are the successors still to come.
    `cards` holds every memory that a path has met and the question's filter admits.
    """

    index: SearchIndex
    edges: Edges
    entries: Callable[[Iterable[str]], dict[str, Entry]]
    cosines: Vectors | None
    unwritten: Collection[str] = ()
    cards: dict[str, Card] = field(default_factory=dict)

    def note(self, scored: Iterable[tuple[Card, float]]) -> dict[str, float]:
        scores = {}
        for card, score in scored:
            self.cards[card.id], scores[card.id] = card, score
        return scores

    def look_up(self, ids: Iterable[str], only: Filter) -> None:
        if unknown := set(ids) - self.cards.keys():
            self.cards |= self.index.cards(unknown, only)

    def may_answer(self, id: str, question: Question) -> bool:
        """The others that were met only lead on to their successors."""
        if id not in self.cards or id in self.unwritten:
            return False
        return self.cards[id].status == "active" or question.intent.era != "now"


def read_present(
    projection: Projection,
    embeddings: Embeddings,
    vector: Vectors | None,
    work: Callable[[Corpus], T],
) -> T:
    """Call `work` under the lock, once every memory has its vector. Raises ProviderError."""
    model = embeddings.embedder.name if embeddings.embedder and vector is not None else None

    def look(view: View) -> T:
        cosines = None
        if model and vector is not None:
            cosines = embeddings.matrix.cosines(view.search, model, vector)
        return work(
            Corpus(
                view.search, view, lambda ids: view.with_surroundings(view.entries(ids)), cosines
            )
        )

    if model:
        # Nearly always they all do, so try in the same turn that asks.
        if done := projection.read(lambda v: [] if awaiting(v.search, model, 1) else [look(v)]):
            return done[0]
        embeddings.backfill()
    return projection.read(look)
