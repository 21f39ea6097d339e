"""Swift's modules: every file sees the rest of its own, and those that it imports."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from yaad.code.resolve.packages import PackageResolver
from yaad.code.resolve.resolver import Keyword, Place, Target
from yaad.model.lazy import cached_property
from yaad.model.outline import Import

_TARGET = re.compile(r"(?:^|/)(?:Sources|Tests)/([^/]+)/")
_PLATFORM = frozenset(
    """
    Swift Foundation FoundationNetworking Dispatch Darwin Glibc Combine XCTest Testing Security os
    SwiftUI UIKit AppKit WatchKit CoreData CoreGraphics CoreServices Network PackageDescription
    """.split()
)


class SwiftResolver(PackageResolver):
    """A module is a folder in a package's Sources or Tests. Any other file sees, and is seen by, all."""

    keywords: ClassVar = {
        "self": Keyword.INSTANCE,
        "Self": Keyword.TYPE,
        "super": Keyword.BASE,
        **{f"${number}": Keyword.UNKNOWN for number in range(4)},
    }
    kin = ("swift",)

    def locate(self, importer: str, imported: Import) -> Place | None:
        return None

    def library(self, imported: Import) -> str | None:
        name = self.owner(self.steps(imported))
        return None if name in _PLATFORM or name in self._modules else name

    def added(self, type_: Target, name: str) -> Target | None:
        return self.implicit(type_.path, f"{type_.name}.{name}")

    def packages(self, path: str) -> Sequence[str]:
        return [_module(path)]

    def visible(self, path: str) -> Iterable[str]:
        # Only a folder that something imports, or could, is known to be a module and no mere group.
        is_module = _module(path) and self._is_packaged(path)
        yield from super().visible(path)
        yield from [""] if is_module else ["", *sorted(self._modules)]

    def _is_packaged(self, path: str) -> bool:
        found = _TARGET.search(path)
        manifest = f"{path[: found.start()]}/Package.swift".lstrip("/") if found else ""
        return f'"{_module(path)}"' in self.project.text(manifest)

    @cached_property
    def _modules(self) -> set[str]:
        return {_module(path) for path in self.project.paths if path.endswith(".swift")}


def _module(path: str) -> str:
    found = _TARGET.search(path)
    return found[1] if found else ""
