"""JavaScript's and TypeScript's imports."""

import re
from posixpath import dirname

from yaad.code.resolve.manifests import Manifests, package_name
from yaad.code.resolve.project import Project, inside, remembered
from yaad.code.resolve.resolver import Place, Resolver
from yaad.model.outline import Import

_EXTENSIONS = ".ts .tsx .mts .cts .js .jsx .mjs .cjs .d.ts .json .vue .svelte".split()
_COMPILED = re.compile(r"\.(d\.[cm]?ts|[cm]?js|jsx)$")
_NODE = frozenset(
    """
    assert buffer child_process crypto dns events fs http http2 https module net os path process
    querystring readline stream timers tls tty url util vm worker_threads zlib
    """.split()
)


class EcmascriptResolver(Resolver):
    main_export = "default"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._manifests = Manifests(project)

    def locate(self, importer: str, imported: Import) -> Place | None:
        path = self._module(importer, imported.module) if imported.module else importer
        return Place(path, () if imported.name in ("", "*") else (imported.name,)) if path else None

    def library(self, imported: Import) -> str | None:
        if imported.module.startswith((".", "/", "node:", "@/", "~", "#", "$")):
            return None
        name = package_name(imported.module)
        return None if name in _NODE else name

    @remembered
    def _module(self, importer: str, name: str) -> str | None:
        name = name.partition("?")[0]  # a bundler's `./icon.svg?raw`
        if name.startswith("."):
            return self._file(inside(dirname(importer), name))
        return next(filter(None, map(self._file, self._manifests.candidates(importer, name))), None)

    def _file(self, path: str) -> str | None:
        # TypeScript imports `./a.js` to mean a.ts.
        stems = (path, _COMPILED.sub("", path), inside(path, "index"))
        return self.project.first([path, *(stem + each for stem in stems for each in _EXTENSIONS)])
