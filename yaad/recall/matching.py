"""What a question matches by its words and by its meaning, and whether that is anything."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yaad.model.kinds import HISTORICAL_KINDS
from yaad.recall.question import Question
from yaad.store.search_index import Card, SearchIndex
from yaad.store.vector_index import closest

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

# The shares of relevance, against 1 for BM25.
_MEANING = 1.1
_COVERAGE = 0.3

_ASKED_KIND = 1.5
_SUITED_KIND = {("how", "skill"): 1.4, ("what", "spec"): 1.15, ("what", "decision"): 1.1}
_HISTORY = 0.7  # a conclusion beats what was said on the way to it, and any summary of it
_NAMED_AUTHOR = 1.6
_IN_PERIOD = 1.2  # added to 1

_JUDGED = 10  # the best matches, which decide whether the question is answered at all
_ABOVE_FLOOR = 0.07  # how far a cosine must clear the floor when no word is shared
_COSINE_FOR_COVERAGE = 0.3
_COVERS_ALONE = 0.65
_COVERS_WITHOUT_MODEL = 0.18


@dataclass
class Matches:
    """`lexical`, `semantic` and `relevance` are scores by id.

    `coverage` is the most of the question's vocabulary, weighed by rarity, that one memory has.
    """

    cards: dict[str, Card] = field(default_factory=dict)
    lexical: dict[str, float] = field(default_factory=dict)
    semantic: dict[str, float] = field(default_factory=dict)
    relevance: dict[str, float] = field(default_factory=dict)
    terms: dict[str, frozenset[str]] = field(default_factory=dict)
    coverage: float = 0.0


def match(
    index: SearchIndex,
    question: Question,
    cosines: Vectors | None,
    *,
    by_words: bool,
    floor: float,
    depth: int,
) -> Matches:
    """Empty when the question is about nothing that is stored. `floor` is the least cosine."""
    found = Matches()
    for only in filter(None, (question.only, question.focus)):
        lexical = index.matching(question.terms, only, depth) if by_words else []
        semantic = [] if cosines is None else closest(index, cosines, only, depth)
        found.lexical |= {card.id: score for card, score in lexical}
        found.semantic |= {card.id: cosine for card, cosine in semantic if cosine >= floor}
        found.cards |= {card.id: card for card, _ in lexical}
        found.cards |= {card.id: card for card, cosine in semantic if cosine >= floor}
    if not found.cards:
        return found

    terms = index.terms_of(card.doc for card in found.cards.values())
    found.terms = {id: frozenset(terms[card.doc]) for id, card in found.cards.items()}
    covered = _coverage(index, question, found) if by_words else {}
    likeness = (
        {} if cosines is None else {id: float(cosines[c.doc]) for id, c in found.cards.items()}
    )
    for scores, share in ((found.lexical, 1.0), (likeness, _MEANING), (covered, _COVERAGE)):
        best = max(scores.values(), default=0.0)
        for id, score in scores.items() if best > 0 else ():
            found.relevance[id] = found.relevance.get(id, 0.0) + share * max(score, 0.0) / best
    judged = sorted(found.relevance, key=found.relevance.__getitem__, reverse=True)[:_JUDGED]
    found.coverage = max((covered.get(id, 0.0) for id in judged), default=0.0)
    if by_words and not any(_answers(covered[id], likeness.get(id), floor) for id in judged):
        return Matches()
    return found


def favour(question: Question, card: Card) -> float:
    """The factor for being of the kind, by the author and from the time asked about."""
    factor = 1 + _IN_PERIOD * question.timeliness(card)
    factor *= _HISTORY if card.kind in HISTORICAL_KINDS else 1
    suited = _SUITED_KIND.get((question.intent.name, card.kind), 1)
    factor *= _ASKED_KIND if card.kind in question.intent.kinds else suited
    return factor * (_NAMED_AUTHOR if card.author in question.authors else 1)


def _coverage(index: SearchIndex, question: Question, found: Matches) -> dict[str, float]:
    size = index.size()
    rarity = {
        term: math.log(1 + (size + 1) / (holders + 1))
        for term, holders in index.frequencies(question.subject or question.terms).items()
    }
    whole = sum(rarity.values()) or 1.0
    return {
        id: sum(rarity[term] for term in terms.intersection(rarity)) / whole
        for id, terms in found.terms.items()
    }


def _answers(coverage: float, cosine: float | None, floor: float) -> bool:
    """The less of the vocabulary a memory shares, the more alike in meaning it must be."""
    if cosine is None:
        return coverage >= _COVERS_WITHOUT_MODEL
    needed = floor + _ABOVE_FLOOR - _COSINE_FOR_COVERAGE * coverage
    return coverage >= _COVERS_ALONE or cosine >= needed
