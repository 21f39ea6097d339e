"""What a change to some code reaches: files, tests and memories."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from yaad.code.changes import changed_targets
from yaad.code.checkout import in_area
from yaad.code.languages import family_of
from yaad.code.orphans import Vanished, find_orphans
from yaad.code.targets import Target, find_line
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index_and_mark
from yaad.graph.code_view import OVERRIDDEN, CodeView
from yaad.graph.projection import Projection
from yaad.graph.view import Tie, View
from yaad.impact import ranking, suite
from yaad.impact.blind_spots import blind_spots
from yaad.impact.dependants import NEAR, dependants_of, explain, is_only_a_way
from yaad.impact.reach import Evidence, Reach, import_verb
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.model.records import Impact, ImpactedFile, ImpactedMemory
from yaad.store.code_index import CodeIndex
from yaad.store.search_index import Filter
from yaad.text.descriptions import short

_BROKEN = 10.0  # the strength of an import of a file that is gone
_FALLBACK_TESTS = 3  # for symbols that no test is seen to reach


@dataclass
class _Findings:
    """`dependants` gives the reason that each file or symbol depends on the change, nearest first.

    `leading` are the groups of files that come before all others, and `running` weighs the files
    whose code leads to the change.
    """

    evidence: list[Evidence]
    leading: list[set[str]]
    dependants: dict[Target, str]
    running: Mapping[str, float]
    ties: list[Tie]
    sources: Collection[str]


def impact(
    projection: Projection,
    assessor: Assessor,
    given: Sequence[object],
    limit: int,
    *,
    staged: bool,
    diff: str | None,
) -> Impact:
    limits.check_count("The limit", limit, limits.RESULTS)
    if bool(given) + staged + (diff is not None) != 1:
        raise InvalidInput("Give either files and symbols, or staged, or a diff range.")
    bench = assessor.bench
    named = [find_line(bench, each) for each in given]
    vanished: list[Vanished] = []
    if not given:
        named, vanished = changed_targets(
            bench, None if diff is None else check_text("range", diff)
        )
    index_and_mark(projection, assessor, history=True)
    states = bench.index.states()
    targets = [each for each in named if not each.is_area]
    targets += [
        Target(p) for each in named if each.is_area for p in states if in_area(p, each.path)
    ]
    paths = list(dict.fromkeys(each.path for each in targets))
    traced, symbols = _traceable(bench.index, targets)
    orphans = list(find_orphans(bench, vanished))
    found = projection.read(lambda view: _investigate(view, traced, symbols, orphans))
    reasons, tied = projection.read(lambda view: _memories_at_risk(view, targets, found))
    listed = list(reasons)[: tied + limit]
    show = assessor.assess(projection.entries(listed).values()).memory
    ways = {each.path: way for each, way in reversed(found.dependants.items())}
    evidence = ranking.with_likeness(bench.index, traced, found.evidence)
    files = ranking.ranked(evidence, found.leading, ways)
    read = {path for path, state in states.items() if not state.skipped}
    read |= {each.version.path for each in vanished}
    unread = [path for path in paths if path not in read or not family_of(path)]
    return Impact(
        targets=list(map(str, named)),
        memories=[ImpactedMemory(show(id), reasons[id]) for id in listed],
        files=files[:limit],
        tests=_tests(bench.index, traced, files, found),
        unanalysed=unread + blind_spots(bench, states, traced, symbols, ways),
        omitted=len(reasons) - len(listed) + len(files[limit:]),
    )


def _traceable(index: CodeIndex, targets: list[Target]) -> tuple[list[Target], list[Target]]:
    """The targets, and every symbol in them.

    A deleted symbol has no callers left in the graph, so its whole file stands in for it.
    """
    present = [Target(*each) for each in index.symbols("path", {each.path for each in targets})]
    known = set(present)
    traced = {each if each in known else Target(each.path): None for each in targets}

    def is_inside(symbol: Target) -> bool:
        parts = (symbol.symbol or "").split(".")
        outer = (".".join(parts[:count]) or None for count in range(len(parts) + 1))
        return any(Target(symbol.path, name) in traced for name in outer)

    return list(traced), list(filter(is_inside, present))


def _investigate(
    view: View, targets: list[Target], symbols: list[Target], orphans: list[tuple[str, str]]
) -> _Findings:
    code = CodeView(view)
    reach, routes = Reach(code, targets), dependants_of(code, symbols)
    paths = {each.path for each in targets}
    whole = {each.path for each in targets if not each.symbol}
    broken = {
        Target(path): f"{import_verb(path, gone)} {gone}, which is gone" for path, gone in orphans
    }
    near = {
        each: route
        for each, route in routes.items()
        if route.use and route.steps <= NEAR and not is_only_a_way(route.use)
        if route.use.verb != OVERRIDDEN or not route.steps
    }
    dependants = broken | {each: explain(routes, each) for each in near if each.path not in whole}
    for use in sorted(reach.callers, key=lambda use: use.used not in routes):
        if not use.guessed and use.user.path not in whole and not is_only_a_way(use):
            dependants.setdefault(use.user, f"{use.verb} {use.used}")

    evidence = ranking.gather(reach, targets)
    evidence += [Evidence(each.path, "caller", _BROKEN, why) for each, why in broken.items()]
    callers = {use.user.path for use in reach.callers if use.used in routes and not use.guessed}
    direct = {each.path: each for each, route in reversed(near.items()) if route.steps <= 1}
    for path in direct.keys() - callers - paths:  # as through an interface
        evidence.append(Evidence(path, "caller", 1.0, dependants[direct[path]]))
    leading = [{each.path for each in broken}]
    leading += [] if whole else [(callers | direct.keys()) - paths]

    loading = _loading(code, whole, broken)
    dependants = dependants | {each: way for each, way in loading.items() if each not in dependants}
    running = dict.fromkeys((each.path for each in loading), 0.0) | suite.running(code, routes)
    ties = view.ties(paths | {each.path for each in dependants})
    return _Findings(evidence, leading, dependants, running, ties, code.churn.keys())


def _loading(code: CodeView, paths: set[str], broken: dict[Target, str]) -> dict[Target, str]:
    """The files that load these or the broken ones within a few steps, each with how."""
    ways = {each.path: way for each, way in broken.items()}
    frontier = sorted(paths | ways.keys())
    for _ in range(NEAR):
        step = {
            importer: f"{import_verb(importer, path)} {path}"
            + ("" if path in paths else f", which {ways[path]}")
            for path in reversed(frontier)
            for importer in code.importers.get(path, ())
            if importer not in paths and importer not in ways
        }
        ways |= step
        frontier = sorted(step)
    for path in sorted(paths):
        for test in suite.served_by(code, path):
            ways.setdefault(test, f"takes fixtures from {path}")
    return {Target(path): way for path, way in ways.items()}


def _tests(
    index: CodeIndex, targets: list[Target], files: list[ImpactedFile], found: _Findings
) -> list[str]:
    """Those that changed, those named for the change, and those that lead to it.

    Also those that change with it, unless the symbols give a better answer. Never cut short, since
    people run only these.
    """
    changed = dict.fromkeys(each.path for each in targets)
    with_own_tests = {path for path, _ in index.symbols("short", ["tests"]) if path.endswith(".rs")}
    with_own_tests &= {*changed, *found.running}

    def tests(paths: Collection[str]) -> list[str]:
        runnable = (p for p in paths if p in found.sources and suite.is_runnable_test(p))
        return [*runnable, *with_own_tests.intersection(paths)]

    def having(*signals: str) -> list[str]:
        return tests({each.path for each in found.evidence if each.signal in signals})

    named, leading = having("test name"), tests(found.running)
    scores = {file.path: file.score for file in files}
    others = sorted(having("co-change", "caller"), key=lambda path: (-scores[path], path))
    if all(each.symbol for each in targets):
        others = [] if leading else others[:_FALLBACK_TESTS]
    return sorted(
        {*tests(changed), *named, *leading, *others},
        key=lambda path: (
            path not in changed,
            not (path in named and (path in found.running or not leading)),
            -found.running.get(path, -1),
            -scores.get(path, 0),
            path,
        ),
    )


def _memories_at_risk(
    view: View, targets: list[Target], found: _Findings
) -> tuple[dict[str, str], int]:
    """The reason for each, nearest first; and how many are tied to the change itself."""
    active = view.search.cards({tie.memory for tie in found.ties}, Filter(view.workspace))
    by_path = defaultdict(list)
    for tie in sorted(found.ties, key=lambda tie: (bool(tie.area), tie)):
        if tie.memory in active:
            by_path[tie.path].append(tie)
    reasons: dict[str, str] = {}
    for target in targets:
        for tie in by_path[target.path]:
            if target.overlaps(tie.symbol):
                about = (
                    f"applies to {tie.area}"
                    if tie.area
                    else f"about {Target(tie.path, tie.symbol)}"
                )
                reasons.setdefault(tie.memory, about)
    tied, at_risk = len(reasons), set(reasons)
    resting = view.dependants(reasons)
    entries = view.entries(resting)
    for id in resting:  # nearest first, so what it rests on is there already
        foundation = next(each for each in entries[id].rests_on if each in at_risk)
        at_risk.add(id)
        if not entries[id].is_derived_summary:
            reasons.setdefault(id, f"rests on {short(foundation)}")
    for dependant, how in found.dependants.items():
        for tie in by_path[dependant.path]:
            is_apart = dependant.symbol == "" and tie.symbol  # the use is outside any symbol
            if not (tie.area or is_apart) and dependant.overlaps(tie.symbol):
                reasons.setdefault(tie.memory, f"about {Target(tie.path, tie.symbol)}, which {how}")
    return reasons, tied
