"""The code of today that a commit changed."""

import re
from collections.abc import Mapping, Sequence

from yaad.code.changes import narrowed
from yaad.code.checkout import is_test
from yaad.code.git import FileChange
from yaad.code.languages import language_of
from yaad.code.workbench import Workbench

_PROSE = re.compile(r"(?:^|/)(?:docs?|examples?|\.yaad)/|\.(?:md|rst|txt|lock)$|(?:^|/)[A-Z]+$")
_MOST_FILES, _MOST_ANCHORS = 6, 8


def code_in(changes: Sequence[FileChange]) -> list[FileChange]:
    """Without documents, examples and tests."""
    return [each for each in changes if not (_PROSE.search(each.path) or is_test(each.path))]


def changed_code(
    bench: Workbench, changes: Sequence[FileChange], renamed: Mapping[str, str]
) -> list[str]:
    """The symbols that differ, or else the files, as far as they still exist."""
    targets = []
    for change in changes[:_MOST_FILES]:
        path = renamed.get(change.path, change.path)
        if today := bench.today(path):
            is_comparable = language_of(path) and not bench.git.is_partial  # it would fetch each
            symbols = _changed_symbols(bench, change) if is_comparable else []
            syntax = bench.syntax(today) if symbols else None
            targets += [f"{path}::{name}" for name in symbols if syntax and name in syntax.sites]
            targets += [] if symbols else [path]
    return targets[:_MOST_ANCHORS]


def _changed_symbols(bench: Workbench, change: FileChange) -> list[str]:
    """Those that it removed are left out: their file stands for them."""

    def compare() -> list[str]:
        before, after = bench.blob(change.old_path, change.old), bench.blob(change.path, change.new)
        syntax = bench.syntax(after)
        names = (each.symbol for each in narrowed(bench, change.path, before, after))
        return [name for name in names if name and syntax and name in syntax.sites]

    return list(bench.answers.recalled(("changed symbols", *change), compare))
