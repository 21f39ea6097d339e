"""Reads of the code's half of the graph."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from yaad.code.targets import Target
from yaad.graph.view import View
from yaad.model.lazy import cached_property
from yaad.model.outline import Partner
from yaad.store.tables import Row, pk

OVERRIDDEN = "is overridden by"
_WIDE_WALK = 100  # symbols: past these, reading every edge once costs less than asking at each step
_VERBS = {
    "Calls": "calls",
    "Uses": "uses",
    "Inherits": "inherits from",
    "Overrides": "overrides",
    "Overridden": OVERRIDDEN,
}


class Usage(NamedTuple):
    """The `user`'s symbol is empty for code outside any."""

    user: Target
    verb: str
    used: Target
    guessed: bool


class CodeView:
    def __init__(self, view: View) -> None:
        self._view = view
        self._partners: dict[str, list[Partner]] = {}
        self._users: dict[Target, list[Usage]] = {}

    @cached_property
    def churn(self) -> dict[str, float]:
        """Of every file in a language that is parsed."""
        return {path: churn for _, path, churn in self._source_files}

    @cached_property
    def imports(self) -> dict[str, list[str]]:
        paths = self._paths
        return {
            paths[importer]: [paths[each] for each in imported if each in paths]
            for importer, imported in self._view.graph.run("imports")
            if importer in paths
        }

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        importers = defaultdict(list)
        for importer, paths in sorted(self.imports.items()):
            for imported in paths:
                importers[imported].append(importer)
        return importers

    def partners(self, paths: Collection[str]) -> dict[str, list[Partner]]:
        new = [path for path in paths if path not in self._partners]
        self._partners |= {path: [] for path in new}
        for path, *partner in sorted(self._view.by_keys("changes_with", new)):
            self._partners[path].append(Partner(*partner))
        return {path: self._partners[path] for path in paths}

    def usages_of(self, paths: Collection[str]) -> list[Usage]:
        """What uses the symbols in these files."""
        return self._usages("uses_of_files", paths)

    def usages_by(self, paths: Collection[str]) -> list[Usage]:
        """What the code in these files uses."""
        return self._usages("uses_by_files", paths)

    def users(self, symbols: Collection[Target]) -> dict[Target, list[Usage]]:
        """What uses each symbol, and the methods through which a call may arrive at it."""
        new = {pk(s.path, s.symbol): s for s in symbols if s.symbol and s not in self._users}
        self._users |= {symbol: [] for symbol in new.values()}
        if len(self._users) > _WIDE_WALK:
            rows = [row for key in new for row in self._uses.get(key, ())]
        else:
            rows = self._view.graph.run("uses_of_symbols", pks=list(new)) if new else []
        rows += [row for key in new for row in self._overridden.get(key, ())]
        for key, file, user, label, guessed in rows:
            use = Usage(Target(self._paths[file], user), _VERBS[label], new[key], guessed)
            self._users[use.used].append(use)
        return {symbol: sorted(self._users.get(symbol, ())) for symbol in symbols}

    def _usages(self, query: str, paths: Collection[str]) -> list[Usage]:
        return sorted(
            Usage(Target(self._paths[a], user), _VERBS[how], Target(self._paths[b], used), guessed)
            for a, user, how, b, used, guessed in self._view.by_keys(query, paths)
        )

    @cached_property
    def _uses(self) -> dict[int, list[Row]]:
        rows = defaultdict(list)
        for label, guessed, *columns in self._view.graph.run("uses"):
            for key, file, user in zip(*columns, strict=True):
                rows[key].append((key, file, user, label, guessed))
        return rows

    @cached_property
    def _overridden(self) -> dict[int, list[Row]]:
        """All at once, which costs less than asking at each step of a walk."""
        rows = defaultdict(list)
        for key, file, name, guessed in self._view.graph.run("overridden"):
            rows[key].append((key, file, name, "Overridden", guessed))
        return rows

    @cached_property
    def _paths(self) -> dict[int, str]:
        return {key: path for key, path, _ in self._source_files}

    @cached_property
    def _source_files(self) -> list[Row]:
        return self._view.graph.run("source_files")
