"""How well the memories found by words and by meaning match, and whether that is an answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from yaad.recall.corpus import Corpus
from yaad.recall.paths import Found
from yaad.recall.question import Question

# The shares of a match's strength, against 1 for BM25.
_MEANING = 1.1
_COVERAGE = 0.3

_JUDGED = 10  # the best matches, which decide whether the question is answered at all
_ABOVE_FLOOR = 0.07  # how far a cosine must clear the floor when no word is shared
_COSINE_FOR_COVERAGE = 0.3
_COVERS_ALONE = 0.65
_COVERS_WITHOUT_MODEL = 0.18

_ALIKE = 0.8  # the share of terms in common
_ALIKE_SHOWN = 3
_GROUPS = 100  # of alike memories: comparing more would take longer than the search


@dataclass
class Matches:
    """Empty when the question is about nothing that is stored.

    `strength` is each match's share of the best, best first. `coverage` is the most of the
    question's vocabulary, weighed by rarity, that one of the best has. `echoes` only say again
    what several better ones say.
    """

    strength: dict[str, float] = field(default_factory=dict)
    coverage: float = 0.0
    echoes: set[str] = field(default_factory=set)


def weigh(question: Question, found: Mapping[str, Found], corpus: Corpus, limit: int) -> Matches:
    cards = {id: corpus.cards[id] for each in found.values() for id in each.scores}
    held = corpus.index.terms_of(card.doc for card in cards.values())
    terms = {id: frozenset(held[card.doc]) for id, card in cards.items()}
    lexical = found.get("bm25", Found()).scores
    covered = _coverage(question, terms, corpus) if "bm25" in found else {}
    likeness = {}
    if corpus.cosines is not None:
        likeness = {id: float(corpus.cosines[card.doc]) for id, card in cards.items()}

    sums = dict.fromkeys(cards, 0.0)
    for scores, share in ((lexical, 1.0), (likeness, _MEANING), (covered, _COVERAGE)):
        for id, score in shares(scores).items():
            sums[id] += share * max(score, 0.0)
    strength = shares(sums)
    judged = list(strength)[:_JUDGED]
    if covered and not any(_answers(covered[id], likeness.get(id), question) for id in judged):
        return Matches()
    coverage = max((covered.get(id, 0.0) for id in judged), default=0.0)
    echoes = _echoes({id: terms[id] for id in strength}, limit)
    activity = [id for id in strength if question.slights(cards[id])]
    return Matches(strength, coverage, echoes.union(activity[_ALIKE_SHOWN:]))


def shares(scores: Mapping[str, float]) -> dict[str, float]:
    """Each score as a share of the best, best first."""
    ordered = sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))
    best = ordered[0][1] if ordered and ordered[0][1] > 0 else 1.0
    return {id: score / best for id, score in ordered}


def _coverage(
    question: Question, terms: dict[str, frozenset[str]], corpus: Corpus
) -> dict[str, float]:
    size = corpus.index.size()
    rarity = {
        term: math.log(1 + (size + 1) / (holders + 1))
        for term, holders in corpus.index.frequencies(question.subject or question.terms).items()
    }
    whole = sum(rarity.values()) or 1.0
    return {
        id: sum(rarity[term] for term in held.intersection(rarity)) / whole
        for id, held in terms.items()
    }


def _answers(coverage: float, cosine: float | None, question: Question) -> bool:
    """The less of the vocabulary a memory shares, the more alike in meaning it must be."""
    if cosine is None:
        return coverage >= _COVERS_WITHOUT_MODEL
    needed = question.floor + _ABOVE_FLOOR - _COSINE_FOR_COVERAGE * coverage
    return coverage >= _COVERS_ALONE or cosine >= needed


def _echoes(terms: dict[str, frozenset[str]], limit: int) -> set[str]:
    """`terms` come best first. Numbers make no difference."""
    groups: dict[frozenset[str], int] = {}
    echoes = set()
    for id, held in terms.items():
        words = frozenset(term for term in held if not term[0].isdigit())
        like = next((g for g in groups if len(g & words) >= _ALIKE * len(g | words)), words)
        groups[like] = groups.get(like, 0) + 1
        if groups[like] > _ALIKE_SHOWN:
            echoes.add(id)
        elif len(groups) > min(2 * limit, _GROUPS):  # the rest cannot be among the hits
            break
    return echoes
