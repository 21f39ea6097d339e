"""How anchored code differs from what was vouched for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import unified_diff

from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.config.files import decode, is_binary
from yaad.freshness.lineage import Lineage
from yaad.model.entry import Entry, Snapshot
from yaad.model.records import Memory


def with_diffs(memory: Memory, entry: Entry, bench: Workbench) -> Memory:
    if memory.version != entry.version:  # an earlier one, shown since its code is here unchanged
        return memory
    anchors = []
    for anchor, accepted in zip(memory.anchors, entry.anchors().values(), strict=True):
        if anchor.change and accepted[-1].tie != "area":
            diff = _diff(bench, accepted, anchor.path)
            anchor = replace(anchor, change=replace(anchor.change, diff=diff))
        anchors.append(anchor)
    return replace(memory, anchors=anchors)


def _diff(bench: Workbench, accepted: Sequence[Snapshot], path: str) -> str:
    """From the code that was vouched for, to today's."""
    latest = accepted[-1]
    then = Lineage(bench, accepted, path).accepted_version
    if then is None:
        return "The version that was anchored is not in git's history."
    before, after = (_lines(bench, version, latest.symbol) for version in (then, bench.today(path)))

    def in_file(start: re.Match[str]) -> str:
        """difflib counts from the symbol's first line."""
        numbers = list(before if start[1] == "-" else after)
        return f"{start[1]}{numbers[int(start[2]) - 1] if numbers else 0}"

    old, new = list(before.values()), list(after.values())
    return "\n".join(
        re.sub(r"([-+])(\d+)", in_file, line) if line.startswith("@@") else line
        for line in unified_diff(old, new, f"a/{then.path}", f"b/{path}", lineterm="")
    )


def _lines(bench: Workbench, version: Version | None, symbol: str | None) -> dict[int, str]:
    """By their number in the file."""
    if version is None:
        return {}
    if symbol is None:
        if is_binary(version.data):
            return {1: f"(binary, {version.name})"}
        return dict(enumerate(decode(version.data).splitlines(), 1))
    syntax = bench.syntax(version)
    if syntax is None:
        return {}
    lines = syntax.source.decode().split("\n")
    return {n: lines[n - 1] for site in syntax.sites.get(symbol, ()) for n in site.lines}
