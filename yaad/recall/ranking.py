"""Runs the four paths and fuses their ranks."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod

from yaad.recall.corpus import Corpus
from yaad.recall.fusion import fuse, ranks_of
from yaad.recall.matches import Matches, shares, weigh
from yaad.recall.paths import Found, bm25, graph, recency, vector
from yaad.recall.question import Question
from yaad.recall.rerank import Candidate, aptness, fit

PATHS = {"bm25": bm25.rank, "vector": vector.rank, "graph": graph.rank, "recency": recency.rank}
_WEIGHTS = {"bm25": 1.0, "vector": 1.0, "graph": 1.2, "recency": 0.05}
_PERIOD = 1.0  # recency's weight when the question names a time
# A cause, predecessor or successor lies at the far end of an edge, and shares few of the words asked.
_FAR_END = 3.0
_CANDIDATES = 100
_WIDER = 16
_POOR_COVERAGE = 0.5
_LITERAL = 3  # matches that are read to see whether a cue is only a word


def rank(
    question: Question, corpus: Corpus, emphasis: Mapping[str, float], limit: int
) -> list[Candidate]:
    """`emphasis` holds the paths to run, each with what its weight is multiplied by."""
    question = _as_meant(question, corpus)
    question.depth = max(_CANDIDATES, 2 * limit)
    if "graph" in emphasis or question.intent.era != "now":  # the graph leads on to successors
        question.only = replace(question.only, statuses=("active", "superseded"))
    # The graph and recency go on from what was matched, so alone they need words to start from.
    matchers = [path for path in ("bm25", "vector") if path in emphasis]
    is_unseeded = not matchers
    if is_unseeded and not question.places:
        matchers = ["bm25"]

    found, matches = _match(question, corpus, matchers, limit)
    telling = matches.strength.keys() - matches.echoes
    count = sum(not question.slights(corpus.cards[id]) for id in telling)
    if len(matches.strength) >= question.depth and count < limit:  # echoes filled the list
        question.depth *= _WIDER
        found, matches = _match(question, corpus, matchers, limit)
    question.is_poorly_covered = matches.coverage < _POOR_COVERAGE

    if "recency" in emphasis and (listed := _listing(question, corpus, found)):
        found, matches = {"recency": listed}, Matches(dict.fromkeys(listed.scores, 1.0))
    else:
        apt = {id: prod(aptness(question, corpus.cards[id]).values()) for id in matches.strength}
        seeds = shares({id: strength * apt[id] for id, strength in matches.strength.items()})
        if "graph" in emphasis:
            found["graph"] = graph.rank(question, seeds, corpus)
            if is_unseeded:
                found["graph"].scores = seeds | found["graph"].scores
        if "recency" in emphasis and seeds:
            found["recency"] = recency.rank(question, seeds, corpus)
    found = {path: each for path, each in found.items() if path in emphasis}
    ranks = {path: ranks_of(each.scores, matches.echoes) for path, each in found.items()}
    fused = fuse(ranks, _weights(question, corpus, emphasis, found.get("graph", Found())))
    candidates = fit(question, corpus, fused, ranks, matches, found.get("graph"))
    return [each for each in candidates if corpus.may_answer(each.id, question)]


def _match(
    question: Question, corpus: Corpus, paths: list[str], limit: int
) -> tuple[dict[str, Found], Matches]:
    found = {path: PATHS[path](question, {}, corpus) for path in paths}
    matches = weigh(question, found, corpus, limit)
    return found if matches.strength else {}, matches


def _listing(question: Question, corpus: Corpus, found: Mapping[str, Found]) -> Found | None:
    """For "our conventions" or "what happened yesterday", no word need match."""
    if question.is_only_a_name and found.get("bm25", Found()).scores:
        return None
    listed = recency.rank(question, {}, corpus)
    return listed if listed.scores or (question.period and not question.subject) else None


def _as_meant(question: Question, corpus: Corpus) -> Question:
    """What looks like a time or a kind is none, if one memory has it beside every other word asked."""
    if literal := question.literal:
        cards = corpus.index.matching(literal.terms, literal.only, _LITERAL)
        held = corpus.index.terms_of(card.doc for card, _ in cards).values()
        if any({*literal.subject} <= {*terms} for terms in held):
            question = replace(literal, places=question.places, floor=question.floor)
    question = replace(question, authors=[])  # a copy, since a read may be tried again
    question.find_authors(corpus.index.authors())
    return question


def _weights(
    question: Question, corpus: Corpus, emphasis: Mapping[str, float], reached: Found
) -> dict[str, float]:
    weights = dict(_WEIGHTS)
    if corpus.cosines is None:
        weights["bm25"] += weights["vector"]
    if question.period:
        weights["recency"] = _PERIOD
    is_causal = any(via[-1].relation == "led_to" for via in reached.via.values() if via)
    if question.intent.era in ("before", "after") or (question.intent.name == "why" and is_causal):
        weights["graph"] *= _FAR_END
    return {path: weight * emphasis.get(path, 1) for path, weight in weights.items()}
