"""What a name means at the top of a file: a definition, an import, or something from a wildcard."""

from collections.abc import Callable
from typing import NamedTuple

from yaad.code.resolve.project import remembered
from yaad.code.resolve.resolver import OUTSIDE, Resolver, Target
from yaad.model.outline import Import, Outline, qualify, short_name


class Table(NamedTuple):
    """One file's outline, indexed: `methods` by their short names, the rest by qualified ones."""

    outline: Outline
    kinds: dict[str, str]
    imports: dict[str, list[Import]]
    methods: dict[str, list[Target]]


class Modules:
    """`member` gives a member of anything, since an import may go on into a type."""

    def __init__(self, resolver: Resolver, member: Callable[[Target, str], Target | None]) -> None:
        self.project = resolver.project
        self._resolver = resolver
        self._member = member
        self._tables: dict[str, Table] = {}

    def table(self, path: str) -> Table:
        outline = self.project.outline(path)  # consulted, whether or not its table is kept
        if path not in self._tables:
            self._tables[path] = self._index(path, outline)
        return self._tables[path]

    def find(self, path: str, name: str) -> Target:
        table = self.table(path)
        if found := self.declared(path, table, name) or self._resolver.implicit(path, name):
            return found
        wildcards = self._wildcards(path) or ()
        for source, other in wildcards:
            qualified = qualify(source.name, name)
            if qualified in other.kinds or qualified in other.imports:
                return self.declared(source.path, other, qualified) or OUTSIDE
        # A C++ namespace holds whatever the file can see.
        tables = [table, *(other for _, other in wildcards)]
        if self._resolver.opens_namespaces and any(
            name in each.outline.packages for each in tables
        ):
            return Target(path)
        return self._resolver.fallback(path, name)

    def declared(self, path: str, table: Table, name: str) -> Target | None:
        """What the file itself defines or imports under a qualified name."""
        kind = table.kinds.get(name)
        # A constant beside an import is its fallback, or the variable that `require` fills.
        if name in table.imports and kind in (None, "constant", "method"):
            found = [each for one in table.imports[name] if (each := self.imported(path, one))]
            # In `mod job; pub use job::job`, the function is the one to reach.
            return min(found, key=lambda each: (each is OUTSIDE, not each.name), default=OUTSIDE)
        return Target(path, name) if kind and (kind != "method" or "." in name) else None

    @remembered
    def imported(self, path: str, imported: Import) -> Target | None:
        if not (place := self._resolver.locate(path, imported)):
            return OUTSIDE
        target: Target | None = Target(place.path)
        for name in place.names:
            if target and target is not OUTSIDE:
                target = self._member(target, name)
        if target is OUTSIDE and place.names == (self._resolver.main_export,):
            return Target(place.path)  # a CommonJS module is its own default export
        return target

    def _index(self, path: str, outline: Outline) -> Table:
        table = Table(outline, {each.name: each.kind for each in outline.definitions}, {}, {})
        for name, kind in table.kinds.items():
            if kind == "method":
                table.methods.setdefault(short_name(name), []).append(Target(path, name))
        for each in outline.imports:
            if each.name != "*" and (bound := self._resolver.binding(each)).alias:
                table.imports.setdefault(qualify(bound.scope, bound.alias), []).append(bound)
        return table

    @remembered
    def _wildcards(self, path: str) -> list[tuple[Target, Table]]:
        """Everything whose names the file takes wholesale, directly or not, nearest first."""
        sources = [Target(path)]
        seen = set(sources)
        for source in sources:
            taken = None if source.name else self._taken_whole(source.path)
            for other in taken or ():
                if other not in seen:
                    seen.add(other)
                    sources.append(other)
        return [(source, self.table(source.path)) for source in sources[1:]]

    @remembered
    def _taken_whole(self, path: str) -> list[Target]:
        imports = [each for each in self.project.outline(path).imports if each.name == "*"]
        places = filter(None, (self._resolver.locate(path, each) for each in imports))
        return [Target(place.path, ".".join(place.names)) for place in places]
