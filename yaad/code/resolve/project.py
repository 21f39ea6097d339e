"""What a resolver may ask about the project, with a record of the files that each answer rests on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache, wraps
from posixpath import basename, commonprefix, dirname, normpath
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar, cast

from yaad.model.lazy import cached_property
from yaad.model.outline import Outline

_MAX_DEPTH = 40  # questions open at once; keeps a long chain of aliases within Python's stack
_SOUGHT = "\0"  # marks a key among the files consulted


class _Answer(NamedTuple):
    value: Any
    consulted: set[str]
    height: int


class Project:
    """Notes each file whose contents are `consulted`, so that only its dependants are redone."""

    def __init__(
        self,
        paths: Collection[str],
        outline: Callable[[str], Outline],
        text: Callable[[str], str],
        homes: Callable[[str], list[str]],
    ) -> None:
        self.paths = frozenset(paths)
        self.consulted: set[str] = set()
        self._outline = outline
        self._text = text
        self._homes = homes
        self._answers: dict[Hashable, _Answer] = {}
        self._open: set[Hashable] = set()
        self._deepest = 0
        self._gave_up = False

    def outline(self, path: str) -> Outline:
        if path not in self.paths:
            return Outline()
        self.consulted.add(path)
        return self._outline(path)

    def text(self, path: str) -> str:
        if path not in self.paths:
            return ""
        self.consulted.add(path)
        return self._text(path)

    def homes(self, key: str) -> list[str]:
        """The files that have a key. Consult the one that you take, since it may lose it."""
        self.consulted.add(_SOUGHT + key)
        return [path for path in self._homes(key) if path in self.paths]

    def take_record(self) -> tuple[set[str], set[str]]:
        """The files consulted and the keys sought since the last time."""
        consulted, self.consulted = self.consulted, set()
        keys = {each for each in consulted if each[0] == _SOUGHT}
        return consulted - keys, {each[1:] for each in keys}

    def answer(self, work: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
        """`work(*arguments)`, worked out once; None if it depends on itself.

        A kept answer must act as a fresh one would, or a file's wiring would depend on which files
        were wired before it. So it consults the same files again, and is not kept if cut short.
        """
        question = (work, arguments)
        depth = len(self._open)
        # Past the limit nothing is kept, so going on could take exponential time.
        self._gave_up = depth >= _MAX_DEPTH or (self._gave_up and depth > 0)
        if self._gave_up or question in self._open:
            self._deepest = _MAX_DEPTH + 1
            return None
        if (known := self._answers.get(question)) and depth + known.height <= _MAX_DEPTH:
            self.consulted |= known.consulted
            self._deepest = max(self._deepest, depth + known.height)
            return known.value
        consulted, deepest = self.consulted, self._deepest
        self.consulted, self._deepest = set(), depth + 1
        self._open.add(question)
        value = work(*arguments)
        self._open.remove(question)
        if self._deepest <= _MAX_DEPTH:
            self._answers[question] = _Answer(value, self.consulted, self._deepest - depth)
        consulted |= self.consulted
        self.consulted, self._deepest = consulted, max(deepest, self._deepest)
        return value

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The files directly in each folder. The root is the empty string."""
        return self._grouped(dirname)

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """The files that have each name."""
        return self._grouped(basename)

    def ending_with(self, ending: str, near: str) -> list[str]:
        """The files whose path ends with these whole parts, the nearest to `near` first."""
        named = self.named.get(basename(ending), ())
        return nearest((path for path in named if f"/{path}".endswith(f"/{ending}")), near)

    def first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if path in self.paths), None)

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in sorted(self.paths):
            groups[key(path)].append(path)
        return dict(groups)


class _Asker(Protocol):
    project: Project


A = TypeVar("A", bound=_Asker)
P = ParamSpec("P")
T = TypeVar("T")


def remembered(method: Callable[Concatenate[A, P], T]) -> Callable[Concatenate[A, P], T | None]:
    """The one safe cache for a method that reads files: see `Project.answer`."""

    @wraps(method)
    def ask(*arguments: Any) -> Any:
        return arguments[0].project.answer(method, arguments)

    return cast("Callable[Concatenate[A, P], T | None]", ask)


def homes(
    outlines: Mapping[str, Outline], stored: Callable[[str], list[str]]
) -> Callable[[str], list[str]]:
    """Finds files by key: among these `outlines`, and for any other file as it was `stored`."""
    by_key = defaultdict(list)
    for path, outline in outlines.items():
        for key in outline.keys:
            by_key[key].append(path)
    return cache(lambda key: sorted(by_key[key] + [p for p in stored(key) if p not in outlines]))


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def inside(folder: str, *parts: str) -> str:
    """A path from the root, with `.` and `..` worked out."""
    path = normpath("/".join([folder or ".", *parts]))
    return "" if path == "." else path


def nearest(paths: Iterable[str], near: str) -> list[str]:
    return sorted(paths, key=lambda path: (-len(commonprefix([path, near])), len(path), path))
