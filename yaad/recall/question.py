"""A query, read once for all four paths."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yaad.recall.intent import Intent
from yaad.recall.periods import Period
from yaad.store.search import Card, Filter

if TYPE_CHECKING:
    from yaad.providers.embedder import Vectors

PATHS = ("bm25", "vector", "graph", "recency")


@dataclass
class Question:
    """`places` are the files and symbols that it names; `only` says which memories may answer."""

    text: str
    terms: list[str]
    intent: Intent
    period: Period | None
    only: Filter
    places: list[tuple[str, str | None]] = field(default_factory=list)
    vector: Vectors | None = None


Scored = list[tuple[Card, float]]
