"""C#'s namespaces, and the `using` lines that hold throughout a project."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from yaad.code.resolve.packages import PackageResolver, enclosing
from yaad.code.resolve.project import ancestors, remembered
from yaad.code.resolve.resolver import NAMESPACE, Keyword, Target
from yaad.model.outline import EVERYWHERE, Import, package_key, qualify

_USING = re.compile(r"""<Using\s+Include=["']([\w.]+)""")


class CSharpResolver(PackageResolver):
    keywords: ClassVar = {"this": Keyword.INSTANCE, "base": Keyword.BASE}
    kin = ("csharp",)

    def steps(self, imported: Import) -> list[str]:
        return [step for step in super().steps(imported) if step != "global"]

    def owner(self, steps: Sequence[str]) -> str:
        return "" if steps[:1] == ["System"] else super().owner(steps)

    def implicit(self, path: str, name: str) -> Target | None:
        """An attribute is named without its ending."""
        return super().implicit(path, name) or super().implicit(path, f"{name}Attribute")

    def fallback(self, path: str, name: str) -> Target:
        """`Results.Failure` may go on from a namespace that the file is in."""
        if not path.startswith(NAMESPACE):
            for package in enclosing(self.packages(path)):
                if homes := self.project.homes(package_key(qualify(package, name))):
                    self.project.outline(homes[0])
                    return Target(NAMESPACE + qualify(package, name))
        return super().fallback(path, name)

    def visible(self, path: str) -> Iterable[str]:
        yield from enclosing(reversed(self.packages(path)))
        yield from super().visible(path)
        yield ""
        yield from self._everywhere(self._project_of(path)) or ()

    def _project_of(self, path: str) -> str:
        return next((folder for folder in ancestors(path) if any(self._manifests(folder))), "")

    def _manifests(self, folder: str) -> Iterator[str]:
        return (each for each in self.project.folders.get(folder, ()) if each.endswith(".csproj"))

    @remembered
    def _everywhere(self, project: str) -> list[str]:
        found = [
            ".".join(self.steps(each))
            for path in self.project.homes(EVERYWHERE)
            if self._project_of(path) == project
            for each in self.project.outline(path).imports
            if each.scope == EVERYWHERE
        ]
        for manifest in self._manifests(project):
            found += _USING.findall(self.project.text(manifest))
        return found
