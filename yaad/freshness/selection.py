"""The outrun memories: all, or those about some code, which may itself be gone."""

from collections.abc import Sequence
from os import PathLike, fspath

from yaad.code.checkout import in_area
from yaad.code.targets import Target, find_line, from_root
from yaad.code.workbench import Workbench
from yaad.freshness.assessor import Assessor
from yaad.freshness.diffs import with_diffs
from yaad.freshness.marks import update_marks
from yaad.graph.projection import Projection
from yaad.model.errors import NotFound, one_of
from yaad.model.kinds import SEVERITIES
from yaad.model.records import Memory


def outrun(
    projection: Projection,
    assessor: Assessor,
    targets: Sequence[object] = (),
    *,
    diffs: bool = False,
    severity: str | None = None,
) -> list[Memory]:
    """This workspace's stale memories, then its suspect ones; the worst first among each."""
    least = SEVERITIES.index(one_of("severity", severity or "nearby", SEVERITIES))
    assessment = update_marks(projection, assessor)
    found = [
        assessment.show(entry)
        for entry in assessment.entries.values()
        if entry.workspace == projection.workspace
        and assessment.severity(entry) in SEVERITIES[: least + 1]
    ]
    if targets:
        found = _about(assessor.bench, targets, found)
    if diffs:
        found = [with_diffs(each, assessment.entries[each.id], assessor.bench) for each in found]
    return sorted(
        found, key=lambda m: (m.freshness != "stale", SEVERITIES.index(m.severity), m.created_at)
    )


def _about(bench: Workbench, targets: Sequence[object], memories: list[Memory]) -> list[Memory]:
    wanted = set()
    for given in targets:
        try:
            target = find_line(bench, fspath(given) if isinstance(given, PathLike) else given)
        except NotFound:
            path, _, symbol = str(given).partition("::")
            target = Target(from_root(bench.checkout.root, path), symbol or None)
            if not any(_is_about(each, target, is_gone=True) for each in memories):
                raise
        wanted |= {each.id for each in memories if _is_about(each, target)}
    return [each for each in memories if each.id in wanted]


def _is_about(memory: Memory, target: Target, *, is_gone: bool = False) -> bool:
    places = [(each.path, each.symbol) for each in memory.anchors]
    anchored = {path for path, _ in places}
    places += [(each.path, None) for each in memory.grounds if each.path not in anchored]
    return any(
        in_area(path, target.path)
        and (target.symbol in (None, symbol) if is_gone else target.overlaps(symbol))
        for path, symbol in places
    )
