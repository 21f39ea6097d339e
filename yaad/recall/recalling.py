"""`recall`: read the question, rank, check the hits against the code, and cut."""

from collections.abc import Sequence
from datetime import datetime

from yaad.code.mentions import Directory, names_in
from yaad.code.workbench import Workbench
from yaad.model import limits
from yaad.model.checks import check_kinds, check_list, check_tags, check_text, check_time
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, ProviderError, one_of
from yaad.model.records import Hit, Memory, Recall
from yaad.model.words import query_terms
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.recall.corpus import Corpus, PastCorpus
from yaad.recall.intent import classify
from yaad.recall.periods import find_period
from yaad.recall.question import PATHS, Question
from yaad.recall.ranking import Ranking, rank
from yaad.store.search import Filter

_FRESHNESS = {"fresh": 1.0, "suspect": 0.9, "stale": 0.7}


def recall(
    store: Store,
    query: str,
    *,
    limit: int | None,
    kinds: Sequence[str],
    tags: Sequence[str],
    topic: str | None,
    since: datetime | None,
    as_of: datetime | None,
    using: Sequence[str] | None,
) -> Recall:
    query = check_text("query", query, limits.QUERY_CHARACTERS)
    limit = limits.check_count(
        "The limit", store.settings.search_default_limit if limit is None else limit, limits.RESULTS
    )
    only = Filter(
        store.workspace,
        kinds=check_kinds(kinds),
        tags=check_tags(tags),
        since=check_time("since", since),
    )
    weights = _weights(store, using)
    period = find_period(query, datetime.now())
    terms = query_terms(period.rest if period else query)[: limits.QUERY_TERMS]
    question = Question(query, terms, classify(query), period, only)
    if not any(journal.exists() for journal in store.journals):
        return Recall(question.intent.name, [], ["Nothing is remembered yet."])

    notes = _embed(store, question) if "vector" in weights else []
    moment = check_time("as_of", as_of)
    with store.bench() as bench:
        if "graph" in weights:
            question.places = _places(query, bench)
        corpus = Corpus(store) if moment is None else PastCorpus(store, moment)

        def look(view: View) -> tuple[Ranking, dict[str, Entry]]:
            ranking = rank(view, corpus, question, weights, limit)
            best = sorted(ranking.scores, key=lambda id: -ranking.scores[id])[: limit + 10]
            ranking.scores = {id: ranking.scores[id] for id in best}
            return ranking, corpus.entries(view, best)

        ranking, entries = corpus.read(look, with_vectors=question.vector is not None)
        assessment = store.assess(entries, bench)
        hits = [_hit(assessment.memory(id), ranking) for id in ranking.scores]
    return Recall(question.intent.name, sorted(hits, key=lambda hit: -hit.score)[:limit], notes)


def _weights(store: Store, using: Sequence[str] | None) -> dict[str, float]:
    chosen = PATHS if using is None else check_list("paths", using, limits.TAGS)
    if not chosen:
        raise InvalidInput(f"`using` is empty. Give some of: {', '.join(PATHS)}.")
    paths = [one_of("path", path, PATHS) for path in chosen]
    weights = {path: getattr(store.settings, f"search_{path}_weight") for path in paths}
    return {path: weight for path, weight in weights.items() if weight}


def _embed(store: Store, question: Question) -> list[str]:
    if store.embedder is None:
        return ["Vectors are off: embeddings.provider is none."]
    try:
        question.vector = store.embedder.embed([question.text])[0]
    except ProviderError as error:
        return [f"Searched without vectors. {error}"]
    return []


def _places(query: str, bench: Workbench) -> list[tuple[str, str | None]]:
    if not (names := names_in(query)):
        return []
    directory = Directory(
        bench.index if bench.index.revision().number else bench.current_index(), [names]
    )
    files = directory.files(names)
    return [*((path, None) for path in files), *directory.symbols(names, files)]


def _hit(memory: Memory, ranking: Ranking) -> Hit:
    ranks = {
        path: ids.index(memory.id) + 1 for path, ids in ranking.paths.items() if memory.id in ids
    }
    score = ranking.scores[memory.id] * _FRESHNESS[memory.freshness]
    return Hit(memory, score, ranks, ranking.via.get(memory.id, []))
