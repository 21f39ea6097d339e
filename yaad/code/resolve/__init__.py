"""Turns what a file says into links to the project's files and definitions, and libraries' names."""

from yaad.code.languages import family_of
from yaad.code.resolve.c import CResolver
from yaad.code.resolve.csharp import CSharpResolver
from yaad.code.resolve.ecmascript import EcmascriptResolver
from yaad.code.resolve.go import GoResolver
from yaad.code.resolve.jvm import JavaResolver, KotlinResolver, ScalaResolver
from yaad.code.resolve.links import Links
from yaad.code.resolve.lookup import Names
from yaad.code.resolve.php import PhpResolver
from yaad.code.resolve.project import Project
from yaad.code.resolve.python import PythonResolver
from yaad.code.resolve.resolver import Resolver
from yaad.code.resolve.ruby import RubyResolver
from yaad.code.resolve.rust import RustResolver
from yaad.code.resolve.swift import SwiftResolver
from yaad.model.outline import Wiring

_RESOLVERS: dict[str, type[Resolver]] = {
    "python": PythonResolver,
    "ecmascript": EcmascriptResolver,
    "go": GoResolver,
    "rust": RustResolver,
    "c": CResolver,
    "java": JavaResolver,
    "kotlin": KotlinResolver,
    "scala": ScalaResolver,
    "csharp": CSharpResolver,
    "php": PhpResolver,
    "swift": SwiftResolver,
    "ruby": RubyResolver,
}


class Wirer:
    def __init__(self, project: Project) -> None:
        self._names = {family: Names(make(project)) for family, make in _RESOLVERS.items()}

    def wire(self, path: str) -> Wiring:
        names = self._names.get(family_of(path))
        return Links(names, path).wiring() if names else Wiring()
