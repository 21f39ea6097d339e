"""Runs the four paths over the cache and fuses them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from yaad.graph.view import View
from yaad.model.relations import Link
from yaad.recall.corpus import Corpus
from yaad.recall.fusion import fuse, ranks_of
from yaad.recall.matching import Matches, favour, match
from yaad.recall.question import Question
from yaad.recall.traversal import Traversal
from yaad.store.search_index import Card, SearchIndex

_CANDIDATES = 100
_WIDER = 16
_PERIOD_EMPHASIS = 10
_EDGES_EMPHASIS = 2
_ALIKE = 0.8  # the share of terms in common
_ALIKE_SHOWN = 3


@dataclass
class Ranking:
    """`relevance` is what the ranks were made from, as a share of the best."""

    scores: dict[str, float] = field(default_factory=dict)
    relevance: dict[str, float] = field(default_factory=dict)
    paths: dict[str, dict[str, int]] = field(default_factory=dict)
    via: dict[str, list[Link]] = field(default_factory=dict)


def rank(
    view: View,
    corpus: Corpus,
    question: Question,
    weights: Mapping[str, float],
    *,
    floor: float,
    limit: int,
) -> Ranking:
    """`weights` holds the paths to run, and `floor` is the least cosine that counts."""
    index = corpus.index(view)
    question = replace(_as_meant(index, question), authors=[])  # this may be called again
    question.find_authors(index.authors())
    if "graph" in weights or question.intent.era != "now":  # the graph leads on to successors
        question.only = replace(question.only, statuses=("active", "superseded"))
    cosines = corpus.cosines(view, question.vector)
    # The graph and recency order what was matched, so alone they need words to start from.
    by_words = "bm25" in weights or not ("vector" in weights or question.places)
    depth = max(_CANDIDATES, 2 * limit)

    def search(depth: int) -> tuple[Matches, set[str]]:
        found = match(index, question, cosines, by_words=by_words, floor=floor, depth=depth)
        return found, _echoes(found, limit)

    matches, echoes = search(depth)
    if len(matches.cards) >= depth and len(matches.cards) - len(echoes) < limit:
        matches, echoes = search(depth * _WIDER)
    if (focus := question.focus) and not question.subject and "recency" in weights:
        # "Our conventions" or "what happened yesterday": no word need match.
        listed = {card.id: card for card in index.newest(focus, depth)}
        if (listed or question.period) and not (question.is_only_a_name and matches.lexical):
            matches = Matches(listed, relevance=dict.fromkeys(listed, 1.0), coverage=1.0)

    cards, via = matches.cards, {}
    relevance = {id: s * favour(question, cards[id]) for id, s in matches.relevance.items()}
    scores = {"bm25": matches.lexical if "bm25" in weights else {}, "vector": matches.semantic}
    if "graph" in weights:
        traversal = Traversal(view, index, question, matches)
        cards, relevance, via = traversal.cards, traversal.scores, traversal.via
        scores["graph"] = relevance
    best = max(relevance.values(), default=0.0) or 1.0
    relevance = {id: score / best for id, score in relevance.items()}
    if "recency" in weights:
        scores["recency"] = _by_time(question, cards, relevance)
    paths = {
        path: _ranks({id: s for id, s in scored.items() if id in cards}, echoes)
        for path, scored in scores.items()
    }
    return Ranking(fuse(paths, _steered(weights, question)), relevance, paths, via)


def _as_meant(index: SearchIndex, question: Question) -> Question:
    """What looks like a time or a kind is none, if one memory has it beside every other word asked."""
    if literal := question.literal:
        cards = index.matching(literal.terms, literal.only, _ALIKE_SHOWN)
        held = index.terms_of(card.doc for card, _ in cards).values()
        if any({*literal.subject} <= {*terms} for terms in held):
            return replace(literal, places=question.places, vector=question.vector)
    return question


def _steered(weights: Mapping[str, float], question: Question) -> dict[str, float]:
    emphasis: dict[str, float] = {"recency": _PERIOD_EMPHASIS} if question.period else {}
    if question.intent.name in ("why", "when"):  # the answer may share nothing with the question
        emphasis["graph"] = _EDGES_EMPHASIS
    return {path: weight * emphasis.get(path, 1) for path, weight in weights.items()}


def _by_time(
    question: Question, cards: dict[str, Card], relevance: dict[str, float]
) -> dict[str, float]:
    """The most relevant of the period named; otherwise the relevant candidates, newest first."""
    if question.period and question.subject:
        return {id: score for id, score in relevance.items() if question.timeliness(cards[id])}
    return {id: cards[id].at for id, score in relevance.items() if score >= 0.5}


def _echoes(matches: Matches, limit: int) -> set[str]:
    """The matches that only say again what several better ones say, numbers aside."""
    groups: dict[frozenset[str], int] = {}
    echoes = set()
    for id in sorted(matches.relevance, key=lambda id: (-matches.relevance[id], id)):
        words = frozenset(term for term in matches.terms[id] if not term[0].isdigit())
        like = next((g for g in groups if len(g & words) >= _ALIKE * len(g | words)), words)
        groups[like] = groups.get(like, 0) + 1
        if groups[like] > _ALIKE_SHOWN:
            echoes.add(id)
        elif len(groups) > min(2 * limit, _CANDIDATES):  # the rest cannot be among the hits
            break
    return echoes


def _ranks(scores: Mapping[str, float], last: set[str]) -> dict[str, int]:
    ranks = ranks_of({id: score for id, score in scores.items() if id not in last})
    behind = ranks_of({id: score for id, score in scores.items() if id in last})
    return ranks | {id: _CANDIDATES + len(ranks) + rank for id, rank in behind.items()}
