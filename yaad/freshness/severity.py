"""What the changes to a memory's code mean for its claim."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from posixpath import basename
from typing import Any, NamedTuple

from yaad.code.concordance import line_with
from yaad.code.helpers import helpers_named
from yaad.code.statements import Statement
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness import doubts
from yaad.freshness.claims import Claim, is_shaped_like_code, read_claim
from yaad.freshness.edits import Edit
from yaad.freshness.grounds import ground_of, quoted, redacted
from yaad.freshness.passages import Passage, Point
from yaad.freshness.refutations import refutations
from yaad.freshness.verdicts import Verdict
from yaad.freshness.whereabouts import heir, namesakes
from yaad.model.entry import Snapshot
from yaad.model.kinds import SEVERITIES
from yaad.model.outline import TYPE_KINDS, place_name, short_name
from yaad.model.records import Ground

_RULES = "1"  # raise it when the same change would be judged differently
MOST_GROUNDS = 3
_MOST_REACHED = 30
_MEANINGS = 4


class Finding(NamedTuple):
    """With `keys`, the commit to blame is the one that brought or took those words from `symbol`."""

    severity: str
    anchor: str
    ground: Ground
    symbol: str | None = None
    keys: Sequence[str] = ()


def findings(
    bench: Workbench, text: str, verdicts: Mapping[str, Verdict]
) -> tuple[list[Finding], list[str]]:
    """Worst first, and the other files that they rest on. `verdicts` include the helpers'."""
    if not any(verdict.differs for verdict in verdicts.values()):
        return [], []

    def work_out() -> tuple[list[Any], list[str]]:
        hearing = _Hearing(bench, read_claim(text), verdicts)
        found = sorted(hearing.findings(), key=lambda each: SEVERITIES.index(each.severity))
        worst = {
            each.ground.reason: each for each in found[::-1] if each.severity == found[0].severity
        }
        kept = [each for each in found if each in worst.values()][:MOST_GROUNDS]
        return [each._replace(ground=asdict(each.ground)) for each in kept], hearing.consulted  # type: ignore[arg-type]

    question = [
        f"{each.accepted[-1]!r} {each.anchor.target} {bench.hash(each.anchor.path)} "
        f"{each.differs and bool(each.lineage.accepted_version)}"
        for each in verdicts.values()
    ]
    gone = (each.accepted[-1] for each in verdicts.values() if each.anchor.state == "gone")
    question += [f"{at} {bench.hash(at[0])}" for each in gone for at in namesakes(bench, each)]
    rows, consulted = bench.answers.recalled_while_unchanged(
        ("findings", _RULES, repr(doubts.WEIGHTS), text, *question), work_out, bench.hash
    )
    return [Finding(a, b, Ground(**ground), *rest) for a, b, ground, *rest in rows], consulted


class _Hearing:
    def __init__(self, bench: Workbench, claim: Claim, verdicts: Mapping[str, Verdict]) -> None:
        self._bench = bench
        self._claim = claim
        self._verdicts = verdicts
        self._passages: list[Passage] = []
        self.consulted: list[str] = []

    def findings(self) -> list[Finding]:
        found = [each for pair in self._verdicts.items() for each in self._read(*pair)]
        reach = cache(self._reach)
        if points := refutations(self._claim, self._passages, reach):
            return found + [_finding("refuted", each) for each in points]
        focus = [each.focus(self._claim) for each in self._passages]
        if any(not (each.is_wide or each.is_used) for each in self._passages):
            for each, whole in zip(focus, self._passages, strict=True):
                # Beside a function, a class or file that the text only names is its setting.
                each.is_used |= (
                    whole.is_wide and self._verdicts[each.anchor].accepted[-1].tie != "exact"
                )
        is_doubtful, points = doubts.weigh(self._claim, focus)
        if is_doubtful:
            return found + [_finding("doubtful", each) for each in points]
        return (
            found + [_nearby(each.passage, each.edit) for each in points[:1]]
            or self._elsewhere_in_it()
        )

    def _read(self, name: str, verdict: Verdict) -> list[Finding]:
        """Sets its two versions side by side. Returns what needs no comparing."""
        bench, latest = self._bench, verdict.accepted[-1]
        path, symbol = verdict.anchor.path, verdict.anchor.symbol
        is_used, found = latest.tie == "used", []
        then = verdict.lineage.accepted_version if verdict.differs else bench.today(path)
        old = bench.statements(then, latest.symbol if verdict.differs else symbol)

        def finding(severity: str, reason: str, after: Sequence[Statement] = ()) -> Finding:
            now = bench.today(path)
            lines = then.lines[old[0].line - 1 : old[-1].end_line] if then and old else []
            today = now.lines[after[0].line - 1 : after[-1].end_line] if now and after else []
            line = next((each.line for each in [*after, *old]), 1)
            return Finding(
                severity, name, redacted(Ground(path, line, quoted(lines), quoted(today), reason))
            )

        if verdict.anchor.change and verdict.lineage.is_foreign:
            reason = f"{verdict.anchor.target} changed after another clone vouched for it"
            today = bench.statements(bench.today(path), symbol)
            return [] if is_used else [finding("doubtful", reason, today)]
        if verdict.anchor.state == "gone":
            if place := heir(bench, latest, old):
                path, symbol = place
                self.consulted.append(path)
            elif not is_used:
                # A field that lost its declaration, or a name that is imported now, is still there.
                word = rf"\b{re.escape(short_name(symbol or ''))}\b"
                is_left = symbol and (
                    (latest.tie == "mentioned" and line_with(word, bench.today(path)))
                    # Without the old version, nothing tells whether a namesake is its heir.
                    or (not old and bench.current_index().symbols("short", [short_name(symbol)]))
                )
                return [
                    finding(
                        "doubtful" if is_left else "refuted", f"{verdict.anchor.target} is gone"
                    )
                ]
        new = bench.statements(bench.today(path), symbol)
        if not is_used and (lost := self._lost_name(latest, path, symbol)):
            found.append(finding("refuted", f"`{lost}` is now {place_name(path, symbol)}", new))
        if then and (old or then.lines):
            syntax = bench.syntax(then)
            sites = syntax.sites.get(latest.symbol or "", []) if syntax else []
            is_wide = not symbol or any(site.kind in TYPE_KINDS for site in sites)
            self._passages.append(
                Passage(name, then, bench.today(path), symbol, old, new, is_used, is_wide)
            )
        elif verdict.anchor.change and not is_used:
            why = "it is not text" if then else "git lacks the version that was vouched for"
            found.append(finding("doubtful", f"{verdict.anchor.target} changed, and {why}", new))
        return found

    def _lost_name(self, was: Snapshot, path: str, symbol: str | None) -> str | None:
        """A part of the anchor's old name or path that the claim spells out, and it no longer has."""
        claim = self._claim
        for part in (was.symbol or "").split("."):
            is_stated = part in claim.names or (part in claim.words and is_shaped_like_code(part))
            if is_stated and part not in (symbol or "").split("."):
                is_type = part != short_name(was.symbol or "")  # which may inherit it now
                if not (is_type and self._bench.current_index().symbols("short", [part])):
                    return part
        said = was.path if was.path in claim.affirmed else basename(was.path)
        is_left = not f"/{path}".endswith(f"/{said}")
        return said if is_left and said in claim.affirmed else None

    def _reach(self) -> list[Statement]:
        """Today's code, its helpers, and theirs."""
        bench = self._bench
        found = [each for passage in self._passages for each in passage.new]
        # Only a statement that changed can lead to where something went.
        edge = [
            (each.now.path, each.symbol, [edit.after for edit in each.edits if edit.after])
            for each in self._passages
            if each.now
        ]
        seen = {(path, symbol) for path, symbol, _ in edge}
        for _ in range(2):
            reached = []
            for path, symbol, statements in edge:
                names = (token for each in statements for token in each.tokens)
                for place in helpers_named(bench, path, symbol or "", names, meanings=_MEANINGS):
                    if place not in seen and len(seen) < _MOST_REACHED:
                        seen.add(place)
                        reached.append((*place, bench.statements(bench.today(place[0]), place[1])))
            found += [each for *_, statements in reached for each in statements]
            self.consulted += [path for path, *_ in reached]
            edge = list(reached)
        return found

    def _elsewhere_in_it(self) -> list[Finding]:
        for passage in self._passages:
            anchor = self._verdicts[passage.anchor].anchor
            if anchor.change and not passage.is_used:
                if passage.edits:
                    return [_nearby(passage, passage.edits[0])]
                return [
                    Finding("nearby", passage.anchor, _first_difference(passage, anchor.target))
                ]
        return []


def _finding(severity: str, point: Point) -> Finding:
    passage = point.passage
    return Finding(severity, passage.anchor, ground_of(point), passage.symbol, point.keys)


def _nearby(passage: Passage, edit: Edit) -> Finding:
    reason = f"{passage.symbol or (passage.now or passage.then).path} changed elsewhere"
    return _finding("nearby", Point(passage, edit, reason, edit.removed + edit.added))


def _first_difference(passage: Passage, target: str) -> Ground:
    def lines(version: Version | None, statements: list[Statement]) -> dict[str, int]:
        last = max((each.end_line for each in statements), default=0)
        span = range(statements[0].line, last + 1) if version and statements else ()
        return {version.lines[number - 1].strip(): number for number in span if version}

    old, new = lines(passage.then, passage.old), lines(passage.now, passage.new)
    before = next((line for line in old if line not in new), "")
    after = next((line for line in new if line not in old), "")
    path = (passage.now or passage.then).path
    line = new.get(after) or next(iter(new.values()), 1)
    reason = f"{target} has the same statements"
    return redacted(Ground(path, line, quoted([before]), quoted([after]), reason))
