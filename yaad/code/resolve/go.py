"""Go's imports: a package is a folder, named from the go.mod above it."""

import re
from posixpath import dirname, normpath

from yaad.code.resolve.project import Project, Resolver
from yaad.model.outline import Import

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)


class GoResolver(Resolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._manifests = sorted(p for p in project.paths if f"/{p}".endswith("/go.mod"))

    def files(self, importer: str, imported: Import) -> list[str]:
        for manifest in self._manifests:
            module = _MODULE.search(self.project.text(manifest))
            if module and f"{imported.module}/".startswith(f"{module[1]}/"):
                folder = normpath(f"./{dirname(manifest)}/{imported.module[len(module[1]) :]}")
                inside = self.project.folders.get("" if folder == "." else folder, [])
                if found := [p for p in inside if p.endswith(".go") and not p.endswith("_test.go")]:
                    return found
        return []

    def library(self, imported: Import) -> str | None:
        host, *rest = [
            part for part in imported.module.split("/") if not re.fullmatch(r"v\d+", part)
        ]
        return rest[:2][-1].partition(".")[0] if "." in host and rest else None
