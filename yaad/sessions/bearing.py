"""Which memories bear on a task, and how much.

A question has one answer, and recall always ranks its best. A task has many sides, and each memory
must earn its place by itself.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from yaad.code.checkout import in_area
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.errors import ProviderError
from yaad.model.frozen import Frozen
from yaad.model.kinds import CLAIM_KINDS
from yaad.recall.corpus import Corpus, read_present
from yaad.recall.search import embeddable
from yaad.recall.starting_points import Place
from yaad.store.search_index import Filter
from yaad.store.vector_index import closest
from yaad.text.tokenizer import content_terms

_CANDIDATES = 200
# What any task might say.
_COMMONPLACE = frozenset(
    content_terms(
        """add allow better bug change code feature file fix get handle help implement improve issue
        let like look make need new now please problem refactor remove rename set support sure
        thing update use want way work"""
    )
)
_TELLING_TERMS = 5  # a longer task is not expected to share more
_WORDS_ALONE = 0.24
_WORDS, _ENOUGH = 0.45, 0.39  # with a cosine
_ON_ITS_CODE, _NEAR_ITS_CODE = 0.3, 0.15
_A_COMMIT = 0.75  # of its score, and as much again for each better one
_A_CAUSE = 0.55
_FOR_A_WARNING = 0.75  # of what other memories need


class Match(Frozen):
    """`words` is the share of the task's vocabulary that it has, weighed by rarity."""

    words: float = 0.0
    bm25: float = 0.0
    cosine: float | None = None

    @property
    def closeness(self) -> float:
        """From 1 on, it bears on the task."""
        if self.cosine is None:
            return self.words / _WORDS_ALONE
        return (self.cosine + _WORDS * self.words) / _ENOUGH

    @property
    def score(self) -> float:
        lexical = (self.words + self.bm25) / 2
        return lexical if self.cosine is None else _WORDS * lexical + self.cosine


def matches(
    projection: Projection, embeddings: Embeddings, task: str
) -> tuple[dict[str, Match], dict[str, Entry]]:
    """By words and by meaning; and those entries, with their surroundings."""
    said = content_terms(task)[: limits.QUERY_TERMS]
    wanted = [term for term in said if term not in _COMMONPLACE]
    only = Filter(projection.workspace, kinds=[*CLAIM_KINDS, "summary"])

    def look(corpus: Corpus) -> tuple[dict[str, Match], dict[str, Entry]]:
        index, cosines = corpus.index, corpus.cosines
        lexical = dict(index.matching(wanted, only, _CANDIDATES))
        near = [] if cosines is None else closest(index, cosines, only, _CANDIDATES // 4)
        cards = {*lexical, *(card for card, _ in near)}
        size, held = index.size(), index.terms_of(card.doc for card in cards)
        rarity = {
            term: math.log(1 + (size + 1) / max(holders, 1))
            for term, holders in index.frequencies(wanted).items()
        }
        whole = sum(sorted(rarity.values())[-_TELLING_TERMS:]) or 1.0
        best = max(lexical.values(), default=0.0) or 1.0
        found = {
            card.id: Match(
                min(1.0, sum(rarity.get(term, 0.0) for term in {*held[card.doc]}) / whole),
                lexical.get(card, 0.0) / best,
                None if cosines is None else float(cosines[card.doc]),
            )
            for card in cards
        }
        return found, corpus.entries(list(found))

    with suppress(ProviderError):
        if (embedder := embeddings.embedder) and (text := embeddable(task, embedder)):
            return read_present(projection, embeddings, embedder.embed([text])[0], look)
    return read_present(projection, embeddings, None, look)


def relevance(
    entries: Mapping[str, Entry],
    matched: Mapping[str, Match],
    places: Sequence[Place],
    is_in_doubt: Callable[[Entry], bool],
) -> dict[str, float]:
    """Of those that bear on the task, as a share of the best. A warning needs less to count."""
    scores = {}
    for id, entry in entries.items():
        match = matched.get(id, Match())
        tie = _tie(entry, [each for each in places if each.is_sure])
        is_near = tie == _ON_ITS_CODE or (tie and (entry.is_local_rule or match.words))
        if match.closeness >= 1 or is_near:
            scores[id] = match.score + tie
        elif tie or _tie(entry, places) == _ON_ITS_CODE or match.closeness >= _FOR_A_WARNING:
            scores |= {id: match.score + _NEAR_ITS_CODE} if is_in_doubt(entry) else {}
    for id, score in list(scores.items()):
        for cause in entries.keys() & entries[id].rests_on:
            scores[cause] = max(scores.get(cause, 0.0), _A_CAUSE * score)
    # A project has many commits on any subject, and they must not bury what someone wrote down.
    commits = sorted(
        (id for id in scores if entries[id].is_from_history), key=lambda id: -scores[id]
    )
    scores |= {id: scores[id] * _A_COMMIT ** (n + 1) for n, id in enumerate(commits)}
    best = max(scores.values(), default=0.0) or 1.0
    return {id: score / best for id, score in scores.items()}


def _tie(entry: Entry, places: Sequence[Place]) -> float:
    """A file may be large, so a memory on one of its other symbols is only near."""
    tie = 0.0
    for each in entry.snapshots:
        for place in (place for place in places if in_area(place.path, each.path)):
            is_its_symbol = each.symbol is None or each.symbol in place.symbols or place.is_named
            is_on_it = each.path == place.path and is_its_symbol and not entry.is_dated
            tie = max(tie, _ON_ITS_CODE if is_on_it else _NEAR_ITS_CODE)
    return tie
