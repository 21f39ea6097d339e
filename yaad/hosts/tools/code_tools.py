"""The tools that read the code."""

from textwrap import indent
from typing import Annotated, Literal

from pydantic import Field

from yaad.engine import Backstage, Yaad
from yaad.hosts.tools.declaration import About, Tool, described
from yaad.hosts.tools.results import bullets, fitted, line
from yaad.model.errors import InvalidInput
from yaad.model.kinds import IN_DOUBT
from yaad.model.records import ImpactedFile, Memory
from yaad.text.answers import (
    CODE_HITS,
    FILES,
    Glimpse,
    Remarked,
    code_section,
    describe_omitted,
    impact_sections,
    why_sections,
)
from yaad.text.descriptions import finding_bullet, one_line
from yaad.text.fitting import Section
from yaad.text.outrun import by_cause, describe_nearby

_DIFFS = 20
Limit = Annotated[int | None, Field(ge=1)]


@Tool.that("reads")
def impact(
    memory: Yaad,
    targets: About = None,
    staged: bool = False,
    diff: Annotated[str | None, described("A git range: main...HEAD")] = None,
    check: Annotated[bool, described("Instead, what the change breaks")] = False,
    *,
    limit: Limit = None,
) -> str:
    """The memories, files and tests that a change would reach."""
    if check:
        if targets:
            raise InvalidInput("A check is of a whole change. Leave out `targets`.")
        return _check(memory, staged, diff, limit)
    found = memory.impact(*targets or (), limit=limit or FILES, staged=staged, diff=diff)
    if_none = "The change reaches nothing that yaad knows of."
    return fitted(impact_sections(found, limit), _item, limit, if_none, cut=describe_omitted(found))


@Tool.that("reads")
def stale(
    memory: Yaad,
    targets: About = None,
    severity: Literal["refuted", "doubtful", "nearby"] | None = None,
    diffs: bool = False,
    limit: Limit = None,
) -> str:
    """The memories that the code has refuted or put in doubt, with the grounds."""
    found = memory.stale(*targets or (), diffs=diffs, severity=severity)
    listed = [m for m in found if diffs or severity == "nearby" or m.severity in IN_DOUBT]
    nearby = [each for each in found if each not in listed]
    worst_first = [each for group in by_cause(listed).values() for each in group]
    advice = "The `update` tool settles each: confirm if it still holds, else revise or forget.\n"
    rest = describe_nearby(nearby) if nearby else ""
    limit = limit or (_DIFFS if diffs else None)
    text = fitted(
        [Section("", worst_first).first(limit)], _with_grounds, limit, "", said=advice + rest
    )
    return text + advice + rest if listed else rest or "Nothing is stale."


@Tool.that("reads")
def why(
    memory: Yaad,
    target: Annotated[str, described("path:line or path::symbol")],
    *,
    limit: Limit = None,
) -> str:
    """The decisions and bugs behind some code."""
    sections = why_sections(memory.why(target), limit)
    return fitted(sections, _item, limit, "No memory is tied to that code.")


@Tool.that("reads")
def search_code(memory: Yaad, query: str, *, limit: Limit = None) -> str:
    """Find symbols by name or description."""
    hits = memory.search_code(query, limit=limit or CODE_HITS)
    return fitted([code_section(hits, limit)], _code_hit, limit, "No code matches that.")


def _check(memory: Yaad, staged: bool, diff: str | None, limit: int | None) -> str:
    found, notes, _ = Backstage(memory).check_for_a_model(staged=staged, diff=diff)
    said = "".join(f"{each}\n" for each in notes)
    sections = [Section("", found).first(limit)]
    return fitted(sections, finding_bullet, limit, "Nothing to object to.\n", said=said) + said


def _with_grounds(memory: Memory) -> str:
    diffs = [a.change.diff.rstrip() for a in memory.anchors if a.change and a.change.diff]
    return "\n".join(
        [
            line(memory, *["nearby"] * (memory.severity == "nearby"), grounds=3),
            *(indent(diff, "    ") for diff in diffs),
        ]
    )


def _item(item: Remarked | ImpactedFile | str) -> str:
    if isinstance(item, Remarked):
        return line(item.memory, *item.remarks)
    return f"- {item}" if isinstance(item, str) else f"- {item.path}: {'; '.join(item.reasons)}"


def _code_hit(glimpse: Glimpse) -> str:
    hit, memories, _ = glimpse
    details = [one_line(text, 200) for text in (hit.signature or hit.snippet, hit.doc) if text]
    for title, names in (("called by", hit.callers), ("calls", hit.callees)):
        details += [f"{title} {', '.join(names)}"] if names else []
    details += filter(None, [*bullets(memories.items), memories.rest])
    return "\n  ".join([f"{hit.path}:{hit.line} {hit.name} ({hit.kind})", *details])
