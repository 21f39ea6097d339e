"""The facade's methods on the code."""

from typing import TYPE_CHECKING

from yaad.engine.base import Base, StrPath
from yaad.freshness import marks, selection
from yaad.impact import why
from yaad.model.records import CodeHit, Finding, Impact, Memory, Why
from yaad.model.reports import IndexReport

if TYPE_CHECKING:
    from yaad.check.findings import Checked


class Code(Base):
    def impact(
        self, *targets: StrPath, limit: int = 20, staged: bool = False, diff: str | None = None
    ) -> Impact:
        """What a change reaches: to these files or symbols, to what is `staged`, or in a `diff` range."""
        from yaad.impact import analysis

        with self._assessor() as assessor:
            return analysis.impact(
                self._projection, assessor, targets, limit, staged=staged, diff=diff
            )

    def check(self, *, staged: bool = False, diff: str | None = None) -> list[Finding]:
        """What a change does against what the project remembers, worst first.

        The change is all that is not committed, what is `staged`, or a `diff` range.
        """
        return self._check(staged=staged, diff=diff).findings

    def stale(
        self, *targets: StrPath, diffs: bool = False, severity: str | None = None
    ) -> list[Memory]:
        """The stale memories, then the suspect ones, worst first: all, or those about `targets`.

        `severity` keeps those at least so bad: refuted, doubtful or nearby.
        """
        with self._assessor() as assessor:
            return selection.outrun(
                self._projection, assessor, targets, diffs=diffs, severity=severity
            )

    def why(self, target: StrPath) -> Why:
        """The memories behind `path:line`, a symbol or a file, with their chain of causes."""
        with self._assessor() as assessor:
            return why.why(self._projection, assessor, str(target))

    def search_code(self, query: str, *, limit: int = 10) -> list[CodeHit]:
        """Find symbols, and lines of other text, from a name or a description."""
        from yaad.recall import code_search

        with self._assessor() as assessor:
            return code_search.search_code(
                self._projection, self._embeddings.embedder, assessor, query, limit
            )

    def index(self) -> IndexReport:
        """Bring the code graph up to date, and mark the stale subgraph in it."""
        with self._assessor() as assessor:
            return marks.index(self._projection, assessor)

    def _check(self, *, staged: bool, diff: str | None, reads_shared: bool = True) -> "Checked":
        from yaad.check.change import read_change
        from yaad.check.findings import check
        from yaad.exchange.team.preview import preview

        with self._assessor() as assessor:
            change = read_change(assessor.bench, staged=staged, diff=diff)
            unsynced, notes = preview(self._journals, change.shared_files() if reads_shared else {})
            checked = check(self._projection, assessor, change, unsynced)
        return checked._replace(notes=checked.notes + notes)
