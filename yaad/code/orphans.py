"""Finds the files that still import one that was deleted or renamed.

The graph cannot say: an import of a missing file makes no edge.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from yaad.code.languages import family_of
from yaad.code.nodes import Unparsed
from yaad.code.resolve import Wirer
from yaad.code.resolve.project import Project, homes
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.model.outline import Outline, short_name


class Vanished(NamedTuple):
    """`successor` is the file's new path, or its old one if it was deleted."""

    version: Version
    successor: str


def find_orphans(bench: Workbench, vanished: Sequence[Vanished]) -> Iterator[tuple[str, str]]:
    """Each importer, with the path it misses. They are resolved as if the files were back."""
    gone = {each.version.path: each for each in vanished if family_of(each.version.path)}
    if not gone:
        return
    lost = {}
    for path, each in gone.items():
        with suppress(Unparsed):
            if syntax := bench.syntax(each.version):
                lost[path] = syntax.outline()
    index, text = bench.current_index(), cache(bench.checkout.text)
    present = index.paths()
    families = set(map(family_of, gone))
    folders = set(map(dirname, gone))
    names = {splitext(basename(p))[0] for p in gone} | set(map(basename, folders - {""}))
    names |= {
        short_name(each.name)
        for own in lost.values()
        for each in own.definitions
        if each.name in own.keys and "." not in each.name
    }
    suspects = index.files(
        [
            path
            for path in present
            if family_of(path) in families
            and (dirname(path) in folders or any(name in text(path) for name in names))
        ]
    )

    @cache
    def outline(path: str) -> Outline:
        if path in gone:
            return lost.get(path) or Outline()
        file = suspects.get(path) or index.files([path]).get(path)
        return file.outline if file else Outline()

    wirer = Wirer(Project({*present, *gone}, outline, text, homes(lost, index.homes)))
    for path, file in sorted(suspects.items()):
        for imported in wirer.wire(path).imports:
            if imported in gone and gone[imported].successor not in (path, *file.wiring.imports):
                yield path, imported
