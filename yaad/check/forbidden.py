"""Code that a change adds, and that a memory says to avoid."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache, partial
from sys import intern
from typing import NamedTuple

from yaad.check.change import Change, ChangedFile
from yaad.code.checkout import in_area
from yaad.code.snippets import Snippet
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness.assessor import Assessor
from yaad.freshness.verdicts import judge
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.lazy import cached_property
from yaad.model.operations import digest
from yaad.model.records import Finding
from yaad.text.descriptions import one_line, short


class _Use(NamedTuple):
    file: ChangedFile
    version: Version
    line: int


def forbidden(
    projection: Projection, after: Assessor, change: Change, unsynced: Mapping[str, Entry]
) -> Iterator[Finding]:
    stored = projection.read(lambda view: view.entries(view.search.forbidding()))
    for entry in {**stored, **unsynced}.values():
        if not entry.binds(projection.workspace):
            continue
        scope, found = _Scope(change.after, entry), dict[tuple[str, int], str]()
        for snippet in map(Snippet, entry.avoid):
            for use in _added(change, scope, snippet):
                found.setdefault((use.version.path, use.line), snippet.code)
        memory = after.show([entry])[0] if found else None
        for (path, line), code in found.items():
            reason = f'{short(entry.id)} "{one_line(entry.text, 400)}"'
            message = f"This adds `{one_line(code, 200)}`, against {reason}."
            yield Finding("forbidden", "error", path, line, message, memory)


def named(bench: Workbench, findings: Iterable[Finding]) -> Iterator[tuple[str, Finding]]:
    """By what each line says, which outlasts its number."""
    seen = Counter[str]()
    for each in findings:
        version = bench.today(each.path)
        line = version.lines[each.line - 1].strip() if version else ""
        seen[name := digest(each.path, each.message, line)] += 1
        yield f"{name}{seen[name]}", each


def existing_uses(bench: Workbench, entry: Entry) -> int:
    """Of what it says to avoid, where it applies."""
    scope, snippets, count = _Scope(bench, entry), list(map(Snippet, entry.avoid)), 0
    for path in filter(scope.reaches, bench.checkout.paths):
        version = Version(path, "today", partial(bench.checkout.read, path))  # and not kept
        count += sum(len(scope.uses(snippet, version, path)) for snippet in snippets)
    return count


class _Scope:
    """Where a memory applies: in the code that it is `about`, or with none given, everywhere.

    What its text merely names does not narrow it: that is as often the thing to use instead.
    """

    def __init__(self, bench: Workbench, entry: Entry) -> None:
        self._bench = bench
        self._given = list(entry.given_anchors().values())

    def reaches(self, path: str) -> bool:
        return not self._given or any(in_area(path, place) for place, _ in self._places)

    def uses(self, snippet: Snippet, version: Version, path: str) -> list[int]:
        """Their lines. `path` is the one that the file has today."""
        if not snippet.may_be_in(version):
            return []
        symbols = {
            symbol
            for place, symbol in (self._places if self._given else [(".", None)])
            if in_area(version.path, place) or place == path
        }
        lines = snippet.lines_in(version, self._bench.syntax) if symbols else []
        if None in symbols or not (lines and (syntax := self._bench.syntax(version))):
            return lines
        spans = [site.lines for symbol in symbols for site in syntax.sites.get(symbol or "", ())]
        return [line for line in lines if any(line in span for span in spans)]

    @cached_property
    def _places(self) -> set[tuple[str, str | None]]:
        """As they were given, and where they are today."""
        today = (judge(self._bench, accepted).anchor for accepted in self._given)
        given = (accepted[-1] for accepted in self._given)
        return {(each.path, each.symbol) for each in today} | {(s.path, s.symbol) for s in given}


def _added(change: Change, scope: _Scope, snippet: Snippet) -> list[_Use]:
    """The uses after it, less those that it only kept, moved, reformatted or edited."""

    def uses(file: ChangedFile, side: Version | None) -> list[_Use]:
        lines = scope.uses(snippet, side, (file.after or side).path) if side else []
        return [_Use(file, side, line) for line in lines if side]

    new = [use for file in change.files for use in uses(file, file.after)]
    old = [use for file in change.files for use in uses(file, file.before)] if new else []
    hunks, squeezed = cache(_hunks), cache(_squeezed)

    def text(use: _Use, above: int = 0, below: int = 0) -> tuple[str, ...]:
        return squeezed(use.version)[use.line - above : use.line + below + 1]

    likenesses: list[Callable[[_Use], Hashable]] = [
        lambda use: (use.file, text(use, above=1, below=1)),
        lambda use: (use.file, text(use, above=1)),
        lambda use: (use.file, text(use)),
        text,
        lambda use: (use.file, hunks(use.file)[use.version is use.file.after][use.line - 1]),
    ]
    for likeness in likenesses:
        if not (old and new):
            break
        waiting = defaultdict(list)
        for use in old:
            waiting[likeness(use)].append(use)
        new = [use for use in new if not ((alike := waiting[likeness(use)]) and alike.pop())]
        old = [use for alike in waiting.values() for use in alike]
    return new


def _squeezed(version: Version) -> tuple[str, ...]:
    """Its lines by number, without spaces. Interned, so that comparing long ones costs nothing."""
    return ("", *(intern("".join(line.split())) for line in version.lines))


def _hunks(file: ChangedFile) -> tuple[list[int], list[int]]:
    """For each line of each side, the number of its stretch in a diff."""
    old, new = ([line.strip() for line in side.lines] if side else [] for side in file)
    stretches = list(enumerate(SequenceMatcher(None, old, new).get_opcodes()))
    return (
        [n for n, (_, start, end, _, _) in stretches for _ in range(start, end)],
        [n for n, (_, _, _, start, end) in stretches for _ in range(start, end)],
    )
