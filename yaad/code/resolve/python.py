"""Python's imports, with no knowledge of sys.path: any folder that is no package may be on it."""

import sys
from collections import defaultdict
from functools import cache
from posixpath import basename, dirname
from typing import ClassVar

from yaad.code.resolve.project import Project, ancestors, nearest
from yaad.code.resolve.resolver import Keyword, Place, Resolver, Target
from yaad.model.lazy import cached_property
from yaad.model.outline import Import

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class PythonResolver(Resolver):
    """A package with no __init__.py is known by the path of the one that it lacks."""

    keywords: ClassVar = {"self": Keyword.INSTANCE, "cls": Keyword.TYPE, "super": Keyword.BASE}

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        # These read only the set of paths, so their caches hide no consultation.
        self._stems = cache(self._find_stems)
        self._module = cache(self._find_module)

    def locate(self, importer: str, imported: Import) -> Place | None:
        names = () if imported.name in ("", "*") else (imported.name,)
        stems = self._stems(importer.rpartition("/")[0], imported.module)
        for stem in stems:
            module = self._module(stem)
            # Another file asks the package first, which may bind a submodule's name to a function.
            if (
                names
                and module in (None, importer)
                and (child := self._module(f"{stem}/{names[0]}"))
            ):
                return Place(child)
            if module:
                return Place(module, names)
        if imported.alias and not names and imported.module not in sys.stdlib_module_names:
            return next(
                (Place(f"{stem}/__init__.py") for stem in stems if stem in self._folders), None
            )
        return None

    def files(self, importer: str, imported: Import, place: Place) -> list[str]:
        submodule = self.implicit(place.path, place.names[0]) if place.names else None
        return [
            submodule.path if submodule and submodule.path in self.project.paths else place.path
        ]

    def binding(self, imported: Import) -> Import:
        if imported.alias or imported.name:
            return super().binding(imported)
        top = imported.module.partition(".")[0]  # `import a.b` binds `a`
        return Import(top, "", top, imported.scope)

    def implicit(self, path: str, name: str) -> Target | None:
        if not path.endswith(("__init__.py", "__init__.pyi")):
            return None
        stem = f"{dirname(path)}/{name}"
        if module := self._module(stem):
            return Target(module)
        return Target(f"{stem}/__init__.py") if stem in self._folders else None

    def providers(self, path: str) -> list[str]:
        above = (f"{folder}/conftest.py".lstrip("/") for folder in ancestors(path))
        return [each for each in above if each in self.project.paths and each != path]

    def library(self, imported: Import) -> str | None:
        top = imported.module.partition(".")[0]
        return top if top and top not in sys.stdlib_module_names else None

    def _find_module(self, stem: str) -> str | None:
        return self.project.first((stem + ending).lstrip("/") for ending in _ENDINGS)

    def _find_stems(self, folder: str, module: str) -> list[str]:
        """The paths, less their endings, that `module` may have for a file in `folder`."""
        parts = [part for part in module.split(".") if part]
        bases = self._bases(f"{folder}/__init__.py".lstrip("/"), module)
        return ["/".join(filter(None, [base, *parts])) for base in bases]

    def _bases(self, importer: str, module: str) -> list[str]:
        """The folders in which to look for `module`, likeliest first."""
        above = list(ancestors(importer))
        if dots := len(module) - len(module.lstrip(".")):
            return above[dots - 1 : dots]
        top = module.partition(".")[0]
        own = [folder for folder in above if not self._is_package(folder)]
        if top in sys.stdlib_module_names:
            return own[:1] if own[:1] == above[:1] else []
        others = nearest(self._homes.get(top, ()), importer)
        # An application's folder may be on the path although it has an __init__.py.
        outermost = [folder for folder in above if self._is_package(folder)][-1:]
        return own + others + outermost

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py".lstrip("/") in self.project.paths

    @cached_property
    def _folders(self) -> set[str]:
        """Those with Python somewhere below them."""
        sources = (path for path in self.project.paths if path.endswith((".py", ".pyi")))
        return {folder for path in sources for folder in ancestors(path)}

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        """Where each top-level package lies, and each module or folder directly under a src/."""
        homes = defaultdict(set)
        for path in self.project.paths:
            if path.endswith((".py", ".pyi")):
                child = path
                for folder in ancestors(path):
                    installable = self._is_package(child) or basename(folder) == "src"
                    if installable and not self._is_package(folder):
                        homes[basename(child).partition(".")[0]].add(folder)
                    child = folder
        return {name: sorted(folders) for name, folders in homes.items()}
