"""What a resolver may ask about the project."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from posixpath import dirname

from yaad.model.outline import Import, Outline


class Project:
    """Notes each file whose contents are `consulted`, so that only its dependants are redone."""

    def __init__(
        self,
        paths: Collection[str],
        outline: Callable[[str], Outline],
        text: Callable[[str], str],
    ) -> None:
        self.paths = frozenset(paths)
        self.consulted: set[str] = set()
        self._outline = outline
        self._text = text

    def outline(self, path: str) -> Outline:
        self.consulted.add(path)
        return self._outline(path)

    def text(self, path: str) -> str:
        self.consulted.add(path)
        return self._text(path)

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The files directly in each folder. The root is the empty string."""
        folders = defaultdict(list)
        for path in sorted(self.paths):
            folders[dirname(path)].append(path)
        return dict(folders)


class Resolver(ABC):
    def __init__(self, project: Project) -> None:
        self.project = project

    @abstractmethod
    def files(self, importer: str, imported: Import) -> list[str]:
        """The project's files that the import reaches."""

    @abstractmethod
    def library(self, imported: Import) -> str | None:
        """The third-party library that an import of no file names."""


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path:
        path = dirname(path)
        yield path
