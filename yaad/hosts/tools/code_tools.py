"""The tools that read the code."""

from textwrap import indent
from typing import Annotated, Literal

from pydantic import Field

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import About, Tool, described
from yaad.hosts.tools.results import bullets, data, first, line, section
from yaad.model.kinds import IN_DOUBT
from yaad.model.records import CodeHit, Memory
from yaad.text.descriptions import describe_link, one_line
from yaad.text.outrun import by_cause, describe_nearby


@Tool.that("reads")
def impact(
    memory: Yaad,
    targets: About = None,
    staged: bool = False,
    diff: Annotated[str | None, described("A git range: main...HEAD")] = None,
    *,
    limit: int = 20,
) -> str:
    """The memories, files and tests that a change would reach."""
    found = memory.impact(*targets or (), limit=limit, staged=staged, diff=diff)
    lines = [
        *section("Memories", (line(m.memory, m.reason) for m in found.memories)),
        *section("Files", (f"- {each.path}: {'; '.join(each.reasons)}" for each in found.files)),
        *section("Tests", (f"- {path}" for path in found.tests)),
        *section("Importers unknown", (f"- {path}" for path in found.unanalysed)),
    ]
    return data(lines, "The change reaches nothing that yaad knows of.")


@Tool.that("reads")
def stale(
    memory: Yaad,
    targets: About = None,
    severity: Literal["refuted", "doubtful", "nearby"] | None = None,
    diffs: bool = False,
    limit: Annotated[int, Field(ge=1)] = 20,
) -> str:
    """The memories that the code has refuted or put in doubt, with the grounds."""
    found = memory.stale(*targets or (), diffs=diffs, severity=severity)
    listed = [m for m in found if diffs or severity == "nearby" or m.severity in IN_DOUBT]
    nearby = [each for each in found if each not in listed]
    worst_first = [each for group in by_cause(listed).values() for each in group]
    lines = first([_with_grounds(each) for each in worst_first], limit)
    advice = "The `update` tool settles each: confirm if it still holds, else revise or forget.\n"
    rest = describe_nearby(nearby) if nearby else ""
    return data(lines) + advice + rest if listed else rest or "Nothing is stale."


@Tool.that("reads")
def why(memory: Yaad, target: Annotated[str, described("path:line or path::symbol")]) -> str:
    """The decisions and bugs behind some code."""
    found = memory.why(target)
    lines = [
        *section(found.target, bullets(found.memories)),
        *section("Because", bullets(found.causes)),
        *section("Links", map(describe_link, found.links)),
    ]
    return data(lines, "No memory is tied to that code.")


@Tool.that("reads")
def search_code(memory: Yaad, query: str, *, limit: int = 10) -> str:
    """Find symbols by name or description."""
    return data(map(_code_hit, memory.search_code(query, limit=limit)), "No code matches that.")


def _with_grounds(memory: Memory) -> str:
    diffs = [a.change.diff.rstrip() for a in memory.anchors if a.change and a.change.diff]
    return "\n".join(
        [
            line(memory, *["nearby"] * (memory.severity == "nearby"), grounds=3),
            *(indent(diff, "    ") for diff in diffs),
        ]
    )


def _code_hit(hit: CodeHit) -> str:
    details = [one_line(text, 200) for text in (hit.signature or hit.snippet, hit.doc) if text]
    for title, names in (("called by", hit.callers), ("calls", hit.callees)):
        details += [f"{title} {', '.join(names)}"] if names else []
    details += bullets(hit.memories)
    return "\n  ".join([f"{hit.path}:{hit.line} {hit.name} ({hit.kind})", *details])
