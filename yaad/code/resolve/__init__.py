"""Turns what a file says it imports into the project's files, or into libraries' names."""

from yaad.code.languages import language_of
from yaad.code.resolve.ecmascript import EcmascriptResolver
from yaad.code.resolve.go import GoResolver
from yaad.code.resolve.project import Project, Resolver
from yaad.code.resolve.python import PythonResolver
from yaad.model.outline import Wiring

_RESOLVERS: dict[str, type[Resolver]] = {
    "python": PythonResolver,
    "ecmascript": EcmascriptResolver,
    "go": GoResolver,
}


class Wirer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._resolvers = {family: make(project) for family, make in _RESOLVERS.items()}

    def wire(self, path: str) -> Wiring:
        language = language_of(path)
        if language is None or (resolver := self._resolvers.get(language.family)) is None:
            return Wiring()
        self._project.consulted = set()
        files, libraries = set(), set()
        for imported in self._project.outline(path).imports:
            if found := resolver.files(path, imported):
                files.update(found)
            elif library := resolver.library(imported):
                libraries.add(library.lower())
        consulted = self._project.consulted - {path}
        return Wiring(sorted(files - {path}), sorted(libraries), sorted(consulted))
