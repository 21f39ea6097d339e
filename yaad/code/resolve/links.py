"""Gathers one file's links: to the files that it needs, and to the definitions that it uses."""

from collections.abc import Iterator, Set

from yaad.code.languages import language_of
from yaad.code.resolve.guesses import guess, is_distinctive
from yaad.code.resolve.lookup import Names
from yaad.code.resolve.resolver import NAMESPACE, OUTSIDE, Target
from yaad.model.outline import (
    CALL,
    FUNCTION_KINDS,
    TYPE_KINDS,
    Use,
    Wiring,
    is_constructor,
    parent_name,
    short_name,
)

_Link = tuple[str, str, str]  # a `Use`, before it is known whether it is only a guess


class Links:
    def __init__(self, names: Names, path: str) -> None:
        self._names = names
        self._resolver = names.resolver
        self._path = path
        self._table = names.table(path)
        self._files: set[str] = set()
        self._calls: set[_Link] = set()
        self._uses: set[_Link] = set()
        # Each one's source and last name, whether its receiver is unknown, and whether it is a call.
        self._unresolved: list[tuple[str, str, bool, bool]] = []

    def wiring(self) -> Wiring:
        project, outline = self._names.project, self._table.outline
        libraries = set(self._follow_imports())
        for is_call, expressions in ((True, outline.calls), (False, outline.mentions)):
            for scope, spelt in expressions.items():
                for expression in spelt:
                    self._follow(scope, expression.split("."), is_call=is_call)
        self._uses.update(self._enclosed())
        inherits = set(self._inherits())
        language = language_of(self._path)
        if language and language.shares_names:
            self._files.update(path for _, path, _ in self._calls)
        self._files &= project.paths
        called, read = self._guesses()
        overrides = set(self._overrides())
        self._uses.update(self._called_by_libraries({name for name, _, _ in overrides}))
        consulted, sought = project.take_record()
        return Wiring(
            imports=sorted(self._files - {self._path}),
            libraries=sorted(libraries),
            consulted=sorted(consulted - {self._path}),
            sought=sorted(sought),
            calls=_edges(self._calls, called - self._uses),
            uses=_edges(self._uses - self._calls - inherits, read - called - self._calls),
            inherits=_edges(inherits),
            overrides=_edges(overrides),
        )

    def _follow_imports(self) -> Iterator[str]:
        """Notes the files that the imports name or that define their names. Yields the libraries."""
        for imported in self._table.outline.imports:
            if place := self._resolver.locate(self._path, imported):
                self._files.update(self._resolver.files(self._path, imported, place))
                if place.names and (target := self._names.modules.imported(self._path, imported)):
                    self._files.add(target.path)
            elif library := self._resolver.library(imported):
                yield library.lower()

    def _follow(self, scope: str, steps: list[str], *, is_call: bool) -> None:
        """Notes what an expression ends at, and the constants and properties on its way."""
        names, source = self._names, scope if scope in self._table.kinds else ""
        trail = names.trail(self._path, scope, steps)
        self._note_file(trail)
        last = len(steps) - 1
        for at, target in enumerate(trail):
            if target is None or target.is_instance or steps[at] == CALL:
                continue
            if at == last:
                is_own = not (last or is_call) and steps[0] in self._resolver.keywords
                if not is_own and (meant := names.called(target)):
                    runs = not self._resolver.calls_need_brackets and names.kind(meant) == "method"
                    self._link(self._calls if is_call or runs else self._uses, source, meant)
            elif steps[at + 1] != CALL and self._is_read(target, trail[at + 1], steps[at]):
                self._link(self._uses, source, target)
        meant = trail[-1]
        if last and (meant is None or meant.path[:1] in ("", NAMESPACE)):
            self._unresolved.append((source, steps[-1], meant is None, is_call))

    def _is_read(self, target: Target, following: Target | None, name: str) -> bool:
        """What only holds the next definition, as a class holds a method, is not itself used."""
        if not self._names.kind(target) or name in self._resolver.keywords:
            return False
        is_type = self._names.kind(target) in TYPE_KINDS
        is_found = following is not None and bool(following.name)
        return not (
            is_found and following and (is_type or parent_name(following.name) == target.name)
        )

    def _note_file(self, trail: list[Target | None]) -> None:
        """The file of the first name that is reached through modules, or through Ruby's classes."""
        found = None
        for target in trail:
            if target is None or target is OUTSIDE or target.is_instance:
                break
            if target.name:
                if found and parent_name(target.name) != found.name:
                    break
                found = target
        if found:
            self._files.add(found.path)

    def _link(self, links: set[_Link], source: str, target: Target) -> None:
        path, name, _ = self._resolver.implementation(target)
        if links is self._calls or (path, name) != (self._path, source):
            links.add((source, path, name))

    def _enclosed(self) -> Iterator[_Link]:
        """A function hands on those defined in it, and an object its methods."""
        kinds = self._table.kinds
        for name, kind in kinds.items():
            outer = parent_name(name)
            if kind in FUNCTION_KINDS and kinds.get(outer) in ("constant", *FUNCTION_KINDS):
                yield outer, self._path, name

    def _called_by_libraries(self, overriding: Set[str]) -> Iterator[_Link]:
        """A method that extends a library's is called by that library, so its class uses it."""
        for name, calls in self._table.outline.calls.items():
            owner, own = parent_name(name), short_name(name)
            extends = f"super.{own}" in calls or f"super.{CALL}.{own}" in calls
            is_method = self._table.kinds.get(name) == "method" and owner in self._table.kinds
            if extends and is_method and name not in overriding and not is_constructor(name):
                yield owner, self._path, name

    def _guesses(self) -> tuple[set[_Link], set[_Link]]:
        """The calls and the other uses that only a name points to."""
        called: set[_Link] = set()
        read: set[_Link] = set()
        nearby = [self._names.table(path) for path in sorted(self._files | {self._path})]
        for source, name, is_unknown, is_call in self._unresolved:
            if is_distinctive(name):
                extensions = self._resolver.extensions(self._path, name) or ()
                callee = guess(name, nearby if is_unknown else (), extensions)
                # A wrapper is named for the method that it wraps.
                if callee and callee != Target(self._path, source):
                    path, name, _ = self._resolver.implementation(callee)
                    (called if is_call else read).add((source, path, name))
        return called, read

    def _inherits(self) -> Iterator[_Link]:
        for heir in self._table.outline.bases:
            for base in self._names.bases(Target(self._path, heir)):
                self._files.add(base.path)
                if heir in self._table.kinds:
                    yield heir, base.path, base.name

    def _overrides(self) -> Iterator[_Link]:
        """From each method to those that a call may name and yet arrive at it."""
        names = self._names
        bases: dict[str, set[Target]] = {}
        for name, kind in self._table.kinds.items():
            owner = parent_name(name)
            if kind not in ("method", "constant") or not owner or is_constructor(name):
                continue
            if owner not in bases:  # they may be declared with the type, or here with the method
                types = {Target(self._path, owner), names.type(self._path, owner)}
                bases[owner] = {base for each in types for base in names.bases(each)}
            found = [names.member(base, short_name(name)) for base in bases[owner]]
            if kind == "method":
                found += self._fulfilled(Target(self._path, name))
            for each in filter(None, found):
                is_namesake = short_name(each.name) == short_name(name) and not each.is_instance
                is_member = names.kind(each) in ("method", "constant")
                if is_namesake and is_member and each != Target(self._path, name):
                    yield name, each.path, each.name

    def _fulfilled(self, method: Target) -> Iterator[Target]:
        """The methods of the interfaces that its type has all of."""
        names, owner = self._names, parent_name(method.name)
        for required in self._resolver.requirements(method):
            interface = Target(required.path, parent_name(required.name))
            if names.kind(interface) != "interface" or self._table.kinds.get(owner) == "interface":
                continue
            type_ = names.type(self._path, owner)
            needed = [
                short_name(name)
                for each in names.lineage(interface) or ()
                for name in names.table(each.path).kinds
                if parent_name(name) == each.name
            ]
            if all(names.member(type_, name) not in (None, OUTSIDE) for name in needed):
                yield required


def _edges(certain: Set[_Link], guessed: Set[_Link] = frozenset()) -> list[Use]:
    return [Use(*link, guessed=link not in certain) for link in sorted(certain | guessed)]
