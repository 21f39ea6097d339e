"""Shows an edit as a few lines before and after."""

from textwrap import dedent

from yaad.code.statements import Statement
from yaad.code.version import Version
from yaad.freshness.passages import Point
from yaad.freshness.vocabulary import words_of
from yaad.model.records import Ground
from yaad.text.redaction import Redactor

_LINES = 3
_LINE_CHARACTERS = 160


def ground_of(point: Point) -> Ground:
    passage, (before, after, *_) = point.passage, point.edit
    # Where a statement went, the nearest place in today's file is what it was part of.
    above = before.lineage()[0].tokens if before and before.lineage() else None
    place = after or next((each for each in passage.new if each.tokens == above), None)
    return redacted(
        Ground(
            (passage.now or passage.then).path,
            (place or next(iter(passage.new), None) or point.edit.statements[0]).line,
            _excerpt(passage.then, before, passage.old, point.keys, is_whole=after is None),
            _excerpt(passage.now, after, passage.new, point.keys, is_whole=before is None),
            point.reason,
        )
    )


def redacted(ground: Ground) -> Ground:
    """Grounds go to agents and into comments on pull requests."""
    texts = map(Redactor().text, (ground.before, ground.after, ground.reason))
    before, after, reason = texts
    return Ground(ground.path, ground.line, before, after, reason, ground.commit)


def quoted(lines: list[str]) -> str:
    kept = dedent("\n".join(each.rstrip() for each in lines[:_LINES])).split("\n")
    return "\n".join(
        each if len(each) <= _LINE_CHARACTERS else f"{each[:_LINE_CHARACTERS]}…" for each in kept
    )


def _excerpt(
    version: Version | None,
    statement: Statement | None,
    among: list[Statement],
    keys: list[str],
    *,
    is_whole: bool,
) -> str:
    """One that came or went `is_whole`, with what it governs."""
    if not (version and statement):
        return ""
    below = [
        each.end_line for each in among if is_whole and each.parent and statement in each.lineage()
    ]
    lines = version.lines[statement.line - 1 : max([statement.end_line, *below])]
    if len(lines) > _LINES and not below:  # a long statement: from where it changed
        words = words_of(keys)
        lines = lines[
            next((n for n, line in enumerate(lines) if any(w in line for w in words)), 0) :
        ]
    if lines and len(lines[0]) > _LINE_CHARACTERS and not version.is_code:
        return quoted([" ".join(statement.tokens)])  # one member of minified JSON
    return quoted(lines)
