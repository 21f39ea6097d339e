"""`recall`: read the question, rank, check the hits against the code, adjust, and cut."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from yaad.code.mentions import Directory, names_in
from yaad.code.workbench import Workbench
from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.arguments import (
    check_kinds,
    check_list,
    check_optional,
    check_tags,
    check_text,
    check_time,
)
from yaad.model.embedder import Embedder
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, ProviderError, one_of
from yaad.model.records import Hit, Recall
from yaad.recall.corpus import Corpus, PastCorpus
from yaad.recall.question import PATHS, Question, read_question
from yaad.recall.ranking import Ranking, rank
from yaad.recall.rerank import adjust
from yaad.store.journals import Journals
from yaad.store.search_index import Filter
from yaad.store.usage import Usage
from yaad.text.descriptions import ago, one_line

_SPARE = 10  # beyond the limit, for the adjustments to promote
_COUNTED_AS_USED = 3
_COMMITS_READ = 50


def recall(
    journals: Journals,
    projection: Projection,
    embeddings: Embeddings,
    assessor: Assessor,
    usage: Usage,
    settings: Settings,
    query: str,
    *,
    limit: int | None = None,
    kinds: Sequence[str] = (),
    tags: Sequence[str] = (),
    topic: str | None = None,
    since: datetime | None = None,
    as_of: datetime | None = None,
    using: Sequence[str] | None = None,
) -> Recall:
    query = check_text("query", query, limits.QUERY_CHARACTERS)
    limit = limits.check_count(
        "The limit", settings.search_default_limit if limit is None else limit, limits.RESULTS
    )
    only = Filter(
        journals.workspace,
        kinds=check_kinds(kinds),
        tags=check_tags(tags),
        since=check_time("since", since),
    )
    topic, moment = check_optional("topic", topic), check_time("as_of", as_of)
    weights = _weights(settings, using)
    question = read_question(query, only, steered=settings.search_intent)
    if not any(journal.exists() for journal in journals):
        return Recall(question.intent.name, [], ["Nothing is remembered yet."])

    bench = assessor.bench
    if "graph" in weights:
        question.places = _places(query, bench)
    corpus = (
        Corpus(projection, embeddings)
        if moment is None
        else PastCorpus(projection, embeddings, moment)
    )
    ranking, entries, notes = _search(
        embeddings.embedder, settings, corpus, question, weights, limit
    )
    memories = list(map(Assessment(entries, assessor.judge).memory, ranking.scores))
    if question.intent.name == "who":
        notes += _committers(question, bench)
    scores = adjust(usage, settings, ranking, memories, topic)
    hits = [
        Hit(
            memory,
            scores[memory.id],
            {path: ranks[memory.id] for path, ranks in ranking.paths.items() if memory.id in ranks},
            ranking.via.get(memory.id, []),
        )
        for memory in sorted(memories, key=lambda memory: -scores[memory.id])[:limit]
    ]
    if moment is None:
        usage.record([hit.memory.id for hit in hits[:_COUNTED_AS_USED]])
    return Recall(question.intent.name, hits, notes)


def _search(
    embedder: Embedder | None,
    settings: Settings,
    corpus: Corpus,
    question: Question,
    weights: dict[str, float],
    limit: int,
) -> tuple[Ranking, dict[str, Entry], list[str]]:
    """The ranking, cut and in order; its entries; and a note if vectors had to be left out."""

    def look(view: View) -> tuple[Ranking, dict[str, Entry]]:
        floor = settings.search_min_similarity
        ranking = rank(view, corpus, question, weights, floor=floor, limit=limit)
        best = sorted(ranking.scores, key=lambda id: -ranking.scores[id])[: limit + _SPARE]
        ranking.scores = {id: ranking.scores[id] for id in best}
        return ranking, corpus.entries(view, best)

    notes = []
    if "vector" in weights and embedder is None:
        notes.append("Vectors are off: embeddings.provider is none.")
    elif "vector" in weights and embedder:
        try:
            question.vector = embedder.embed([question.text])[0]
            return *corpus.read(look, with_vectors=True), notes
        except ProviderError as error:
            question.vector = None
            notes.append(f"Searched without vectors. {error}")
    return *corpus.read(look, with_vectors=False), notes


def _weights(settings: Settings, using: Sequence[str] | None) -> dict[str, float]:
    chosen = PATHS if using is None else check_list("paths", using, limits.TAGS)
    if not chosen:
        raise InvalidInput(f"`using` is empty. Give some of: {', '.join(PATHS)}.")
    paths = [one_of("path", path, PATHS) for path in chosen]
    weights = {path: getattr(settings, f"search_{path}_weight") for path in paths}
    return {path: weight for path, weight in weights.items() if weight}


def _places(query: str, bench: Workbench) -> list[tuple[str, str | None]]:
    if not (names := names_in(query)):
        return []
    directory = Directory(bench.index if bench.index.is_built() else bench.current_index(), [names])
    files = directory.files(names)
    return [*((path, None) for path in files), *directory.symbols(names, files)]


def _committers(question: Question, bench: Workbench) -> list[str]:
    """Who has been changing the files that the question names."""
    notes = []
    for path in list(dict.fromkeys(path for path, _ in question.places))[:3]:
        if bench.git.head and (log := bench.git.log(f"--max-count={_COMMITS_READ}", "--", path)):
            counts = Counter(commit.author for commit in log).most_common(3)
            authors = ", ".join(f"{author} ({count})" for author, count in counts)
            last = (
                f"{log[0].id[:7]} by {log[0].author}, {ago(datetime.fromtimestamp(log[0].at, UTC))}"
            )
            notes.append(one_line(f"Recent commits to {path}: {authors}. The last: {last}.", 400))
    return notes
