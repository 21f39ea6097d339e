"""PHP's namespaces. A class is found by what it declares, so no autoloader's rules are needed."""

from collections.abc import Sequence
from posixpath import dirname
from typing import ClassVar

from yaad.code.resolve.packages import PackageResolver
from yaad.code.resolve.project import inside
from yaad.code.resolve.resolver import NAMESPACE, Keyword, Place, Target
from yaad.model.outline import ROOT, Import, qualify


class PhpResolver(PackageResolver):
    keywords: ClassVar = {
        "$this": Keyword.INSTANCE,
        "self": Keyword.TYPE,
        "static": Keyword.TYPE,
        "parent": Keyword.BASE,
    }
    members_are_in_scope = False
    kin = ("php",)

    def locate(self, importer: str, imported: Import) -> Place | None:
        if imported.name != "*":
            return super().locate(importer, imported)
        included = imported.module.removeprefix("./")
        found = [inside(dirname(importer), included), *self.project.ending_with(included, importer)]
        return Place(path) if (path := self.project.first(found)) else None

    def library(self, imported: Import) -> str | None:
        is_namespaced = imported.name != "*" and len(self.steps(imported)) > 1
        return super().library(imported) if is_namespaced else None

    def visible(self, path: str) -> Sequence[str]:
        return self.packages(path)

    def implicit(self, path: str, name: str) -> Target | None:
        """A function or a constant that its namespace lacks is the global one."""
        found = super().implicit(path, name)
        if not found and not path.startswith(NAMESPACE) and (name[:1].islower() or name.isupper()):
            return super().implicit(NAMESPACE, name)
        return found

    def fallback(self, path: str, name: str) -> Target:
        if name == ROOT or path.startswith(NAMESPACE):
            return super().fallback(path, name)
        return Target(NAMESPACE + qualify(self.packages(path)[0], name))
