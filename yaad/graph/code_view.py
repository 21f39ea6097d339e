"""Reads of the code's half of the graph."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from yaad.code.targets import Target
from yaad.graph.view import View
from yaad.model.lazy import cached_property
from yaad.model.outline import Partner
from yaad.store.tables import Row, pk


class Usage(NamedTuple):
    """`user` calls, or inherits from, `used`."""

    user: Target
    verb: str
    used: Target
    guessed: bool


class CodeView:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def churn(self) -> dict[str, float]:
        """Of every file in a language that is parsed."""
        return {path: churn for _, path, churn in self._source_files}

    @cached_property
    def imports(self) -> dict[str, list[str]]:
        paths = {key: path for key, path, _ in self._source_files}
        imports = defaultdict(list)
        for importer, imported in self._view.graph.run("imports"):
            if imported in paths:
                imports[paths[importer]].append(paths[imported])
        return imports

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        importers = defaultdict(list)
        for importer, paths in sorted(self.imports.items()):
            for imported in paths:
                importers[imported].append(importer)
        return importers

    def partners(self, paths: Collection[str]) -> dict[str, list[Partner]]:
        found = defaultdict(list)
        for path, *partner in self._view.by_keys("changes_with", paths):
            found[path].append(Partner(*partner))
        return found

    def usages_of(self, paths: Collection[str]) -> list[Usage]:
        """What uses the symbols in these files."""
        by_key = {pk(path): path for path in paths}
        return sorted(
            Usage(Target(path, user), _VERBS[label], Target(by_key[key], used), guessed)
            for path, user, label, key, used, guessed in self._view.by_keys("uses_of_files", paths)
        )

    def usages_by(self, paths: Collection[str]) -> list[Usage]:
        """What the symbols in these files use."""
        by_key = {pk(path): path for path in paths}
        return sorted(
            Usage(Target(by_key[key], user), _VERBS[label], Target(path, used), guessed)
            for key, user, label, path, used, guessed in self._view.by_keys("uses_by_files", paths)
        )

    def usages_behind(self, symbols: Collection[Target]) -> list[Usage]:
        """The second and third steps of the certain uses that lead to these, nearest first."""
        keys = [pk(each.path, each.symbol or "") for each in symbols]
        reached = self._view.graph.run("callers", pks=keys) if keys else []
        steps: dict[int, int] = dict(reached)
        rows = self._view.graph.run("uses_of_symbols", pks=list(steps)) if steps else []
        paths = {key: path for key, path, _ in self._source_files}
        found = sorted(
            (steps[key], Usage(Target(paths[a], user), _VERBS[how], Target(paths[b], used), False))
            for key, a, user, how, b, used in rows
        )
        return [use for _, use in found]

    @cached_property
    def _source_files(self) -> list[Row]:
        return self._view.graph.run("source_files")


_VERBS = {"Calls": "calls", "Inherits": "inherits from"}
