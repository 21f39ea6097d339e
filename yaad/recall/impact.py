"""What a change to some code reaches: files, tests and memories."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from yaad.code.checkout import in_area, is_test
from yaad.code.languages import language_of
from yaad.code.targets import Target, find_target
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.records import Impact, ImpactedFile, ImpactedMemory
from yaad.projection.marking import mark
from yaad.projection.store import Store
from yaad.projection.view import Tie, View

_HOPS = 3


def impact(store: Store, given: Sequence[object], limit: int) -> Impact:
    limits.check_count("The limit", limit, limits.RESULTS)
    if not given:
        raise InvalidInput("Nothing to analyse. Give a file, or path::Class.method.")
    with store.bench() as bench:
        targets = [find_target(bench, each) for each in given]
        indexed = bench.current_index().paths()
        asked = [each for each in targets if not each.is_area]
        asked += [Target(p) for t in targets if t.is_area for p in indexed if in_area(p, t.path)]
        at_risk = mark(store, bench).entries

        def read(view: View) -> tuple[list[ImpactedFile], list[Tie]]:
            files = _dependants(view, {each.path for each in asked})
            return files, view.ties({each.path for each in asked} | {each.path for each in files})

        files, ties = store.read(read)
        assessment = store.assess(at_risk, bench)
        reasons = _reasons(asked, files, ties, at_risk, store.workspace)
        memories = [ImpactedMemory(assessment.memory(id), reason) for id, reason in reasons.items()]
    return Impact(
        targets=list(map(str, targets)),
        memories=memories,
        files=files[:limit],
        tests=[file.path for file in files if is_test(file.path)][:limit],
        unanalysed=[each.path for each in asked if not language_of(each.path)],
    )


def _dependants(view: View, paths: set[str]) -> list[ImpactedFile]:
    importers = defaultdict(list)
    for importer, imported in sorted(view.graph.run("imports")):
        importers[imported].append(importer)
    found: dict[str, ImpactedFile] = {}
    frontier = sorted(paths)
    for hop in range(_HOPS):
        reached = {}
        for path in frontier:
            for importer in importers[path]:
                if importer not in paths and importer not in found:
                    reason = f"imports {path}" + (
                        f", which {found[path].reasons[0]}" if hop else ""
                    )
                    reached[importer] = found[importer] = ImpactedFile(importer, 0.5**hop, [reason])
        frontier = list(reached)
    return list(found.values())


def _reasons(
    asked: list[Target],
    files: list[ImpactedFile],
    ties: list[Tie],
    entries: Mapping[str, Entry],
    workspace: str,
) -> dict[str, str]:
    """Why each memory is at risk, most direct first."""
    active = {
        id: e for id, e in entries.items() if e.status == "active" and e.workspace == workspace
    }
    by_path = defaultdict(list)
    for tie in sorted(ties, key=lambda tie: (bool(tie.area), tie)):
        if tie.memory in active:
            by_path[tie.path].append(tie)
    reasons: dict[str, str] = {}
    for target in asked:
        for tie in by_path[target.path]:
            if not (tie.symbol and target.symbol) or _nested(tie.symbol, target.symbol):
                about = (
                    f"applies to {tie.area}"
                    if tie.area
                    else f"about {Target(tie.path, tie.symbol)}"
                )
                reasons.setdefault(tie.memory, about)
    for file in files:
        for tie in by_path[file.path]:
            if not tie.area:
                reasons.setdefault(
                    tie.memory, f"about {Target(tie.path, tie.symbol)}, which {file.reasons[0]}"
                )
    while resting := {
        id: f"rests on {foundation[:8]}"
        for id, entry in active.items()
        for foundation in entry.rests_on
        if foundation in reasons and id not in reasons
    }:
        reasons |= resting
    return reasons


def _nested(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")
