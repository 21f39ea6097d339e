"""How one memory stands in this checkout."""

from collections.abc import Iterator
from dataclasses import field, replace
from functools import cache, partial

from yaad.code.git import Commit
from yaad.code.statements import Statement
from yaad.code.workbench import Workbench
from yaad.freshness.basis import basis_of
from yaad.freshness.blame import in_words, last_to
from yaad.freshness.claims import read_claim
from yaad.freshness.grounds import redacted
from yaad.freshness.lineage import Lineage
from yaad.freshness.quotations import loss, quotations, whereabouts
from yaad.freshness.severity import MOST_GROUNDS, Finding, findings
from yaad.freshness.verdicts import Verdict, judge
from yaad.model.entry import Entry, Snapshot, by_anchor
from yaad.model.frozen import Frozen
from yaad.model.kinds import SEVERITIES
from yaad.model.operations import to_datetime
from yaad.model.records import Anchor, Change, Ground


class Standing(Frozen):
    """`entry` is the version that goes with this code. It holds until one of the `files` changes.

    `evidence` identifies the code that put it in doubt, and `changes` all of its code that differs.
    """

    entry: Entry
    anchors: dict[str, Anchor]
    freshness: str = "fresh"
    severity: str | None = None
    grounds: list[Ground] = field(default_factory=list)
    quotations: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    is_exact: bool = False  # whether all that it rests on is here, as it was
    code: list[Statement] = field(default_factory=list)  # read only if it is in a conflict
    changes: list[str] = field(default_factory=list)


def unchecked(entry: Entry) -> Standing:
    places = {name: accepted[-1] for name, accepted in entry.anchors().items()}
    return Standing(
        entry, {name: Anchor(s.path, s.symbol, "unknown") for name, s in places.items()}
    )


class Judge:
    """It serves one call into yaad, and judges each anchor once. Only if it `blames` does it name commits."""

    def __init__(self, bench: Workbench, *, blames: bool = True) -> None:
        self._bench = bench
        self._blames = blames
        self._verdict = cache(partial(judge, bench))
        self._judged: dict[str, tuple[Entry, Standing]] = {}

    def __call__(self, entry: Entry) -> Standing:
        if entry.id not in self._judged or self._judged[entry.id][0] != entry:
            self._judged[entry.id] = entry, self._of_fitting_version(entry)
        return self._judged[entry.id][1]

    def _of_fitting_version(self, entry: Entry) -> Standing:
        standing = self._standing(entry)
        if entry.is_refutable and not standing.is_exact:
            for each in reversed(entry.former):
                names = ("text", "version", "updated_at", "snapshots", "basis")
                former = self._standing(replace(entry, **{n: getattr(each, n) for n in names}))
                if former.is_exact and former.freshness == "fresh":
                    return former
        return standing

    def _standing(self, entry: Entry) -> Standing:
        own = {name: self._verdict(tuple(each)) for name, each in entry.anchors().items()}
        files = [each.anchor.path for each in own.values()]
        if not entry.is_refutable:
            return Standing(
                entry, {name: self._dated(each) for name, each in own.items()}, files=files
            )

        bench = self._bench
        if not ((basis := basis_of(bench, entry)) or own):
            return Standing(entry, {}, is_exact=True)
        helpers = by_anchor(each for each in basis if each.tie == "used")
        verdicts = {name: self._verdict(tuple(each)) for name, each in helpers.items()} | own
        heard = {name: each for name, each in verdicts.items() if each.is_comparable}
        found, consulted = findings(bench, entry.text, heard)
        quoted = {each.anchor: each for each in basis if each.tie == "quoted"}
        found = [*found, *self._losses(entry.text, quoted, files, {f.ground.reason for f in found})]
        found.sort(key=lambda each: SEVERITIES.index(each.severity))
        found = [each for each in found if each.severity == found[0].severity][:MOST_GROUNDS]

        commits = [self._blamed(each, verdicts.get(each.anchor)) for each in found]
        blamed = dict(zip([each.anchor for each in found[::-1]], commits[::-1], strict=True))
        states = {each.freshness for each in own.values()} | ({"suspect"} if found else set())
        evidence = [each.evidence for each in own.values()]
        reasons = [f"{each.ground.reason} {each.ground.after}" for each in found]
        if not any(evidence):
            evidence += reasons
        return Standing(
            entry,
            {
                name: _changed_in(each.anchor, blamed[name])
                if name in blamed
                else self._dated(each)
                for name, each in own.items()
            },
            next((worst for worst in ("stale", "suspect") if worst in states), "fresh"),
            found[0].severity if found else None,
            [
                replace(each.ground, commit=commit.id) if commit else each.ground
                for each, commit in zip(found, commits, strict=True)
            ],
            list(quoted),
            evidence,
            [*files, *(each.anchor.path for each in verdicts.values()), *consulted],
            all(each.anchor.state in ("unchanged", "moved") for each in verdicts.values()),
            [
                statement
                for each in (verdicts.values() if entry.contradicts else ())
                for statement in bench.statements(bench.today(each.anchor.path), each.anchor.symbol)
            ],
            [*sorted(filter(None, (each.evidence for each in verdicts.values()))), *reasons],
        )

    def _losses(
        self, text: str, quoted: dict[str, Snapshot], witnesses: list[str], said: set[str]
    ) -> Iterator[Finding]:
        """Adds to `witnesses` the files that have each quotation today."""
        wanted = quotations(read_claim(text)) if quoted else {}
        for spelled in (each for each in quoted if each in wanted):
            witness = whereabouts(self._bench, wanted[spelled], quoted[spelled].path)
            witnesses.append(witness or quoted[spelled].path)
            if witness or any(f"`{spelled}`" in reason for reason in said):
                continue
            if lost := loss(self._bench, quoted[spelled], wanted[spelled]):
                yield Finding(lost[0], "", redacted(lost[1]))

    def _blamed(self, finding: Finding, verdict: Verdict | None) -> Commit | None:
        if verdict is None or not self._blames:
            return None
        bench, path = self._bench, finding.ground.path
        lineage = Lineage(bench, verdict.accepted, path if finding.keys else verdict.anchor.path)

        def work_out() -> tuple[object, ...]:
            if finding.keys:
                differs = in_words(bench, finding.symbol, list(finding.keys))
                commit = last_to(differs, bench, lineage.log(), path, finding.symbol)
            else:
                commit = lineage.last_change()
            return commit[:4] if commit else ()

        place = (repr(verdict.accepted[-1]), path, bench.hash(path), bench.git.head or "")
        known = bench.answers.recalled(("blame", *place, *finding.keys), work_out)
        return Commit(*known, changes=[]) if known else None  # type: ignore[misc]

    def _dated(self, verdict: Verdict) -> Anchor:
        """With no edit to go by, its change is the last one."""
        if not verdict.anchor.change:
            return verdict.anchor
        finding = Finding("", "", Ground(verdict.anchor.path, 0, "", "", ""))
        return _changed_in(verdict.anchor, self._blamed(finding, verdict))


def _changed_in(anchor: Anchor, commit: Commit | None) -> Anchor:
    if not (anchor.change and commit):
        return anchor
    at = to_datetime(commit.at * 10**6)
    return replace(
        anchor, change=Change(anchor.change.what, commit.id, commit.author, commit.subject, at)
    )
