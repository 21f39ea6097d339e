"""What a change to some code reaches: files, tests and memories."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from posixpath import basename, dirname

from yaad.code.changes import changed_targets
from yaad.code.checkout import in_area, is_runnable_test
from yaad.code.languages import family_of, language_of
from yaad.code.orphans import Vanished, find_orphans
from yaad.code.targets import Target, find_line
from yaad.code.workbench import Workbench
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index_and_mark
from yaad.graph.code_view import CodeView
from yaad.graph.projection import Projection
from yaad.graph.view import Tie, View
from yaad.impact.reach import WEIGHTS, Evidence, Reach, import_verb
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.model.records import Impact, ImpactedFile, ImpactedMemory
from yaad.store.search_index import Filter
from yaad.text.descriptions import short

_HOPS = 3
_NOT_SOURCE = 0.5  # a changelog changes with everything
# When particular symbols change, who uses them says far more than who imports their file.
_WHEN_NARROWED = {"caller": 8.0, "importer": 0.3, "imported": 0.3, "walk": 0.3}
_BESIDE_SOURCE = 0.1  # so in a change to both, its partners must not crowd out the code's
_BROKEN = 100.0  # an import of a file that is gone outranks any likelihood
_MOST_REASONS = 4


@dataclass
class _Findings:
    """`dependants` gives the reason that each file or symbol depends on the change, nearest first."""

    evidence: list[Evidence]
    dependants: dict[Target, str]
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
    traced = _traceable(bench, targets)
    orphans = list(find_orphans(bench, vanished))
    found = projection.read(lambda view: _investigate(view, traced, orphans))
    with_own_tests = {
        path for path, _ in bench.index.symbols("short", ["tests"]) if path.endswith(".rs")
    }
    reasons = projection.read(lambda view: _memories_at_risk(view, targets, found, limit))
    show = assessor.assess(projection.entries(reasons).values()).memory
    memories = [ImpactedMemory(show(id), reason) for id, reason in reasons.items()]
    files = _ranked(found)
    read = {path for path, state in states.items() if not state.skipped}
    read |= {each.version.path for each in vanished}
    return Impact(
        targets=list(map(str, named)),
        memories=memories,
        files=files[:limit],
        tests=_tests(paths, files, found, with_own_tests),
        unanalysed=[path for path in paths if path not in read or not family_of(path)],
    )


def _traceable(bench: Workbench, targets: list[Target]) -> list[Target]:
    """A deleted symbol has no callers left in the graph, so its whole file stands in for it."""
    present = set(bench.index.symbols("path", {each.path for each in targets}))
    return [each if (each.path, each.symbol) in present else Target(each.path) for each in targets]


def _investigate(view: View, targets: list[Target], orphans: list[tuple[str, str]]) -> _Findings:
    code = CodeView(view)
    reach = Reach(code, targets)
    paths = {each.path for each in targets}
    whole = {each.path for each in targets if not each.symbol}
    broken = {
        Target(path): f"{import_verb(path, gone)} {gone}, which is gone" for path, gone in orphans
    }
    evidence = [Evidence(each.path, "importer", _BROKEN, why) for each, why in broken.items()]
    has_source = any(map(language_of, paths))
    for path in sorted(paths):
        share = _BESIDE_SOURCE if has_source and not language_of(path) else 1.0
        emphasis = {} if path in whole else _WHEN_NARROWED
        for each in reach.evidence(path):
            weight = share * WEIGHTS[each.signal] * emphasis.get(each.signal, 1.0)
            evidence.append(each._replace(strength=each.strength * weight))

    dependants = dict(broken)
    callers = [use for use in reach.callers if not use.guessed]
    changed = {use.used for use in callers}
    if paths - whole:  # for whole files, the importers below reach further
        callers += code.usages_behind(changed)
    for use in callers:
        if use.user.path not in whole:
            onward = "" if use.used in changed else f", which {dependants[use.used]}"
            dependants.setdefault(use.user, f"{use.verb} {use.used}{onward}")
    for path in sorted(p for p in paths if basename(p) == "conftest.py"):
        for test in sorted(code.churn):  # pytest loads it with no import
            if (
                test.endswith(".py")
                and is_runnable_test(test)
                and in_area(test, dirname(path) or ".")
            ):
                dependants.setdefault(Target(test), f"takes fixtures from {path}")
    frontier = sorted(whole | {each.path for each in broken})
    for _ in range(_HOPS):
        step = {
            Target(importer): f"{import_verb(importer, path)} {path}"
            + ("" if path in whole else f", which {dependants[Target(path)]}")
            for path in reversed(frontier)
            for importer in code.importers.get(path, ())
            if importer not in whole and Target(importer) not in dependants
        }
        dependants |= step
        frontier = sorted(each.path for each in step)
    ties = view.ties(paths | {each.path for each in dependants})
    return _Findings(evidence, dependants, ties, code.churn.keys())


def _ranked(found: _Findings) -> list[ImpactedFile]:
    by_path: dict[str, list[Evidence]] = defaultdict(list)
    for each in sorted(
        found.evidence, key=lambda each: (each.signal == "walk", -each.strength, each)
    ):
        by_path[each.path].append(each)
    files = []
    for path, evidence in by_path.items():
        score = sum(each.strength for each in evidence) * (
            1.0 if language_of(path) else _NOT_SOURCE
        )
        reasons = [each.reason for each in evidence if each.reason and each.signal != "walk"]
        if not reasons:  # reached only by the walk
            walked = [each.reason for each in evidence if each.reason]
            reasons = [found.dependants.get(Target(path)) or walked[0]]
        files.append(
            ImpactedFile(path, round(score, 4), list(dict.fromkeys(reasons))[:_MOST_REASONS])
        )
    return sorted(files, key=lambda file: (-file.score, file.path))


def _tests(
    paths: list[str], files: list[ImpactedFile], found: _Findings, with_own_tests: set[str]
) -> list[str]:
    """The tests that changed, and those that reach the change, are named for it or change with it.

    Never cut short, since people run only these.
    """
    concerned = {each.path for each in found.dependants}
    with_own_tests = with_own_tests & {*paths, *concerned}
    concerned |= {
        each.path for each in found.evidence if each.signal in ("test name", "co-change", "caller")
    }
    ordered = [*paths, *(file.path for file in files if file.path in concerned), *sorted(concerned)]
    return [
        path
        for path in dict.fromkeys(ordered)
        if path in with_own_tests or (path in found.sources and is_runnable_test(path))
    ]


def _memories_at_risk(
    view: View, targets: list[Target], found: _Findings, limit: int
) -> dict[str, str]:
    """With the reason for each: all that are tied to the change, and `limit` of the less direct."""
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
    most = len(reasons) + limit
    resting = view.dependants(reasons)
    entries = view.entries(resting)
    for id in resting:  # nearest first, so what it rests on is there already
        foundation = next(each for each in entries[id].rests_on if each in reasons)
        reasons.setdefault(id, f"rests on {short(foundation)}")
    for dependant, how in found.dependants.items():
        for tie in by_path[dependant.path]:
            if not tie.area and dependant.overlaps(tie.symbol):
                reasons.setdefault(tie.memory, f"about {Target(tie.path, tie.symbol)}, which {how}")
    return dict(list(reasons.items())[:most])
