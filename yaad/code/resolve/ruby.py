"""Ruby's `require`, and its constants, which any file may define and an autoloader will find."""

from posixpath import basename, dirname, splitext
from typing import ClassVar

from yaad.code.checkout import is_test
from yaad.code.languages import family_of
from yaad.code.resolve.project import inside, nearest, remembered
from yaad.code.resolve.resolver import Keyword, Place, Resolver, Target
from yaad.model.outline import Import, short_name

_LOAD_PATH = ("", "lib", "test", "spec")
_STANDARD = frozenset(
    """
    base64 bigdecimal cgi csv date delegate digest English erb etc fileutils forwardable io ipaddr
    json logger monitor net open3 openssl optparse ostruct pathname pp securerandom set shellwords
    singleton socket stringio strscan tempfile time timeout tmpdir uri yaml zlib
    """.split()
)


class RubyResolver(Resolver):
    keywords: ClassVar = {"self": Keyword.TYPE, "super": Keyword.BASE}
    members_are_in_scope = True
    calls_need_brackets = False

    def locate(self, importer: str, imported: Import) -> Place | None:
        file = f"{imported.module.removesuffix('.rb')}.rb"
        if file.startswith("."):
            found = [inside(dirname(importer), file)]
        else:
            found = self.project.ending_with(file, importer)
            found = [p for p in found if basename(p.removesuffix(file)[:-1]) in _LOAD_PATH]
        return Place(path) if (path := self.project.first(found)) else None

    def library(self, imported: Import) -> str | None:
        top = imported.module.partition("/")[0]
        return None if top in _STANDARD or top.startswith(".") else top

    def implicit(self, path: str, name: str) -> Target | None:
        """A method outside any class is seen only where its file is required."""
        return self._home(path, name) if name[:1].isupper() else None

    def added(self, type_: Target, name: str) -> Target | None:
        return self._home(type_.path, f"{type_.name}.{name}")

    @remembered
    def _home(self, user: str, name: str) -> Target | None:
        """Of the files that open a class, the one that is named for it."""
        homes = [path for path in self.project.homes(name) if family_of(path) == "ruby"]
        if "." not in name and not is_test(user):
            homes = [path for path in homes if not is_test(path)]
        if not homes:
            return None
        stem = short_name(name).replace("_", "").lower()
        home = min(
            nearest(homes, user),
            key=lambda path: (splitext(basename(path))[0].replace("_", "") != stem, is_test(path)),
        )
        self.project.outline(home)
        return Target(home, name)
