"""JavaScript's and TypeScript's imports."""

from posixpath import dirname, join, normpath, splitext

from yaad.code.resolve.project import Resolver
from yaad.model.outline import Import

_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".json")


class EcmascriptResolver(Resolver):
    def files(self, importer: str, imported: Import) -> list[str]:
        if not imported.module.startswith("."):
            return []
        path = normpath(join(dirname(importer), imported.module))
        stem, extension = splitext(path)
        # TypeScript imports `./a.js` to mean a.ts.
        stems = [path, normpath(join(path, "index")), *([stem] if extension in _EXTENSIONS else [])]
        options = [path, *(each + ending for each in stems for ending in _EXTENSIONS)]
        return [option for option in options if option in self.project.paths][:1]

    def library(self, imported: Import) -> str | None:
        if imported.module.startswith((".", "/", "node:", "@/", "~", "#")):
            return None
        return "/".join(imported.module.split("/")[: 2 if imported.module[0] == "@" else 1])
