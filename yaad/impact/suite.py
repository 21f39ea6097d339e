"""Which tests to run for a change, likeliest to notice it first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from posixpath import basename, dirname, splitext

from yaad.code.checkout import TEST_FOLDER, TEST_NAME, in_area, is_test
from yaad.code.targets import Target
from yaad.graph.code_view import CodeView
from yaad.impact.dependants import NEAR, Route, dependants_of

_SUPPORT = re.compile(
    r"[/_.-](?:fixtures?|helpers?|support|testenv|utils?|setup|mocks?)[./]|\.d\.ts$"
    r"|(?:Helpers?|Utils?|Utilities|Base|Extensions)\.\w+$"
)
_NEVER_RUN = re.compile(
    r"(?:^|/)(?:testdata/|__fixtures__/|(?:test|spec)s?/(?:.*/)?fixtures?/|(?:test|spec)_helper\.rb)"
)
# What a runner asks of a file's name, where lying among the tests is not enough.
_RUN_BY_NAME = {
    ".py": re.compile(r"^test_|^tests?\.|_test\."),
    ".go": re.compile(r"_test\."),
    **dict.fromkeys((".rb", ".php"), re.compile(r"^(?:test|spec)_|(?:_test|_spec|Test|Cest)\.")),
    **dict.fromkeys(
        (".java", ".kt", ".scala", ".cs", ".swift"),
        re.compile(r"Test|Spec|Suite|Should|Facts|IT\."),
    ),
}


def is_runnable_test(path: str) -> bool:
    """A test's name decides, whatever its folder is called, unless that holds samples."""
    rule, folder = _RUN_BY_NAME.get(splitext(path)[1]), TEST_FOLDER.search(path)
    if _NEVER_RUN.search(path) or (rule and not rule.search(basename(path))):
        return False
    if TEST_NAME.search(path):
        return True
    return folder is not None and not _SUPPORT.search(path, folder.end() - 1)


def served_by(code: CodeView, path: str) -> list[str]:
    """The tests for which pytest loads this file with no import."""
    if basename(path) != "conftest.py":
        return []
    below = (each for each in sorted(code.churn) if in_area(each, dirname(path) or "."))
    return [each for each in below if each.endswith(".py") and is_runnable_test(each)]


def running(code: CodeView, routes: Mapping[Target, Route]) -> dict[str, int]:
    """The files whose code leads to the change: the more ways, and the shorter, the higher.

    A far one must reach a changed method's class as well. Otherwise all that calls through an
    interface would count for each implementation, though it can never have been given that one.
    """
    changed = {each for each, route in routes.items() if route.use is None}
    outermost = {Target(each.path, (each.symbol or "").partition(".")[0]) for each in changed}
    able = set()
    if not outermost <= changed:
        able = {path for path, _ in _places(code, dependants_of(code, sorted(outermost)))}
    is_known = any(map(is_runnable_test, able))  # or else a framework makes the instances
    weights = Counter[str]()
    for path, steps in _places(code, routes):
        if steps <= NEAR or path in able or not is_known:
            weights[path] += 4 ** (NEAR - steps)
    return weights


def _places(code: CodeView, routes: Mapping[Target, Route]) -> Iterator[tuple[str, int]]:
    for (path, symbol, _), (steps, _) in routes.items():
        if is_test(path) or steps <= NEAR or (symbol or "").startswith("tests."):
            yield path, steps
        if not symbol:  # what a file does outside any symbol, it does when it is loaded
            loaders: Iterable[str] = (*code.importers.get(path, ()), *served_by(code, path))
            yield from ((each, steps + 1) for each in loaders if is_test(each))
