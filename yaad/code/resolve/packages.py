"""Languages whose names belong to a package or namespace, whichever file they are written in."""

import re
from collections.abc import Iterable, Sequence

from yaad.code.checkout import is_test
from yaad.code.languages import family_of
from yaad.code.resolve.project import nearest, remembered
from yaad.code.resolve.resolver import NAMESPACE, Place, Resolver, Target
from yaad.model.outline import ROOT, Import, extension_key, parent_name, qualify, short_name


class PackageResolver(Resolver):
    """`kin` are the families whose names it can use."""

    members_are_in_scope = True
    kin: tuple[str, ...]

    def locate(self, importer: str, imported: Import) -> Place | None:
        steps = self.steps(imported)
        for start in self.import_roots(importer):
            # What follows the first name that a file defines is nested in it.
            for at, name in enumerate(steps):
                package = ".".join(filter(None, [start, *steps[:at]]))
                may_be_named = package or len(steps) == 1 or imported.name == "*"
                if may_be_named and (found := self._defined(importer, [package], name)):
                    return Place(found.path, tuple(steps[at:]))
        for each in self._published(importer, extension_key(steps[-1])) if steps else ():
            if ".".join(steps[:-1]) in self.packages(each):
                return Place(each)
        own = {self.owner(package.split(".")) for package in self.packages(importer)}
        return Place(NAMESPACE + ".".join(steps)) if self.owner(steps) in own else None

    def library(self, imported: Import) -> str | None:
        return self.owner(self.steps(imported)) or None

    def binding(self, imported: Import) -> Import:
        return imported._replace(alias=imported.alias or "".join(self.steps(imported)[-1:]))

    def implicit(self, path: str, name: str) -> Target | None:
        if path.startswith(NAMESPACE):
            return self._defined("", [path.removeprefix(NAMESPACE)], name)
        return self._defined(path, self._visible(path) or (), name)

    def fallback(self, path: str, name: str) -> Target:
        if path.startswith(NAMESPACE):
            return Target(NAMESPACE + qualify(path.removeprefix(NAMESPACE), name))
        return Target(NAMESPACE + name.removeprefix(ROOT))

    def added(self, type_: Target, name: str) -> Target | None:
        return self._defined(type_.path, self.packages(type_.path), f"{type_.name}.{name}")

    @remembered
    def extensions(self, path: str, name: str) -> list[Target]:
        if not (homes := self._published(path, extension_key(name))):
            return []
        named = [self.steps(each) for each in self.project.outline(path).imports]
        visible = {*(self._visible(path) or ())}
        visible |= {".".join(steps[:-1]) for steps in named if steps[-1:] == [name]}
        return [
            Target(home, each)
            for home in homes
            if not visible.isdisjoint(self.packages(home))
            for each in self.project.outline(home).receivers
            if short_name(each) == name and self._is_open(path, Target(home, each))
        ]

    def steps(self, imported: Import) -> list[str]:
        """The names in an import, less any type arguments."""
        return re.findall(r"\w+", f"{imported.module.partition('<')[0]} {imported.name}")

    def owner(self, steps: Sequence[str]) -> str:
        """The project or library that a package is of; empty for the platform's own."""
        return "".join(steps[:1])

    def import_roots(self, path: str) -> Sequence[str]:
        """The packages that an import may start from."""
        return [""]

    def packages(self, path: str) -> Sequence[str]:
        return self.project.outline(path).packages or [""]

    def visible(self, path: str) -> Iterable[str]:
        """The packages whose names the file uses bare, nearest first."""
        yield from self.packages(path)
        for each in self.project.outline(path).imports:
            if each.name == "*":
                yield ".".join(self.steps(each))

    @remembered
    def _visible(self, path: str) -> list[str]:
        return list(dict.fromkeys(self.visible(path)))

    def _defined(self, user: str, packages: Iterable[str], name: str) -> Target | None:
        homes = self._published(user, name)
        for package in packages if homes else ():
            for home in homes:
                if package in self.packages(home) and self._is_open(user, Target(home, name)):
                    return Target(home, name)
        return None

    def _published(self, user: str, key: str) -> list[str]:
        """Nearest first. Code that is not a test sees no test."""
        sees_tests = not user or is_test(user)
        homes = [each for each in self.project.homes(key) if family_of(each) in self.kin]
        return nearest((each for each in homes if sees_tests or not is_test(each)), user)

    def _is_open(self, user: str, definition: Target) -> bool:
        return user == definition.path or definition.name not in (
            self._private(definition.path) or ()
        )

    @remembered
    def _private(self, path: str) -> set[str]:
        """What is for its own file alone. A part of a C# class shares even its private members."""
        definitions = self.project.outline(path).definitions
        return {
            each.name
            for each in definitions
            if re.match(r"(?:@\S+ )*(?:file)?private |file ", each.signature)
            and not (path.endswith(".cs") and "." in each.name)
        }


def enclosing(packages: Iterable[str]) -> Iterable[str]:
    """Each package, then those around it."""
    for package in packages:
        while package:
            yield package
            package = parent_name(package)
