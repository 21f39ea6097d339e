"""Where to start on a task: its files, and the past commits most like it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from yaad.code.workbench import Workbench
from yaad.graph.code_view import CodeView
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.embedder import Embedder
from yaad.model.errors import ProviderError
from yaad.model.records import StartingPoint
from yaad.recall.clues import Clues, by_commits
from yaad.recall.code_vectors import COMMITS_EMBEDDED, description, vectors_of, worth_embedding
from yaad.recall.passages import current_passages
from yaad.recall.past_commits import update_commits
from yaad.store.leads import Leads, PastCommit
from yaad.store.passage_index import PassageIndex
from yaad.text.tokenizer import overlap

_FILES, _LIKELY = 10, 3
_FAR_BEHIND = 4.5
_EMBEDDED_AT_ONCE = 200  # more are left to the background, and the brief does without
_PREPARED = 0.8  # the share of texts that must have vectors, or the few would be favoured
_LIKE_COMMITS = 30
_COMMITS_SHOWN = 2
_ALIKE_IN_WORDS, _ALIKE_IN_MEANING = 0.25, 0.6


class Place(NamedTuple):
    """A file that is likely to be part of the task."""

    path: str
    symbols: list[str]
    is_named: bool
    is_sure: bool


class Start(NamedTuple):
    """Something about the task points at the `telling`; the other `files` have only their churn."""

    files: list[StartingPoint]
    telling: list[StartingPoint]
    places: list[Place]
    commits: list[PastCommit]


def where_to_start(
    projection: Projection,
    bench: Workbench,
    embedder: Embedder | None,
    task: str,
    remembered: Mapping[str, float],
) -> Start:
    """`remembered` has the files that memories on the task are tied to, each from 0 to 1."""
    index = current_passages(bench)
    update_commits(bench.git, index)
    clues = index.read(lambda leads: Clues(leads, task, limits.QUERY_TERMS))
    clues.found["memory"] = dict(remembered)
    cosines: dict[PastCommit, float] = {}
    with suppress(ProviderError):
        if embedder:
            cosines = _add_meaning(clues, embedder, index, bench, task)
    index.read(clues.admit)
    imports = projection.read(lambda view: CodeView(view).imports)
    clues.found["imports"] = _beside(clues.scores(), imports)
    index.read(clues.admit)
    scores = clues.scores()
    best = list(scores)[:_FILES]
    files = [StartingPoint(path, clues.symbols[path], clues.reasons(path)) for path in best]
    telling = [each for each in files if clues.is_telling(each.path)]
    telling = [
        e
        for n, e in enumerate(telling)
        if n < _LIKELY or scores[best[0]] - scores[e.path] < _FAR_BEHIND
    ]
    named = {path for path, share in clues.found["named"].items() if share == 1}
    sure = {*clues.likeliest(1), *named}
    likely = sure.union(each.path for each in telling[:_LIKELY])
    places = [Place(path, clues.symbols[path], path in named, path in sure) for path in likely]
    commits = [
        commit._replace(paths=sorted(commit.paths, key=lambda path: path not in best))
        for commit in _most_like(task, clues, cosines, set(best))
    ]
    return Start(files, telling, places, commits)


def prepare(bench: Workbench, embedder: Embedder | None) -> None:
    """Do what the first search, or the first task's brief, would wait for."""
    index = current_passages(bench)
    update_commits(bench.git, index)
    if embedder and embedder.is_local:
        subjects = (each.subject for each in index.read(_embedded_commits))
        texts = [*map(description, worth_embedding(index)), *subjects]
        with suppress(ProviderError):
            vectors_of(embedder, index, texts, bench.progress)


def _embedded_commits(leads: Leads) -> list[PastCommit]:
    return leads.newest_commits(COMMITS_EMBEDDED)


def _add_meaning(
    clues: Clues, embedder: Embedder, index: PassageIndex, bench: Workbench, task: str
) -> dict[PastCommit, float]:
    """Returns the cosines of the commits most like the task."""
    most_new = _EMBEDDED_AT_ONCE if embedder.is_local else 0
    prepared = partial(vectors_of, embedder, index, progress=bench.progress, most_new=most_new)
    described = [(each.path, description(each)) for each in worth_embedding(index)]
    commits = index.read(_embedded_commits)
    of_symbols, of_commits = (
        vectors if len(vectors := prepared(texts)) >= _PREPARED * len(texts) else {}
        for texts in ({text for _, text in described}, {each.subject for each in commits})
    )
    if not (of_symbols or of_commits):
        return {}
    wanted = embedder.embed([task])[0]
    meaning: dict[str, float] = defaultdict(float)
    for path, text in described:
        if text in of_symbols:
            meaning[path] = max(meaning[path], float(of_symbols[text] @ wanted))
    clues.found["meaning"] = meaning
    cosines = {c: float(of_commits[c.subject] @ wanted) for c in commits if c.subject in of_commits}
    nearest = sorted(cosines, key=lambda commit: -cosines[commit])[:_LIKE_COMMITS]
    clues.found["like history"] = by_commits((c, math.exp(5 * (cosines[c] - 0.6))) for c in nearest)
    return {commit: cosines[commit] for commit in nearest}


def _beside(scores: Mapping[str, float], imports: Mapping[str, list[str]]) -> dict[str, float]:
    """Each file's odds, shared out among those that it imports or that import it."""
    best = max(scores.values(), default=0.0)
    odds = {path: math.exp(score - best) for path, score in scores.items()}
    neighbours = defaultdict(set)
    for importer, paths in imports.items():
        for path in paths:
            neighbours[importer].add(path)
            neighbours[path].add(importer)
    shares: dict[str, float] = defaultdict(float)
    for path, own in odds.items():
        for other in neighbours[path]:
            shares[other] += own / len(neighbours[path])
    whole = sum(odds.values())
    return {path: math.sqrt(share / whole) for path, share in shares.items()}


def _most_like(
    task: str, clues: Clues, cosines: Mapping[PastCommit, float], files: set[str]
) -> list[PastCommit]:
    """Of those that changed a file to start from; none, rather than one that shares a word."""
    likeness = {
        commit: overlap(task, commit.subject) / _ALIKE_IN_WORDS for commit, _ in clues.commits
    }
    for commit, cosine in cosines.items():
        likeness[commit] = max(likeness.get(commit, 0.0), (cosine / _ALIKE_IN_MEANING) ** 2)
    alike = [c for c, each in likeness.items() if each >= 1 and not files.isdisjoint(c.paths)]
    alike.sort(key=lambda commit: (-likeness[commit], commit.age))
    distinct = {commit.subject: commit for commit in reversed(alike)}
    return [commit for commit in alike if distinct[commit.subject] is commit][:_COMMITS_SHOWN]
