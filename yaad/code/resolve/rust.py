"""Rust's modules, which follow the files from each crate's root."""

import tomllib
from posixpath import basename, dirname
from typing import Any, ClassVar

from yaad.code.resolve.project import ancestors, inside, remembered
from yaad.code.resolve.resolver import Keyword, Place, Resolver, Target
from yaad.model.outline import Import, parent_name, qualify

_ROOTS = ("lib.rs", "main.rs")
_FOLDERS_OF_ROOTS = ("bin", "tests", "examples", "benches")  # each file in these is a crate
_NOT_LIBRARIES = ("std", "core", "alloc", "proc_macro", "crate", "self", "super")


class RustResolver(Resolver):
    keywords: ClassVar = {"self": Keyword.INSTANCE, "Self": Keyword.TYPE}

    def locate(self, importer: str, imported: Import) -> Place | None:
        if not imported.module:  # `mod name;`
            child = self._child(importer, imported.name)
            return Place(child) if child else None
        steps = imported.module.split("::")
        if imported.name not in ("", "*"):
            steps.append(imported.name)
        path, inline = importer, self._inline_module(importer, imported.scope)
        if steps[0] in ("self", "super"):
            while steps and steps[0] in ("self", "super"):
                if steps.pop(0) == "super":
                    path, inline = (
                        (path, parent_name(inline)) if inline else (self._parent(path), "")
                    )
        elif self._is_local(importer, imported, qualify(inline, steps[0])):
            return Place(path, tuple(filter(None, [*inline.split("."), *steps])))
        elif start := self.implicit(importer, steps.pop(0)):
            path, inline = start.path, ""
        else:
            return None
        while not inline and steps and (child := self._child(path, steps[0])):
            path = child
            steps.pop(0)
        return Place(path, tuple(filter(None, [*inline.split("."), *steps])))

    def library(self, imported: Import) -> str | None:
        top = imported.module.partition("::")[0]
        return top if top not in _NOT_LIBRARIES and top.islower() else None

    def binding(self, imported: Import) -> Import:
        return imported._replace(alias=imported.alias or imported.name or imported.module)

    def implicit(self, path: str, name: str) -> Target | None:
        if name == "crate":
            return Target(self._root(path))
        if name == "super":
            return Target(self._parent(path))
        found = self._child(path, name) or (self._crates() or {}).get(name)
        return Target(found) if found else None

    def companions(self, path: str) -> list[str]:
        """A type's other `impl` blocks are most often in its module's children or siblings."""
        folders = dict.fromkeys([self._folder(path), dirname(path)])
        files = (each for folder in folders for each in self.project.folders.get(folder, ()))
        return [each for each in files if each.endswith(".rs") and each != path]

    def _inline_module(self, path: str, scope: str) -> str:
        if not scope:
            return ""
        modules = {
            each.name for each in self.project.outline(path).definitions if each.kind == "module"
        }
        while scope and scope not in modules:
            scope = parent_name(scope)
        return scope

    def _is_local(self, path: str, imported: Import, name: str) -> bool:
        """Whether a path starts at an enum, an inline module or a module used by another line."""
        return bool(imported.name) and name in (self._local_names(path) or ())

    @remembered
    def _local_names(self, path: str) -> set[str]:
        outline = self.project.outline(path)
        names = {each.name for each in outline.definitions if each.kind in ("module", "type")}
        return names | {
            qualify(each.scope, each.alias or each.name)
            for each in outline.imports
            if each.module.partition("::")[0] in ("crate", "self", "super")
        }

    def _folder(self, path: str) -> str:
        """Where the children of the module in `path` lie."""
        owns_folder = basename(path) == "mod.rs" or self._is_root(path)
        return dirname(path) if owns_folder else path.removesuffix(".rs")

    def _child(self, path: str, name: str) -> str | None:
        declared = any(each[:2] == ("", name) for each in self.project.outline(path).imports)
        stem = inside(self._folder(path), name)
        return self.project.first([f"{stem}.rs", f"{stem}/mod.rs"]) if declared else None

    def _is_root(self, path: str) -> bool:
        folder = dirname(path)
        if basename(path) in _ROOTS or inside(folder, "Cargo.toml") in self.project.paths:
            return True
        beside_manifest = inside(dirname(folder), "Cargo.toml") in self.project.paths
        return folder.endswith("src/bin") or (
            basename(folder) in _FOLDERS_OF_ROOTS and beside_manifest
        )

    @remembered
    def _declarer(self, path: str) -> str | None:
        """The file whose `mod` line brings in `path`."""
        module = dirname(path) if basename(path) == "mod.rs" else path.removesuffix(".rs")
        folder = dirname(module)
        beside = [each for each in self.project.folders.get(folder, ()) if each.endswith(".rs")]
        usual = [*(inside(folder, name) for name in ("mod.rs", *_ROOTS)), f"{folder}.rs"]
        candidates = (each for each in [*usual, *filter(self._is_root, beside)] if each != path)
        return next((p for p in candidates if self._child(p, basename(module)) == path), None)

    def _parent(self, path: str) -> str:
        return (None if basename(path) in _ROOTS else self._declarer(path)) or path

    def _root(self, path: str) -> str:
        seen = {path}
        while (parent := self._parent(path)) not in seen:
            seen.add(path := parent)
        if self._is_root(path):
            return path
        # No `mod` line was found for it, perhaps because a macro writes that.
        roots = (inside(folder, name) for folder in ancestors(path) for name in _ROOTS)
        return self.project.first(roots) or path

    @remembered
    def _crates(self) -> dict[str, str]:
        """The root of each library in the workspace, by the name that code knows it by."""
        crates = {}
        for manifest in self.project.named.get("Cargo.toml", ()):
            try:
                settings = tomllib.loads(self.project.text(manifest))
            except tomllib.TOMLDecodeError:
                continue
            name = _setting(settings, "lib", "name") or _setting(settings, "package", "name")
            root = inside(dirname(manifest), _setting(settings, "lib", "path") or "src/lib.rs")
            if name and root in self.project.paths:
                crates[name.replace("-", "_")] = root
        return crates


def _setting(settings: dict[str, Any], table: str, key: str) -> str:
    section = settings.get(table)
    value = section.get(key) if isinstance(section, dict) else None
    return value if isinstance(value, str) else ""
