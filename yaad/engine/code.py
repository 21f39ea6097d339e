"""The facade's methods on the code."""

from collections.abc import Sequence
from contextlib import suppress

from yaad import exchange, learn, recall
from yaad.engine.base import Base, StrPath, public
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.records import CodeHit, Impact, Memory, Why
from yaad.model.reports import IndexReport
from yaad.projection import marking


class Code(Base):
    @public
    def impact(
        self, *targets: StrPath, limit: int = 20, staged: bool = False, diff: str | None = None
    ) -> Impact:
        """What a change reaches: to these files or symbols, to what is `staged`, or in a `diff` range."""
        return recall.impact.impact(self._store, targets, limit, staged=staged, diff=diff)

    @public
    def stale(self, *, diffs: bool = False) -> list[Memory]:
        """Check every anchor. Returns the stale memories, then the suspect ones."""
        return recall.reading.stale(self._store, diffs=diffs)

    @public
    def why(self, target: StrPath) -> Why:
        """The memories behind `path:line`, a symbol or a file, with their chain of causes."""
        return recall.why.why(self._store, str(target))

    @public
    def search_code(self, query: str, *, limit: int = 10) -> list[CodeHit]:
        """Find symbols, and lines of other text, from a name or a description."""
        return recall.code_search.search_code(self._store, query, limit)

    @public
    def index(self) -> IndexReport:
        """Bring the code graph up to date, and mark the stale subgraph in it."""
        return marking.index(self._store)

    @public
    def _behind(self, id: str) -> Why:
        return recall.why.behind(self._store, learn.ledger.find(self._store, id))

    @public
    def _with_diffs(self, id: str) -> Memory:
        return recall.reading.show_with_diffs(self._store, learn.ledger.find(self._store, id))

    def _about_files(self, paths: Sequence[str]) -> dict[str, Memory]:
        return recall.why.about_files(self._store, paths)

    def _catch_up_with_git(self) -> None:
        def update() -> None:
            with suppress(InvalidInput):
                exchange.team.folder.keep_current(self._store)
            with suppress(YaadError):  # the next hook reads the same commits
                exchange.importers.follow_git(self._store)
            marking.index(self._store)
            learn.opening.prepare(self._store)

        marking.after_hook(self._store, update)
