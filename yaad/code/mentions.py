"""Finds the files and symbols that a text names. Only what looks like code counts."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from posixpath import splitext
from typing import TypeVar

from yaad.code.checkout import is_test
from yaad.model.outline import short_name
from yaad.store.code_index import CodeIndex

T = TypeVar("T")

_NAME = r"[A-Za-z_$][\w$]*"
_SYMBOL = re.compile(rf"(?<![\w./$-])(`?)({_NAME}(?:(?:\.|::){_NAME})*)(\(|`)?", re.ASCII)
_SHAPED_LIKE_CODE = re.compile(r"\w_|_\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w\.\w|^[A-Z][A-Z0-9]{2,}$")
_PATH = re.compile(
    r"(?<![\w:/.-])((?:[\w.@-]+[/\\])*(?:[\w.@-]*\.[A-Za-z]\w*|[A-Z][a-z]+file))(?![\w/])"
    rf"(?:::({_NAME}(?:\.{_NAME})*))?",
    re.ASCII,
)


@dataclass
class Names:
    """What a text may be naming, before the index is asked."""

    paths: list[tuple[str, str]]  # with the symbol after `::`, or an empty string
    symbols: list[str]

    def __bool__(self) -> bool:
        return bool(self.paths or self.symbols)


def names_in(text: str) -> Names:
    paths = [
        (path.replace("\\", "/").removeprefix("./"), name) for path, name in _PATH.findall(text)
    ]
    symbols = [
        name.replace("::", ".")
        for tick, name, after in _SYMBOL.findall(text)
        if after == "(" or (tick and after) or _SHAPED_LIKE_CODE.search(name)
    ]
    return Names(paths, list(dict.fromkeys([*symbols, *(name for _, name in paths if name)])))


class Directory:
    """Looks names up in the code index."""

    def __init__(self, index: CodeIndex, wanted: Collection[Names]) -> None:
        self._files: dict[str, list[str]] = {}
        self._symbols: dict[str, list[tuple[str, str]]] = {}
        if any(names.paths for names in wanted):
            for path in index.paths():
                self._files.setdefault(path.rpartition("/")[2], []).append(path)
        if short := {short_name(name) for names in wanted for name in names.symbols}:
            for path, name in index.symbols("short", short):
                self._symbols.setdefault(short_name(name), []).append((path, name))

    def files(self, names: Names) -> list[str]:
        """The files named unambiguously, by their whole path or its ending."""
        found = []
        for named, _ in names.paths:
            options = self._files.get(named.rpartition("/")[2], [])
            ending = [path for path in options if f"/{path}".endswith(f"/{named}")]
            found += (
                [named]
                if named in options
                else _only(ending, [p for p in ending if not is_test(p)])
            )
        return list(dict.fromkeys(found))

    def symbols(self, names: Names, near: Collection[str] = ()) -> list[tuple[str, str]]:
        """The symbols named unambiguously. One in a file `near` beats others, and code beats tests."""
        found = []
        file_names = {path.rpartition("/")[2] for path in near}
        for named in names.symbols:
            if named in file_names:
                continue
            options = [
                (path, name)
                for path, name in self._symbols.get(short_name(named), [])
                if f".{_module(path)}.{name}".endswith(f".{named}")
            ]
            nearby = [option for option in options if option[0] in near]
            found += _only(nearby or options, [o for o in nearby or options if not is_test(o[0])])
        return list(dict.fromkeys(found))


def _module(path: str) -> str:
    return splitext(path)[0].removesuffix("/__init__").replace("/", ".")


def _only(*choices: list[T]) -> list[T]:
    return next((options for options in choices if len(options) == 1), [])
