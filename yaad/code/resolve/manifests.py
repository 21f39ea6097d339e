"""What tsconfig.json and package.json say that an import's name may stand for."""

import json
import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname
from typing import Any, NamedTuple

from yaad.code.resolve.project import Project, ancestors, inside, remembered
from yaad.text.json_comments import strict_json

_CONFIG = re.compile(r"[tj]sconfig(\..+)?\.json")
# What Vite's templates, Nuxt and SvelteKit set up, in files that are generated or are programs.
_SHORTHAND = re.compile(r"(@|~|\$lib)(?:/|$)")
_BUILT = re.compile(r"^(\./)?(dist|distribution|build|lib|out)/((esm|cjs|es|types)/)?")


class _Aliases(NamedTuple):
    """`paths` start from `base_url` if there is one, and else from the `folder` that set them."""

    base_url: str | None
    paths: dict[str, Any]
    folder: str


class Manifests:
    def __init__(self, project: Project) -> None:
        self.project = project

    def candidates(self, importer: str, name: str) -> Iterator[str]:
        """Paths, perhaps without their extension, likeliest first."""
        for config in self._configs(dirname(importer)) or ():
            if aliases := self._aliases(config):
                start = aliases.folder if aliases.base_url is None else aliases.base_url
                yield from (inside(start, path) for path in _mapped(aliases.paths, name))
                if aliases.base_url is not None:
                    yield inside(aliases.base_url, name)
        if shorthand := _SHORTHAND.match(name):
            source = "src/lib" if shorthand[1] == "$lib" else "src"
            for folder in ancestors(importer):
                if inside(folder, "package.json") in self.project.paths or not folder:
                    yield from (
                        inside(folder, each, name[shorthand.end() :]) for each in (source, ".")
                    )
                    break
        elif name.startswith("#"):
            above = (inside(folder, "package.json") for folder in ancestors(importer))
            if manifest := self.project.first(above):
                yield from _sources(manifest, _mapped(self._section(manifest, "imports"), name))
        else:
            yield from self._in_workspace(name)

    def _in_workspace(self, name: str) -> Iterator[str]:
        package = package_name(name)
        if not (manifest := (self._packages() or {}).get(package)):
            return
        settings = self._read(manifest) or {}
        subpath = f".{name.removeprefix(package)}"
        exports = settings.get("exports")
        if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
            exports = {".": exports}
        entries = list(_mapped(exports, subpath))
        if subpath == ".":
            entries += _strings(
                [settings.get(key) for key in ("source", "module", "main", "types")]
            )
        found = _sources(manifest, [*entries, subpath, f"src/{subpath}"])
        source = inside(dirname(manifest), "src")  # an entry outside it only loads what is built
        yield from sorted(found, key=lambda path: not f"{path}/".startswith(f"{source}/"))

    @remembered
    def _packages(self) -> dict[str, str]:
        """Each name's manifest; the outermost, since fixtures and examples borrow names."""
        manifests = sorted(self.project.named.get("package.json", ()), key=len, reverse=True)
        return {str((self._read(each) or {}).get("name")): each for each in manifests}

    @remembered
    def _configs(self, folder: str) -> list[str]:
        """Those of the nearest folder that has any, with tsconfig.json before tsconfig.app.json."""
        for above in ancestors(inside(folder, "file")):
            files = self.project.folders.get(above, ())
            if found := [path for path in files if _CONFIG.fullmatch(basename(path))]:
                return sorted(found, key=len)
        return []

    @remembered
    def _aliases(self, config: str) -> _Aliases:
        folder = dirname(config)
        aliases = _Aliases(None, {}, folder)
        for name in _strings((self._read(config) or {}).get("extends")):
            stems = [inside(folder, name)] if name.startswith(".") else self._in_workspace(name)
            endings = ("", ".json", "/tsconfig.json")
            base = self.project.first(stem + ending for stem in stems for ending in endings)
            if base and (inherited := self._aliases(base)):
                aliases = _overlaid(aliases, inherited)
        options = self._section(config, "compilerOptions")
        url, paths = options.get("baseUrl"), options.get("paths")
        base_url = inside(folder, url) if isinstance(url, str) else None
        return _overlaid(
            aliases, _Aliases(base_url, paths if isinstance(paths, dict) else {}, folder)
        )

    def _section(self, path: str, key: str) -> dict[str, Any]:
        section = (self._read(path) or {}).get(key)
        return section if isinstance(section, dict) else {}

    @remembered
    def _read(self, path: str) -> dict[str, Any]:
        """JSON with comments and trailing commas. A broken file says nothing."""
        try:
            settings = json.loads(strict_json(self.project.text(path)))
        except (ValueError, RecursionError):
            return {}
        return settings if isinstance(settings, dict) else {}


def package_name(module: str) -> str:
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def _overlaid(under: _Aliases, over: _Aliases) -> _Aliases:
    base_url = under.base_url if over.base_url is None else over.base_url
    return (over if over.paths else under)._replace(base_url=base_url)


def _mapped(patterns: dict[str, Any], name: str) -> Iterator[str]:
    """What `name` maps to: exactly, and then by the patterns with a `*`, longest first."""
    yield from _strings(patterns.get(name))
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            matched = name[len(before) :].removesuffix(after)
            yield from (each.replace("*", matched) for each in _strings(patterns[pattern]))


def _strings(value: object) -> Iterator[str]:
    """Every path in a setting, under whatever conditions."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _sources(manifest: str, entries: Iterable[str]) -> Iterator[str]:
    """An entry point is often built from a source of the same name, and not checked in."""
    for entry in entries:
        for path in (entry, *(_BUILT.sub(folder, entry) for folder in ("src/", "source/", ""))):
            yield inside(dirname(manifest), path)
