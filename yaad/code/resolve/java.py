"""Java's imports: a class is in a file of its name, which declares its package."""

from posixpath import dirname

from yaad.code.resolve.project import inside
from yaad.code.resolve.resolver import Place, Resolver, Target
from yaad.model.outline import Import

_PLATFORM = ("java", "javax", "jdk", "sun")
_DOMAINS = ("com", "org", "net", "io", "dev", "edu")


class JavaResolver(Resolver):
    members_are_in_scope = True
    shares_package = True

    def locate(self, importer: str, imported: Import) -> Place | None:
        parts = imported.module.split(".") + ([] if imported.name == "*" else [imported.name])
        # What follows the class is a nested class or a static member.
        for end in range(len(parts), 1, -1):
            if path := self._file(importer, ".".join(parts[: end - 1]), parts[end - 1]):
                return Place(path, tuple(parts[end - 1 :]))
        return None

    def library(self, imported: Import) -> str | None:
        parts = imported.module.split(".")
        folder = f"/{'/'.join(parts)}"
        if parts[0] in _PLATFORM or (
            imported.name == "*"
            and any(f"/{each}".endswith(folder) for each in self.project.folders)
        ):
            return None
        if parts[0] not in _DOMAINS or len(parts) == 1:
            return parts[0]
        # An umbrella's name, as in com.google.gson, says nothing of the library.
        return (
            parts[:3][-1] if parts[1] in ("google", "apache", "fasterxml", "squareup") else parts[1]
        )

    def implicit(self, path: str, name: str) -> Target | None:
        if f"{name}.java" not in self.project.named:
            return None
        outline = self.project.outline(path)
        packages = [
            *outline.packages,
            *(each.module for each in outline.imports if each.name == "*"),
        ]
        beside = self.project.first([inside(dirname(path), f"{name}.java")])
        found = beside or next(
            filter(None, (self._file(path, each, name) for each in packages)), None
        )
        return Target(found, name) if found else None

    def _file(self, importer: str, package: str, name: str) -> str | None:
        candidates = self.project.ending_with(f"{name}.java", importer)
        return next((p for p in candidates if package in self.project.outline(p).packages), None)
