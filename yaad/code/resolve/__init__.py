"""Turns what a file says into links to the project's files and definitions, and libraries' names."""

from collections.abc import Iterator

from yaad.code.languages import family_of
from yaad.code.resolve.c import CResolver
from yaad.code.resolve.ecmascript import EcmascriptResolver
from yaad.code.resolve.go import GoResolver
from yaad.code.resolve.guesses import guess
from yaad.code.resolve.java import JavaResolver
from yaad.code.resolve.lookup import Names
from yaad.code.resolve.project import Project
from yaad.code.resolve.python import PythonResolver
from yaad.code.resolve.resolver import OUTSIDE, Resolver, Target
from yaad.code.resolve.rust import RustResolver
from yaad.model.outline import Use, Wiring, short_name

_RESOLVERS: dict[str, type[Resolver]] = {
    "python": PythonResolver,
    "ecmascript": EcmascriptResolver,
    "go": GoResolver,
    "rust": RustResolver,
    "java": JavaResolver,
    "c": CResolver,
}


class Wirer:
    def __init__(self, project: Project) -> None:
        self._families = {family: _Family(make(project)) for family, make in _RESOLVERS.items()}

    def wire(self, path: str) -> Wiring:
        family = self._families.get(family_of(path))
        return family.wire(path) if family else Wiring()


class _Family:
    def __init__(self, resolver: Resolver) -> None:
        self._project = resolver.project
        self._resolver = resolver
        self._names = Names(resolver)

    def wire(self, path: str) -> Wiring:
        self._project.consulted = set()
        files, libraries = self._imports(path)
        files.update(self._mentioned(path))
        files &= self._project.paths
        calls = self._calls(path, sorted(files | {path}))
        if self._resolver.shares_package:
            files.update(call.path for call in calls if not call.guessed)
        inherits = sorted(set(self._inherits(path)))
        consulted = sorted(self._project.consulted - {path})
        return Wiring(sorted(files - {path}), sorted(libraries), consulted, calls, inherits)

    def _imports(self, path: str) -> tuple[set[str], set[str]]:
        """The files that the imports name or that define their names, and the libraries."""
        files: set[str] = set()
        libraries = set()
        for imported in self._project.outline(path).imports:
            if place := self._resolver.locate(path, imported):
                files.update(self._resolver.files(path, imported, place))
                if place.names and (target := self._names.modules.imported(path, imported)):
                    files.add(target.path)
            elif library := self._resolver.library(imported):
                libraries.add(library.lower())
        return files, libraries

    def _mentioned(self, path: str) -> Iterator[str]:
        """The files that define the names used through a module, a wildcard or the package."""
        outline = self._project.outline(path)
        used = set(outline.mentions).union(*outline.bases.values())
        if any(each.name == "*" for each in outline.imports):
            used.update(*outline.calls.values())
        for expression in used:
            target: Target | None = Target(path)
            for step in expression.split("."):
                if target is None or target is OUTSIDE or target.name or not step.isidentifier():
                    break
                target = self._names.member(target, step)
            if target and target.name and not target.is_instance:
                yield target.path

    def _calls(self, path: str, neighbours: list[str]) -> list[Use]:
        table = self._names.table(path)
        nearby = list(map(self._names.table, neighbours))
        guessed: dict[tuple[str, str, str], bool] = {}
        for source, expressions in table.outline.calls.items():
            for expression in expressions if source in table.kinds else ():
                meant = self._names.evaluate(path, source, expression)
                if meant is None and "." in expression:
                    callee = guess(short_name(expression), nearby)
                    if callee == Target(path, source):
                        continue  # a wrapper is named for the method that it wraps
                else:
                    callee = self._names.called(meant)
                if callee:
                    callee = self._resolver.implementation(callee)
                    link = (source, callee.path, callee.name)
                    guessed[link] = guessed.get(link, True) and meant is None
        return sorted(Use(*link, is_guess) for link, is_guess in guessed.items())

    def _inherits(self, path: str) -> Iterator[Use]:
        table = self._names.table(path)
        for heir in table.outline.bases.keys() & table.kinds.keys():
            for base in self._names.bases(Target(path, heir)):
                yield Use(heir, base.path, base.name, guessed=False)
