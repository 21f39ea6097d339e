"""Weighs the clues to where a task's work lies. From words alone, this is light enough for a hook."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from yaad.store.leads import Leads, PastCommit
from yaad.text.tokenizer import content_terms

# Each clue lies between 0 and 1, so that a sum is like the logarithm of a file's odds.
# docs/benchmarks.md says how the weights were fitted.
WEIGHTS = {
    "contents": 3.3,
    "path": 3.2,
    "symbol": 1.9,
    "defines": 0.9,
    "history": 1.4,
    "churn": 1.3,
    "meaning": 1.3,
    "like history": 1.2,
    "imports": 0.5,
    "memory": 2.0,
    "named": 10.0,
}
# The BM25 score that counts for a half, were it the best: a weak best match is a weak clue.
_HALF = {"contents": 10.0, "path": 3.0, "symbol": 5.0, "history": 5.0}
_DEPTH = 200
_LIKE_COMMITS = 30
_HALF_LIFE = 400  # commits
_BUSIEST = 10
_MOST_CHURN = 50.0
_SIDE_FILE = 0.25  # a test or a document, of what code with the same clues would score
_ASKED_FOR = {"test": {"test", "spec"}, "text": {"doc", "document", "readm", "changelog"}}
_SIDE_FILE_ASKED_FOR = 0.6
_STRONG = 3.7
_CLOSE = 2.5
_SYMBOLS = _REASONS = 3
_TELLING = {
    "contents": 0.1,
    "path": 0.1,
    "symbol": 0.1,
    "meaning": 0.35,
    "memory": 0.1,
    "named": 0.1,
}
_WORDING = {
    "contents": "has the task's words",
    "symbol": "has the task's words",
    "defines": "defines a name in the task",
    "history": "changed by similar commits",
    "like history": "changed by similar commits",
    "churn": "often changed lately",
    "meaning": "close in meaning",
    "imports": "linked by an import to a likely file",
    "memory": "a memory on the task is tied to it",
    "named": "named in the task",
}
_NO_CLUE = "nothing points elsewhere"
_NOISE = r"#\d+|\A\s*(?:feat|fix|chore|refactor|perf)(?=[(:!])"


class Clues:
    """`found` has each clue's strength by path."""

    def __init__(self, leads: Leads, task: str, most_terms: int) -> None:
        self.terms = content_terms(re.sub(_NOISE, " ", task))[:most_terms]
        self.found: dict[str, dict[str, float]] = {}
        self.symbols: dict[str, list[str]] = defaultdict(list)
        self._task = task
        for clue, postings in (("contents", "by_contents"), ("path", "by_path")):
            self.found[clue] = _damped(leads.files(postings, self.terms, _DEPTH), clue)
        self._read_passages(leads)
        commits = leads.commits(self.terms, _LIKE_COMMITS)
        likeness = _damped({commit.id: score for commit, score in commits}, "history")
        self.commits = [(commit, likeness[commit.id]) for commit, _ in commits]
        self.found["history"] = by_commits(self.commits)
        self._sorts: dict[str, str] = {}
        self.admit(leads, leads.busiest(_BUSIEST))

    def admit(self, leads: Leads, others: Iterable[str] = ()) -> None:
        """Make candidates of all the files that have a clue, and of these others."""
        standing = leads.standing({*others, *self._sorts}.union(*self.found.values()))
        self._sorts = {path: sort for path, (sort, _) in standing.items()}
        self.found["churn"] = {
            path: min(1.0, math.log1p(5 * churn) / math.log1p(5 * _MOST_CHURN))
            for path, (_, churn) in standing.items()
        }
        written = {each.rstrip(".") for each in re.findall(r"[\w./-]+", self._task) if "." in each}
        named = self.found["named"] = {}
        for name in written:
            ending = f"/{name.removeprefix('./')}"
            alike = [p for p in standing if f"/{p}".endswith(ending) or ending.endswith(f"/{p}")]
            named |= {path: max(named.get(path, 0), 1 / len(alike)) for path in alike}

    def scores(self) -> dict[str, float]:
        """Best first."""
        scores = {}
        for path, sort in self._sorts.items():
            parts = self.parts(path)
            named, share = parts.pop("named"), 1.0
            if sort != "code":
                is_asked_for = not _ASKED_FOR[sort].isdisjoint(self.terms)
                share = _SIDE_FILE_ASKED_FOR if is_asked_for else _SIDE_FILE
            scores[path] = named + share * sum(parts.values())
        return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0])))

    def parts(self, path: str) -> dict[str, float]:
        return {clue: WEIGHTS[clue] * each.get(path, 0.0) for clue, each in self.found.items()}

    def likeliest(self, most: int) -> list[str]:
        """The best few, if the evidence is strong; else none."""
        scores = list(self.scores().items())[:most]
        if not scores or not self._is_strong(scores[0][0]):
            return []
        return [p for p, score in scores if score > scores[0][1] - _CLOSE and self.is_telling(p)]

    def _is_strong(self, path: str) -> bool:
        parts = self.parts(path)
        if parts["named"] >= WEIGHTS["named"] / 2 or parts["defines"] == WEIGHTS["defines"]:
            return True
        in_words = sum(parts[clue] for clue in ("contents", "path", "symbol", "history"))
        return self._sorts[path] == "code" and in_words >= _STRONG

    def is_telling(self, path: str) -> bool:
        """Whether something about the task points at it."""
        return any(self.found.get(c, {}).get(path, 0.0) >= least for c, least in _TELLING.items())

    def reasons(self, path: str) -> list[str]:
        """The clues that gave it most, in words."""
        parts = self.parts(path)
        ranked = sorted(parts, key=lambda clue: -parts[clue])
        kept = [clue for clue in ranked if parts[clue] >= parts[ranked[0]] / 3 and parts[clue]]
        return [*dict.fromkeys(self._reason(clue, path) for clue in kept)][:_REASONS] or [_NO_CLUE]

    def _reason(self, clue: str, path: str) -> str:
        if clue == "path":
            own = set(content_terms(path))
            words = (
                w for w in re.findall(r"\w+", self._task) if own.intersection(content_terms(w))
            )
            return f"its path has {', '.join([*dict.fromkeys(words)][:3]) or 'a word of the task'}"
        return _WORDING[clue]

    def _read_passages(self, leads: Leads) -> None:
        passages = leads.passages(self.terms, 2 * _DEPTH)
        spelled = set(re.findall(r"\w+", self._task))
        best: dict[str, float] = {}
        homes = defaultdict(set)
        for path, name, score in passages:
            best.setdefault(path, score)
            short = name.rpartition(".")[2]
            if short in spelled and _is_code(short, self._task):
                homes[short].add(path)
                self.symbols[path].insert(0, name)
            elif name and score > best[path] / 2:
                self.symbols[path].append(name)
        for names in self.symbols.values():
            names[:] = [*dict.fromkeys(names)][:_SYMBOLS]
        self.found["symbol"] = _damped(best, "symbol")
        by_rarity = sorted(homes.values(), key=len, reverse=True)
        self.found["defines"] = {path: 1 / len(paths) for paths in by_rarity for path in paths}


def by_commits(commits: Iterable[tuple[PastCommit, float]]) -> dict[str, float]:
    """The files that these changed, given how like the task each is, from 0 to 1."""
    sums: dict[str, float] = defaultdict(float)
    for commit, likeness in commits:
        for path in commit.paths:
            sums[path] += likeness**2 * 0.5 ** (commit.age / _HALF_LIFE) / len(commit.paths) ** 0.5
    most = max(sums.values(), default=0.0) + 0.05
    return {path: math.sqrt(each / most) for path, each in sums.items()}


def _damped(scores: Mapping[str, float], clue: str) -> dict[str, float]:
    whole = max(scores.values(), default=0.0) + _HALF[clue]
    return {key: score / whole for key, score in scores.items()}


def _is_code(word: str, task: str) -> bool:
    """Whether the task means a name by it, and not the English word."""
    is_compound = "_" in word or not (word[1:].islower() or word.isupper())
    return is_compound or any(each in task for each in (f"`{word}", f".{word}", f"{word}("))
