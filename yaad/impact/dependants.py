"""The code that runs or reads some symbols, however indirectly."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from yaad.code.checkout import is_test
from yaad.code.targets import Target
from yaad.graph.code_view import OVERRIDDEN, CodeView, Usage
from yaad.model.outline import is_constructor, parent_name, short_name

NEAR = 3  # steps: what is farther may need a test run, but not a look
_FARTHEST = 10
_SPECIAL = re.compile(r"__\w+__")
# Other special methods run wherever an instance goes; these, mostly where a test asks for them.
_SELDOM_RUN = re.compile(r"__(?:repr|[gs]etstate|reduce|del|eq|ne|hash|[lg][te])__")


class Route(NamedTuple):
    """The shortest way from a dependant to the change: its length, and the `use` that begins it."""

    steps: int
    use: Usage | None


def dependants_of(code: CodeView, symbols: Iterable[Target]) -> dict[Target, Route]:
    """Nearest first, beginning with the symbols themselves."""

    @cache
    def is_dead_end(path: str) -> bool:
        """Most of a large project's symbols are in tests that lead to no other file."""
        return is_test(path) and path not in code.importers and not path.endswith("conftest.py")

    routes: dict[Target, Route] = {}
    pending: dict[int, dict[Target, Usage | None]] = defaultdict(dict, {0: dict.fromkeys(symbols)})
    while pending and (steps := min(pending)) <= _FARTHEST:
        reached = {each: use for each, use in pending.pop(steps).items() if each not in routes}
        routes |= {each: Route(steps, use) for each, use in reached.items()}
        onward = [each for each in reached if steps < NEAR or not is_dead_end(each.path)]
        for length, use in _uses(code, onward):
            if use.user not in routes:
                pending[steps + length].setdefault(use.user, use)
    return routes


def _uses(code: CodeView, symbols: Collection[Target]) -> Iterator[tuple[int, Usage]]:
    """Each with the steps that it counts for."""
    for symbol, found in code.users(symbols).items():
        # A stand-in for a test is not what the product's own calls arrive at.
        uses = [use for use in found if use.verb != OVERRIDDEN or not _stands_in(use)]
        for use in uses:
            yield NEAR + 1 if use.guessed else int(use.verb != OVERRIDDEN), use
        # The language or a library calls some members unseen, for whoever has an instance.
        name = symbol.symbol or ""
        owned = Usage(Target(symbol.path, parent_name(name)), "has", symbol, guessed=False)
        if not owned.user.symbol:
            continue
        if is_constructor(name):
            yield 0, owned
        elif _SELDOM_RUN.fullmatch(short_name(name)):
            yield _FARTHEST - 1, owned
        elif not uses or _SPECIAL.fullmatch(short_name(name)):
            yield 1, owned


def _stands_in(use: Usage) -> bool:
    return is_test(use.used.path) and not is_test(use.user.path)


def is_only_a_way(use: Usage) -> bool:
    """Whether the user merely holds what it uses, as a class does, and is no more at risk for it."""
    return use.user.path == use.used.path and use.user.symbol == parent_name(use.used.symbol or "")


def explain(routes: dict[Target, Route], dependant: Target) -> str:
    """As in `calls a.py::f, which uses b.py::LIMIT`."""
    clauses = []
    while use := routes[dependant].use:
        clauses.append(f"{use.verb} {use.used}")
        dependant = use.used
    return ", which ".join(clauses)
