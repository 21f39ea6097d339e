"""Go's imports: a package is a folder, named from the go.mod above it."""

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import ClassVar

from yaad.code.resolve.project import inside, nearest, remembered
from yaad.code.resolve.resolver import Place, Resolver, Target
from yaad.model.outline import Import, requirement_key, short_name

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_VERSION = re.compile(r"v\d+")


class GoResolver(Resolver):
    """Any file of a package stands for it, since each sees the names of all."""

    keywords: ClassVar = {}

    def locate(self, importer: str, imported: Import) -> Place | None:
        for manifest in nearest(self.project.named.get("go.mod", ()), importer):
            module = self._module_name(manifest)
            if module and f"{imported.module}/".startswith(f"{module}/"):
                folder = inside(dirname(manifest), imported.module[len(module) :])
                if found := self._importable(folder):
                    return Place(found[0])
        return None

    def library(self, imported: Import) -> str | None:
        host, *rest = _unversioned(imported.module)
        return rest[:2][-1].partition(".")[0] if "." in host and rest else None

    def files(self, importer: str, imported: Import, place: Place) -> list[str]:
        """Only an import for its side effects reaches the whole package."""
        return self._importable(dirname(place.path)) or [] if imported.alias == "_" else []

    def binding(self, imported: Import) -> Import:
        return imported._replace(alias=imported.alias or _unversioned(imported.module)[-1])

    def implicit(self, path: str, name: str) -> Target | None:
        for seen_from in [path, *(self._dot_imported(path) or ())]:
            homes = self._homes(dirname(seen_from), self._package(seen_from), _is_test(seen_from))
            if home := (homes or {}).get(name):
                return Target(home, name)
        return (self._imported_packages(path) or {}).get(name)

    def companions(self, path: str) -> list[str]:
        return self._members(dirname(path), self._package(path), _is_test(path))

    def requirements(self, method: Target) -> Iterator[Target]:
        name = short_name(method.name)
        for path in self.project.homes(requirement_key(name)):
            if path.endswith(".go") and (
                name[0].isupper() or dirname(path) == dirname(method.path)
            ):
                for each in self.project.outline(path).definitions:
                    if each.kind == "method" and short_name(each.name) == name:
                        yield Target(path, each.name)

    @remembered
    def _module_name(self, manifest: str) -> str:
        found = _MODULE.search(self.project.text(manifest))
        return found[1] if found else ""

    @remembered
    def _imported_packages(self, path: str) -> dict[str, Target]:
        """By the names that they declare, which need not be those of their folders."""
        imports = [each for each in self.project.outline(path).imports if not each.alias]
        places = filter(None, (self.locate(path, each) for each in imports))
        return {self._package(place.path): Target(place.path) for place in places}

    @remembered
    def _dot_imported(self, path: str) -> list[str]:
        imports = [each for each in self.project.outline(path).imports if each.name == "*"]
        return [place.path for each in imports if (place := self.locate(path, each))]

    @remembered
    def _importable(self, folder: str) -> list[str]:
        """A generator beside a package is a `main` of its own."""
        sources = self._sources(folder, with_tests=False)
        return [path for path in sources if self._package(path) != "main"] or sources

    @remembered
    def _homes(self, folder: str, package: str, with_tests: bool) -> dict[str, str]:
        """The file that defines each name. Of those for different platforms, the first."""
        members = reversed(self._members(folder, package, with_tests))
        outline = self.project.outline
        return {each.name: path for path in members for each in outline(path).definitions}

    def _members(self, folder: str, package: str, with_tests: bool) -> list[str]:
        return [
            each for each in self._sources(folder, with_tests) if self._package(each) == package
        ]

    def _sources(self, folder: str, with_tests: bool) -> list[str]:
        files = self.project.folders.get(folder, ())
        return [
            each for each in files if each.endswith(".go") and (with_tests or not _is_test(each))
        ]

    def _package(self, path: str) -> str:
        return "".join(self.project.outline(path).packages[:1])


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")


def _unversioned(module: str) -> list[str]:
    first, *rest = module.split("/")
    return [first, *(part for part in rest if not _VERSION.fullmatch(part))]
