"""`recall`: read the question, rank, check the hits against the code, adjust, and cut."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from yaad.code.mentions import Directory, names_in
from yaad.code.workbench import Workbench
from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.arguments import (
    check_kinds,
    check_list,
    check_optional,
    check_tags,
    check_text,
    check_time,
)
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, ProviderError, one_of
from yaad.model.kinds import ROLES
from yaad.model.records import Recall
from yaad.recall import rerank
from yaad.recall.code_answers import code_answers, describe
from yaad.recall.corpus import Corpus, read_present
from yaad.recall.past import read_past
from yaad.recall.question import Question, read_question
from yaad.recall.ranking import PATHS, rank
from yaad.recall.rerank import Candidate
from yaad.store.search_index import Filter
from yaad.store.usage import Usage
from yaad.text.descriptions import ago, one_line

if TYPE_CHECKING:
    from yaad.model.embedder import Embedder, Vectors

_SPARE = 10  # beyond the limit, for the last factors to promote
_COUNTED_AS_USED = 3
_COMMITS_READ = 50
# This model takes any two texts in another script for alike, whatever they say.
_LATIN_ONLY = "all-minilm"
_OTHER_SCRIPTS = re.compile(r"[^\W\u0000-\u036f\u1e00-\u1eff]+")


@dataclass
class Search:
    projection: Projection
    embeddings: Embeddings
    assessor: Assessor
    usage: Usage
    settings: Settings

    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        kinds: Sequence[str] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        since: datetime | None = None,
        as_of: datetime | None = None,
        using: Sequence[str] | None = None,
        role: str | None = None,
    ) -> Recall:
        settings, bench = self.settings, self.assessor.bench
        query = check_text("query", query, limits.QUERY_CHARACTERS)
        limit = limits.check_count(
            "The limit", settings.search_default_limit if limit is None else limit, limits.RESULTS
        )
        only = Filter(
            self.projection.workspace,
            kinds=check_kinds(kinds),
            tags=check_tags(tags),
            since=check_time("since", since),
            role=None if role is None else one_of("role", role, ROLES),
        )
        topic, moment = check_optional("topic", topic), check_time("as_of", as_of)
        emphasis = _emphasis(settings, using)
        question = read_question(query, only, steered=settings.search_intent)
        if not any(journal.exists() for journal in self.projection.journals):
            in_code = describe(code_answers(self.projection, self.assessor, query, []))
            return Recall(question.intent.name, [], ["Nothing is remembered yet.", *in_code])

        question.floor = settings.search_min_similarity
        question.places = _places(query, bench) if "graph" in emphasis else []
        candidates, entries, notes = self._candidates(question, emphasis, limit, moment)
        assessment = Assessment(entries, self.assessor.judge)
        memories = {each.id: assessment.memory(each.id) for each in candidates}
        hits = rerank.hits(candidates, memories, topic, self.usage, settings)[:limit]
        if question.intent.name == "who":
            notes += _committers(question, bench)
        if not (kinds or tags or role or since or as_of):
            notes += describe(code_answers(self.projection, self.assessor, query, hits))
        if moment is None:
            self.usage.record([hit.memory.id for hit in hits[:_COUNTED_AS_USED]])
        return Recall(question.intent.name, hits, notes)

    def _candidates(
        self, question: Question, emphasis: dict[str, float], limit: int, moment: int | None
    ) -> tuple[list[Candidate], dict[str, Entry], list[str]]:
        """The best, their entries, and a note if vectors had to be left out."""

        def look(corpus: Corpus) -> tuple[list[Candidate], dict[str, Entry]]:
            found = rank(question, corpus, emphasis, limit)
            best = sorted(found, key=lambda each: -each.score)[: limit + _SPARE]
            return best, corpus.entries([each.id for each in best])

        def read(vector: Vectors | None) -> tuple[list[Candidate], dict[str, Entry]]:
            if moment is None:
                return read_present(self.projection, self.embeddings, vector, look)
            return read_past(moment, self.projection, self.embeddings, vector, look)

        if "vector" not in emphasis:
            return *read(None), []
        if not (embedder := self.embeddings.embedder):
            return *read(None), ["Vectors are off: embeddings.provider is none."]
        if not (text := embeddable(question.text, embedder)):
            note = "Searched by words alone: this script needs a multilingual embeddings.model."
            return *read(None), [note]
        if moment is None and "graph" in emphasis:
            self.embeddings.warm_up()
        try:
            return *read(embedder.embed([text])[0]), []
        except ProviderError as error:
            return *read(None), [f"Searched without vectors. {error}"]


def embeddable(text: str, embedder: Embedder) -> str:
    """What the model can read of it, which may be nothing."""
    kept = _OTHER_SCRIPTS.sub(" ", text) if _LATIN_ONLY in embedder.name.casefold() else text
    return kept if kept == text or any(map(str.isalpha, kept)) else ""


def _emphasis(settings: Settings, using: Sequence[str] | None) -> dict[str, float]:
    """The paths to run, each with its setting over that setting's default."""
    chosen = PATHS if using is None else check_list("paths", using, limits.TAGS)
    if not chosen:
        raise InvalidInput(f"`using` is empty. Give some of: {', '.join(PATHS)}.")
    names = {path: f"search_{one_of('path', path, list(PATHS))}_weight" for path in chosen}
    ratios = {path: getattr(settings, n) / getattr(Settings(), n) for path, n in names.items()}
    return {path: ratio for path, ratio in ratios.items() if ratio}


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
