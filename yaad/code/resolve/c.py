"""C's and C++'s includes, with no knowledge of the compiler's flags: any folder may be searched."""

from posixpath import basename, dirname, splitext

from yaad.code.resolve.project import ancestors, inside, remembered
from yaad.code.resolve.resolver import Place, Resolver, Target
from yaad.model.outline import FUNCTION_KINDS, Import

_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_SYSTEM_FOLDERS = frozenset("sys arpa net netinet linux asm bits mach machine experimental".split())


class CResolver(Resolver):
    members_are_in_scope = True
    opens_namespaces = True

    def locate(self, importer: str, imported: Import) -> Place | None:
        header = imported.module.strip('"<>')
        found = self.project.ending_with(header, importer)
        if imported.module.startswith('"'):
            found[:0] = [inside(folder, header) for folder in ancestors(importer)]
        elif "/" not in header or header.partition("/")[0] in _SYSTEM_FOLDERS:
            # <time.h> is the system's, unless the project publishes a header of that name.
            found = [path for path in found if f"/{path}".endswith(f"/include/{header}")]
        path = self.project.first(found)
        return Place(path) if path else None

    def library(self, imported: Import) -> str | None:
        folder, slash, _ = imported.module.strip('"<>').partition("/")
        return folder if slash and folder.isidentifier() and folder not in _SYSTEM_FOLDERS else None

    def implementation(self, declared: Target) -> Target:
        if declared.path.endswith(_SOURCES):
            return declared
        return Target(
            (self._implemented(declared.path) or {}).get(declared.name, declared.path),
            declared.name,
        )

    @remembered
    def _implemented(self, header: str) -> dict[str, str]:
        """The functions in the sources that include a header, and share its name or its folder."""
        stem = splitext(basename(header))[0]
        namesakes = [
            p for ending in _SOURCES for p in self.project.ending_with(stem + ending, header)
        ]
        beside = [path for path in self.project.folders[dirname(header)] if path.endswith(_SOURCES)]
        homes: dict[str, str] = {}
        for source in dict.fromkeys(namesakes + beside):
            outline = self.project.outline(source)
            if any(self.locate(source, each) == Place(header) for each in outline.imports):
                for each in outline.definitions:
                    if each.kind in FUNCTION_KINDS and not each.signature.startswith("static "):
                        homes.setdefault(each.name, source)
        return homes
