"""Java's, Kotlin's and Scala's packages, which hold the classes of all three."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from yaad.code.resolve.packages import PackageResolver
from yaad.code.resolve.resolver import Keyword
from yaad.model.outline import Import, qualify

_PLATFORM = ("java", "javax", "jdk", "sun", "kotlin", "scala")
_DOMAINS = ("com", "org", "net", "io", "dev", "edu")
_UMBRELLAS = ("google", "apache", "fasterxml", "squareup", "github")  # say nothing of the library


class JavaResolver(PackageResolver):
    kin = ("java", "kotlin", "scala")

    def owner(self, steps: Sequence[str]) -> str:
        if not steps or steps[0] in _PLATFORM:
            return ""
        if steps[0] not in _DOMAINS or len(steps) == 1:
            return steps[0]
        return steps[:3][-1] if steps[1] in _UMBRELLAS else steps[1]


class KotlinResolver(JavaResolver):
    keywords: ClassVar = {**JavaResolver.keywords, "it": Keyword.UNKNOWN}

    def steps(self, imported: Import) -> list[str]:
        """What a companion object defines is named for its class."""
        return [step for step in super().steps(imported) if step != "Companion"]


class ScalaResolver(JavaResolver):
    calls_need_brackets = False

    def steps(self, imported: Import) -> list[str]:
        return [step for step in super().steps(imported) if step != "_root_"]

    def import_roots(self, path: str) -> list[str]:
        return [*reversed(self.packages(path)), ""]

    def visible(self, path: str) -> Iterable[str]:
        yield from reversed(self.packages(path))
        for package in super().visible(path):
            yield from (qualify(root, package) for root in self.import_roots(path))
