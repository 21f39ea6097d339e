"""The evidence, of several kinds, that a change to one file will need a change to another."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple

from yaad.code.checkout import is_test
from yaad.code.languages import language_of
from yaad.code.targets import Target
from yaad.graph.code_view import CodeView, Usage
from yaad.model.outline import Partner, is_constructor
from yaad.text.descriptions import counted

_WALK_STEPS = 3
_WALK_CARRIES = 0.6
_WALK_WIDTH, _WALK_FINDS = 40, 100
_GUESS = 0.5
_OF_ITS_CLASS = 0.2
_NAME_AFFIXES = re.compile(
    r"^(?:test_|spec_|_+)|[._-](?:test|spec)s?$|(?<=[a-z0-9])(?:Tests?|Tester|Spec)$"
)
_NAMED_BY_FOLDER = ("index", "mod", "init__", "tests", "test")


class Evidence(NamedTuple):
    """`strength` is between 0 and 1."""

    path: str
    signal: str
    strength: float
    reason: str = ""


class _Way(NamedTuple):
    """To a file's neighbour, with the share of a walk that takes it."""

    path: str
    share: float
    reason: str


class Reach:
    def __init__(self, code: CodeView, targets: Sequence[Target]) -> None:
        self._code = code
        self._targets: dict[str, list[Target]] = defaultdict(list)
        for target in targets:
            self._targets[target.path].append(target)
        self._partners = code.partners(self._targets)
        self._ways: dict[str, list[_Way]] = {}
        self.callers = [use for use in code.usages_of(self._targets) if self._is_target(use.used)]
        self._incoming: dict[str, dict[Usage, float]] = defaultdict(dict)
        self._outgoing: dict[str, dict[Usage, float]] = defaultdict(dict)
        for use in self.callers:
            self._incoming[use.used.path][use] = self._directness(use)
        for use in code.usages_by(self._targets):
            if self._is_target(use.user):
                self._outgoing[use.user.path][use] = 1.0
        self._by_subject: dict[str, list[str]] = defaultdict(list)
        self._folders = Counter(map(dirname, code.churn))
        for path in code.churn:
            self._by_subject[_subject(path)].append(path)

    def evidence(self, path: str) -> list[Evidence]:
        """For a change to `path`, one of the targets' files."""
        found = [
            *_co_change(path, self._partners.get(path, [])),
            *self._imports(path),
            *(self._walk(path) if path in self._code.churn else ()),
            *_uses("caller", self._incoming[path]),
            *_uses("callee", self._outgoing[path]),
            *self._names(path),
        ]
        found = [each for each in found if each.path not in self._targets]
        for callee in [each for each in found if each.signal == "callee"]:
            sharing = len(self._code.importers.get(callee.path, ())) or 1
            found.append(Evidence(callee.path, "own callee", math.sqrt(callee.strength / sharing)))
        busiest = max(self._code.churn.values(), default=0.0) or 1.0
        folder = dirname(path)
        for other in {each.path for each in found}:
            found.append(
                Evidence(other, "churn", math.sqrt(self._code.churn.get(other, 0.0) / busiest))
            )
            if dirname(other) == folder:
                size = self._folders[folder] or 1
                found.append(Evidence(other, "same folder", 1 / math.sqrt(size)))
        return found

    def _is_target(self, symbol: Target) -> bool:
        targets = self._targets[symbol.path]
        return any(t.overlaps(symbol.symbol) and (symbol.symbol or not t.symbol) for t in targets)

    def _directness(self, use: Usage) -> float:
        """Who makes a class may never call the one method of it that changed."""
        inner = [
            each.symbol or ""
            for each in self._targets[use.used.path]
            if each.overlaps(use.used.symbol)
        ]
        only_encloses = all(
            name.startswith(f"{use.used.symbol}.") and not is_constructor(name) for name in inner
        )
        return _OF_ITS_CLASS if only_encloses and use.verb in ("calls", "uses") else 1.0

    def _imports(self, path: str) -> Iterator[Evidence]:
        imports, importers = self._code.imports, self._code.importers
        for other in importers.get(path, ()):
            yield Evidence(
                other,
                "importer",
                1 / len(importers[path]) ** 0.25,
                f"{import_verb(other, path)} {path}",
            )
        for other in imports.get(path, ()):
            yield Evidence(
                other, "imported", 1 / len(imports[path]) ** 0.25, _imported_by(path, other)
            )

    def _walk(self, path: str) -> Iterator[Evidence]:
        """A short random walk. A hub passes little to each neighbour."""
        reached: dict[str, float] = defaultdict(float)
        reasons: dict[str, str] = {}
        frontier = {path: 1.0}
        for _ in range(_WALK_STEPS):
            following: dict[str, float] = defaultdict(float)
            for here, partners in self._code.partners(_best(frontier, _WALK_WIDTH)).items():
                if here not in self._ways:
                    self._ways[here] = self._ways_from(here, partners)
                for other, share, reason in self._ways[here]:
                    following[other] += frontier[here] * share * _WALK_CARRIES
                    reasons.setdefault(other, reason)
            for other, share in following.items():
                reached[other] += share
            frontier = following
        reached.pop(path, None)
        most = max(reached.values(), default=0.0) or 1.0
        for other in _best(reached, _WALK_FINDS):
            yield Evidence(other, "walk", math.sqrt(reached[other] / most), reasons[other])

    def _ways_from(self, path: str, partners: list[Partner]) -> list[_Way]:
        """History counts for as much as imports and names together."""
        linked = {other: _imported_by(path, other) for other in self._code.imports.get(path, ())}
        for other in self._code.importers.get(path, ()):
            linked[other] = f"{import_verb(other, path)} {path}"
        named = {each.path: each.reason for each in self._names(path)}
        partners = [each for each in partners if each.path in self._code.churn and each.weight]
        history = sum(each.weight for each in partners)
        ways = [
            _Way(other, 0.5 / len(group), reason)
            for group in (linked, named)
            for other, reason in sorted(group.items())
        ]
        ways += [_Way(p.path, p.weight / history, _changed_with(path, p)) for p in partners]
        whole = sum(way.share for way in ways)
        return [way._replace(share=way.share / whole) for way in ways]

    def _names(self, path: str) -> Iterator[Evidence]:
        namesakes = [other for other in self._by_subject.get(_subject(path), []) if other != path]
        for other in namesakes:
            strength = 1.0 if dirname(other) == dirname(path) else 1 / math.sqrt(len(namesakes))
            if is_test(other) != is_test(path):
                reason = (
                    f"is named as a test of {path}"
                    if is_test(other)
                    else f"is what {path} is named for"
                )
                yield Evidence(other, "test name", strength, reason)
            else:
                yield Evidence(
                    other, "same name", strength / len(namesakes), f"has the name of {path}"
                )


def import_verb(importer: str, imported: str) -> str:
    """In many languages the files of one package use each other with no import."""
    language = language_of(importer)
    shares_package = language and language.shares_names and language.family != "ruby"
    return "uses" if shares_package and dirname(importer) == dirname(imported) else "imports"


def _imported_by(importer: str, imported: str) -> str:
    return f"{'used' if import_verb(importer, imported) == 'uses' else 'imported'} by {importer}"


def _best(shares: dict[str, float], count: int) -> list[str]:
    return sorted(shares, key=lambda path: (-shares[path], path))[:count]


def _changed_with(path: str, partner: Partner) -> str:
    return f"changed with {path} in {counted(partner.commits, 'commit')}"


def _co_change(path: str, partners: list[Partner]) -> Iterator[Evidence]:
    most = max((partner.weight for partner in partners), default=0.0) or 1.0
    oftenest = max((partner.commits for partner in partners), default=1)
    for partner in partners:
        yield Evidence(partner.path, "co-change count", math.sqrt(partner.commits / oftenest))
        reason = _changed_with(path, partner)
        yield Evidence(partner.path, "co-change", math.sqrt(partner.weight / most), reason)


def _uses(signal: str, usages: dict[Usage, float]) -> Iterator[Evidence]:
    """`usages` gives how directly each bears on the change."""
    by_file: dict[str, list[Usage]] = defaultdict(list)
    for use in usages:
        if use.user.path != use.used.path:
            by_file[(use.user if signal == "caller" else use.used).path].append(use)
    directness = {path: max(usages[use] for use in uses) for path, uses in by_file.items()}
    nearest = {
        path: [use for use in uses if usages[use] == directness[path]]
        for path, uses in by_file.items()
    }
    amounts = {
        path: math.log1p(sum(_GUESS if use.guessed else 1 for use in uses))
        for path, uses in nearest.items()
    }
    most = {directness[path]: amounts[path] for path in sorted(amounts, key=amounts.__getitem__)}
    for path, uses in nearest.items():
        sure = [use for use in uses if not use.guessed] or uses
        (verb, used), _ = Counter((use.verb, use.used) for use in sure).most_common(1)[0]
        reason = (
            f"{verb} {used}"
            if signal == "caller"
            else f"defines {used.symbol}, which {sure[0].user.path} uses"
        )
        guess = " (a guess by name)" if sure[0].guessed else ""
        strength = directness[path] * amounts[path] / most[directness[path]]
        yield Evidence(path, signal, strength, reason + guess)


def _subject(path: str) -> str:
    """What a file is named for: `client` for test_client.py, client.spec.ts and client/mod.rs."""
    stem = _NAME_AFFIXES.sub("", basename(path).rpartition(".")[0])
    if stem in _NAMED_BY_FOLDER:
        stem = _NAME_AFFIXES.sub("", basename(dirname(path)))
    return re.sub(r"[\W_]", "", stem).lower().removesuffix("s") or path
