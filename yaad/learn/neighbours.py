"""Finds the memories that say something like a note, or its opposite."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from yaad.learn.conflicts import contradicts
from yaad.learn.ledger import Ledger
from yaad.learn.notes import Note
from yaad.model import limits
from yaad.model.errors import ProviderError
from yaad.model.kinds import CLAIM_KINDS, HISTORICAL_KINDS
from yaad.model.relations import Link
from yaad.model.words import overlap, query_terms
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.store.search import Filter

if TYPE_CHECKING:
    from yaad.providers.embedder import Vectors

_NEIGHBOURS = 8
_SIMILAR_COSINE = 0.8
_SIMILAR_SHARE_OF_TERMS = 0.6
_MOST_REPORTED = 5


def embed(store: Store, text: str) -> Vectors | None:
    with suppress(ProviderError):  # recall says so, and embeds it once the model is there
        return store.embedder.embed([text])[0] if store.embedder else None
    return None


def neighbours(
    store: Store, view: View, note: Note, vector: Vectors | None
) -> tuple[list[str], list[str]]:
    """The ids of the memories that say something similar, and of those that say the opposite."""
    if note.kind in HISTORICAL_KINDS:
        return [], []
    scopes = ["user"] if note.scope == "user" else ["project", "session"]
    only = Filter(store.workspace, kinds=CLAIM_KINDS, scopes=scopes)
    terms = query_terms(note.text)[: limits.QUERY_TERMS]
    cosines = {card.id: 0.0 for card, _ in view.search.matching(terms, only, _NEIGHBOURS)}
    if store.embedder and vector is not None:
        with suppress(ProviderError):  # a model that has changed under its name
            model = store.embedder.name
            nearest = store.matrix.nearest(view.search, model, vector, only, _NEIGHBOURS)
            cosines |= {card.id: cosine for card, cosine in nearest}
    texts = view.search.texts(cosines)

    def is_similar(id: str) -> bool:
        shared = overlap(note.text, texts[id])
        return cosines[id] >= _SIMILAR_COSINE or shared >= _SIMILAR_SHARE_OF_TERMS

    opposed = [id for id in cosines if contradicts(note.text, texts[id])]
    return list(filter(is_similar, cosines))[:_MOST_REPORTED], opposed[:_MOST_REPORTED]


def link_conflicts(ledger: Ledger, memory_id: str, opposed: list[str]) -> None:
    entries = ledger.state(*opposed).entries
    for id in opposed:
        if id != memory_id and id in entries and entries[id].status == "active":
            ledger.link(Link(memory_id, "contradicts", id))
