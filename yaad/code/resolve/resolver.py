"""What each family of languages tells about its modules and names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from yaad.code.resolve.project import Project
from yaad.model.outline import Import


class Target(NamedTuple):
    """A definition or an instance of it; or, with no `name`, a module."""

    path: str
    name: str = ""
    is_instance: bool = False


# Known to be nothing of the project's, such as a library or a literal, so never guessed at.
OUTSIDE = Target("", "", is_instance=True)

# Begins the path of a module that is no file: a package, or whatever else a dotted name may mean.
NAMESPACE = "/"


class Place(NamedTuple):
    """Where an import leads: a module, and the names to follow from there."""

    path: str
    names: tuple[str, ...] = ()


class Keyword(Enum):
    """What a word means inside a type."""

    INSTANCE = auto()
    TYPE = auto()
    BASE = auto()
    UNKNOWN = auto()


class Resolver(ABC):
    keywords: ClassVar[Mapping[str, Keyword]] = {"this": Keyword.INSTANCE, "super": Keyword.BASE}
    members_are_in_scope: ClassVar[bool] = False  # whether `f()` can mean `this.f()`
    calls_need_brackets: ClassVar[bool] = True  # or else to name a method is to call it
    opens_namespaces: ClassVar[bool] = False  # whether `a::f` is any `f` that the file can see
    main_export: ClassVar[str] = ""  # the name that a module stands for when it is called

    def __init__(self, project: Project) -> None:
        self.project = project

    @abstractmethod
    def locate(self, importer: str, imported: Import) -> Place | None:
        """None if the import is not of this project."""

    @abstractmethod
    def library(self, imported: Import) -> str | None:
        """The third-party library that an import of no file names."""

    def files(self, importer: str, imported: Import, place: Place) -> Sequence[str]:
        """The files that an import reaches whatever is then used of it."""
        return [place.path]

    def binding(self, imported: Import) -> Import:
        """The import that gives a name to the importer, with that name as its alias."""
        return imported._replace(alias=imported.alias or imported.name)

    def implicit(self, path: str, name: str) -> Target | None:
        """What `name` is in a module that neither defines nor imports it."""
        return None

    def fallback(self, path: str, name: str) -> Target:
        """What `name` is when no wildcard gives it either."""
        return OUTSIDE

    def companions(self, path: str) -> Sequence[str]:
        """The other files that may define methods of the types in `path`."""
        return ()

    def added(self, type_: Target, name: str) -> Target | None:
        """A member that another file gives the type, as by reopening it."""
        return None

    def extensions(self, path: str, name: str) -> Sequence[Target] | None:
        """The extension methods of this name that the file sees."""
        return ()

    def requirements(self, method: Target) -> Iterable[Target]:
        """The methods of interfaces that a method may fulfil without its type saying so."""
        return ()

    def providers(self, path: str) -> Sequence[str]:
        """The other files whose fixtures the file's tests may ask for, nearest first."""
        return ()

    def implementation(self, declared: Target) -> Target:
        """The definition of a function that may only be declared there."""
        return declared
