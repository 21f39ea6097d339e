"""Python's imports, with no knowledge of sys.path: any folder that is no package may be on it."""

import sys
from collections import defaultdict
from functools import cached_property
from posixpath import basename, commonprefix, join

from yaad.code.resolve.project import Resolver, ancestors
from yaad.model.outline import Import


class PythonResolver(Resolver):
    def files(self, importer: str, imported: Import) -> list[str]:
        parts = [part for part in imported.module.split(".") if part]
        for base in self._bases(importer, imported.module):
            found = imported.name and self._module(base, [*parts, imported.name])
            if found := found or self._module(base, parts):
                return [found]
        return []

    def library(self, imported: Import) -> str | None:
        top = imported.module.partition(".")[0]
        return top if top and top not in sys.stdlib_module_names else None

    def _module(self, base: str, parts: list[str]) -> str | None:
        stem = join(base, *parts)
        options = (
            join(stem, "__init__.py"),
            f"{stem}.py",
            join(stem, "__init__.pyi"),
            f"{stem}.pyi",
        )
        return next((path for path in options if path in self.project.paths), None)

    def _bases(self, importer: str, module: str) -> list[str]:
        """The folders in which to look for `module`, likeliest first."""
        above = list(ancestors(importer))
        if dots := len(module) - len(module.lstrip(".")):
            return above[dots - 1 : dots]
        top = module.partition(".")[0]
        own = [folder for folder in above if not self._is_package(folder)]
        if top in sys.stdlib_module_names:
            return own[:1] if own[:1] == above[:1] else []
        others = sorted(self._homes.get(top, ()), key=lambda f: -len(commonprefix([f, importer])))
        # An application's folder may be on the path although it has an __init__.py.
        outermost = [folder for folder in above if self._is_package(folder)][-1:]
        return own + others + outermost

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.project.paths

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
