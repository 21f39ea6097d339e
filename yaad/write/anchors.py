"""Ties notes to the code and the entities that they speak of."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from yaad.code.mentions import Directory, names_in
from yaad.code.targets import find_line
from yaad.code.workbench import Workbench
from yaad.freshness.basis import basis_today
from yaad.model.kinds import COMMIT_SOURCE, HISTORICAL_KINDS
from yaad.text.tokenizer import STOP_WORDS
from yaad.write.notes import Note

_MAX_FOUND = 20  # a pasted stack trace should not tie a memory to everything
_WORD = re.compile(r"@?\w(?:[\w./+-]*[\w+])?")
# Quoted as code, or capitalised in mid-sentence or mid-word: `ruff`, Redis, PostgreSQL.
_PROPER_NAME = re.compile(
    r"`([\w@./+-]{2,40})`|(?:(?<=[a-z,] )(?=[A-Z])|\b(?=\w{1,20}[A-Z]))([A-Za-z][\w+#]{1,40})",
    re.ASCII,
)


def ground(notes: Sequence[Note], bench: Workbench) -> None:
    """Fill in each note's snapshots and entities. Raises NotFound for a wrong `about`."""
    given = [[find_line(bench, each) for each in note.about] for note in notes]
    names = [names_in("" if note.scope == "user" else note.text) for note in notes]
    # Libraries are plain words, so any text may name one; they change too seldom to re-index for.
    never_indexed = bench.git.git_dir and not bench.index.is_built()
    index = bench.current_index() if any(names) or any(given) or never_indexed else bench.index
    directory, libraries = Directory(index, names), index.libraries()
    snapshot = cache(bench.snapshot)

    for note, targets, named in zip(notes, given, names, strict=True):
        ties = {(each.path, each.symbol): "area" if each.is_area else "exact" for each in targets}
        files = directory.files(named)[:_MAX_FOUND]
        for place in directory.symbols(named, [*files, *(path for path, _ in ties)])[:_MAX_FOUND]:
            ties.setdefault(place, "mentioned")
        for path in files:
            if all(path != tied for tied, _ in ties):
                ties[path, None] = "named"
        note.snapshots = [snapshot(tie, *place) for place, tie in ties.items()]
        is_dated = note.kind in HISTORICAL_KINDS or (note.source or "").startswith(COMMIT_SOURCE)
        if note.scope != "user" and not is_dated:
            note.basis = basis_today(bench, note.text, note.snapshots)
        note.entities = _entities(note.text, libraries)


def _entities(text: str, libraries: Collection[str]) -> dict[str, str]:
    found = {(quoted or bare).lower(): "concept" for quoted, bare in _PROPER_NAME.findall(text)}
    if libraries:
        found |= {word: "library" for word in _WORD.findall(text.lower()) if word in libraries}
    return dict([each for each in found.items() if each[0] not in STOP_WORDS][:_MAX_FOUND])
