"""Runs the four paths over the cache and fuses them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from yaad.model.operations import to_microseconds
from yaad.model.relations import Link
from yaad.projection.view import View
from yaad.recall.corpus import Corpus
from yaad.recall.fusion import fuse
from yaad.recall.question import Question, Scored
from yaad.recall.traversal import traverse
from yaad.store.search import Card, SearchIndex

_CANDIDATES = 50
_COSINE_FLOOR = 0.3  # off-topic queries reach 0.15 to 0.25 at best
_VECTOR_SHARE = 0.6
_CAUSES_EMPHASIS = 8
_PERIOD_EMPHASIS = 30


@dataclass
class Ranking:
    scores: dict[str, float] = field(default_factory=dict)
    paths: dict[str, list[str]] = field(default_factory=dict)
    via: dict[str, list[Link]] = field(default_factory=dict)


def rank(
    view: View,
    corpus: Corpus,
    question: Question,
    weights: Mapping[str, float],
    limit: int,
) -> Ranking:
    """`weights` holds the paths to run."""
    index = corpus.index(view)
    depth = max(_CANDIDATES, 2 * limit)
    lexical = index.matching(question.terms, question.only, depth) if "bm25" in weights else []
    semantic = (
        [hit for hit in corpus.nearest(view, question, depth) if hit[1] >= _COSINE_FLOOR]
        if "vector" in weights
        else []
    )
    cards = {card.id: card for card, _ in lexical + semantic}
    relevance = _relevance(lexical, semantic)
    ranking = Ranking()
    ranking.paths["bm25"] = [card.id for card, _ in lexical]
    ranking.paths["vector"] = [card.id for card, _ in semantic]
    if "graph" in weights:
        spread = traverse(view, index, question, relevance, cards)
        cards, relevance, ranking.via = spread.cards, spread.scores, spread.via
        if spread.via.keys() & relevance.keys():
            ranking.paths["graph"] = sorted(relevance, key=lambda id: (-relevance[id], id))
    if "recency" in weights:
        ranking.paths["recency"] = _by_time(index, question, cards, relevance, depth)
    ranking.paths = {path: ids for path, ids in ranking.paths.items() if ids}
    ranking.scores = fuse(ranking.paths, _steered(weights, question))
    return ranking


def _steered(weights: Mapping[str, float], question: Question) -> dict[str, float]:
    emphasis = {"graph": _CAUSES_EMPHASIS} if question.intent.name == "why" else {}
    if question.period:
        emphasis["recency"] = _PERIOD_EMPHASIS
    return {path: weight * emphasis.get(path, 1) for path, weight in weights.items()}


def _relevance(lexical: Scored, semantic: Scored) -> dict[str, float]:
    scores: dict[str, float] = {}
    for hits, share in ((lexical, 1.0), (semantic, _VECTOR_SHARE)):
        for card, score in hits:
            scores[card.id] = scores.get(card.id, 0.0) + share * score / hits[0][1]
    return scores


def _by_time(
    index: SearchIndex,
    question: Question,
    cards: dict[str, Card],
    relevance: dict[str, float],
    depth: int,
) -> list[str]:
    """The memories of the period named; with none, the relevant candidates, newest first."""
    if question.period:
        start, end = map(to_microseconds, question.period[:2])
        inside = [card for card in cards.values() if start <= card.at < end]
        inside = inside or index.between(start, end, question.only, depth)
        return [card.id for card in sorted(inside, key=lambda card: -relevance.get(card.id, 0))]
    best = max(relevance.values(), default=0)
    relevant = [id for id, score in relevance.items() if score >= best / 2]
    return sorted(relevant, key=lambda id: -cards[id].at)
