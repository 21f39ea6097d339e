"""Weighs the evidence on each file into one order."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from heapq import nlargest

from yaad.code.languages import language_of
from yaad.code.targets import Target
from yaad.impact.likeness import likeness
from yaad.impact.reach import Evidence, Reach
from yaad.model.records import ImpactedFile
from yaad.store.code_index import CodeIndex

# One set for every language, from benchmarks/impact_weights.py.
WEIGHTS = {
    "walk": 7.4,
    "same words": 5.7,
    "churn": 4.8,
    "same names": 4.3,
    "co-change": 4.1,
    "co-change count": 3.8,
    "length": 3.8,
    "same folder": 3.5,
    "same path words": 3.4,
    "importer": 2.8,
    "caller": 1.5,
    "test name": 1.4,
    "callee": 1.2,
    "imported": 1.1,
    "own callee": 1.0,
    "same name": 0.2,
}
# When particular symbols change, who uses them says far more than who is near their file.
_WHEN_NARROWED = {"caller": 8.0, "importer": 0.3, "imported": 0.3, "walk": 0.3}
_NOT_SOURCE = 2.0  # only history speaks for it: at best it then ranks about tenth
_BESIDE_SOURCE = 0.1  # a changelog changes with everything, and must not crowd out the code
_SHORTLIST = 60  # the files whose words are compared
_CALLERS_FIRST = 3
_MOST_REASONS = 4


def gather(reach: Reach, targets: Sequence[Target]) -> list[Evidence]:
    paths = {each.path for each in targets}
    whole = {each.path for each in targets if not each.symbol}
    has_source = any(map(language_of, paths))
    evidence = []
    for path in sorted(paths):
        share = _BESIDE_SOURCE if has_source and not language_of(path) else 1.0
        emphasis = {} if path in whole else _WHEN_NARROWED
        for each in reach.evidence(path):
            strength = each.strength * share * emphasis.get(each.signal, 1.0)
            evidence.append(each._replace(strength=strength))
    return evidence


def with_likeness(
    index: CodeIndex, targets: Sequence[Target], evidence: list[Evidence]
) -> list[Evidence]:
    best = list(filter(language_of, scores(evidence)))[:_SHORTLIST]
    sources = [each for each in targets if language_of(each.path)][:_SHORTLIST]
    return [*evidence, *(likeness(index, sources, best) if sources else ())]


def scores(evidence: Iterable[Evidence]) -> dict[str, float]:
    """Best first."""
    found: dict[str, float] = defaultdict(float)
    for each in sorted(evidence):
        found[each.path] += _weight(each)
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def ranked(
    evidence: Sequence[Evidence], leading: Sequence[Collection[str]], ways: Mapping[str, str]
) -> list[ImpactedFile]:
    """The `leading` groups come before the rest. `ways` says how a file depends on the change."""
    reasons: dict[str, list[str]] = defaultdict(list)
    walked: dict[str, str] = {}
    for each in sorted(evidence, key=lambda each: (each.signal != "caller", -_weight(each), each)):
        if each.reason and each.signal == "walk":
            walked.setdefault(each.path, each.reason)
        elif each.reason:
            reasons[each.path].append(each.reason)
    found = scores(evidence)
    _put_callers_first(found, evidence)
    for group in reversed(leading):
        lift = max((score for path, score in found.items() if path not in group), default=0)
        found |= {path: found.get(path, 0) + lift for path in group}
    files = [
        ImpactedFile(
            path,
            round(score, 4),
            list(dict.fromkeys(reasons[path]))[:_MOST_REASONS] or [ways.get(path) or walked[path]],
        )
        for path, score in found.items()
    ]
    return sorted(files, key=lambda file: (-file.score, file.path))


def _put_callers_first(found: dict[str, float], evidence: Sequence[Evidence]) -> None:
    """Files that only history ties to the change come after its best few callers.

    Not after all of them: a file that everything calls would then have no partners to show.
    """
    callers = {each.path for each in evidence if each.signal == "caller"}
    tied = {e.path for e in evidence if e.reason and e.signal not in ("co-change", "walk")}
    bar = min(nlargest(_CALLERS_FIRST, map(found.__getitem__, callers)), default=math.inf)
    for path in found.keys() - tied:
        if found[path] >= bar:
            found[path] = bar - 0.1 / (1 + found[path])


def _weight(evidence: Evidence) -> float:
    share = 1.0 if language_of(evidence.path) else _NOT_SOURCE
    return evidence.strength * WEIGHTS[evidence.signal] * share
