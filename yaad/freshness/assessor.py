"""Shows memories as they stand in this checkout."""

from collections.abc import Collection, Iterable
from functools import partial

from yaad.code.workbench import Workbench
from yaad.freshness.assessment import Assessment
from yaad.freshness.judge import Judge, unchecked
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.records import Memory


class Assessor:
    """It serves one call into yaad, and judges each anchor once. With `checks` off it judges none."""

    def __init__(self, projection: Projection, bench: Workbench, *, checks: bool) -> None:
        self.bench = bench
        self.checks = checks
        self._projection = projection
        self.judge = Judge(bench) if checks else unchecked

    def at(self, bench: Workbench) -> "Assessor":
        """For another version of the code."""
        return (
            self if bench is self.bench else Assessor(self._projection, bench, checks=self.checks)
        )

    def assess(self, entries: Iterable[Entry]) -> Assessment:
        known = {entry.id: entry for entry in entries}
        if any(not known.keys() >= {*e.rests_on, *e.contradicts} for e in known.values()):
            known = self._projection.read(partial(View.with_surroundings, entries=known))
        return Assessment(known, self.judge)

    def show(self, entries: Collection[Entry]) -> list[Memory]:
        return list(map(self.assess(entries).show, entries))
