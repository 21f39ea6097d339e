"""The reads that only the explorer needs. None of them is released."""

from collections.abc import Sequence
from datetime import datetime

from yaad.code import completions
from yaad.engine.base import Base, public
from yaad.freshness import excerpts
from yaad.impact import why
from yaad.model.records import Memory, Why
from yaad.recall import listings, neighbourhood


class Exploration:
    def __init__(self, memory: Base) -> None:
        self._journals, self._projection = memory._journals, memory._projection
        self._assessor = memory._assessor

    @public
    def behind(self, id: str) -> Why:
        """The chain of causes behind one memory."""
        entry = self._journals.find(id)
        with self._assessor() as assessor:
            return why.behind(self._projection, assessor, entry.id, [entry])

    @public
    def neighbourhood(
        self, ids: Sequence[str], files: Sequence[str], expanded: Sequence[str], *, overview: bool
    ) -> neighbourhood.Neighbourhood:
        def whole(node: str) -> str:
            return node if node.startswith(neighbourhood.FILE) else self._journals.find(node).id

        ids, expanded = list(map(whole, ids)), list(map(whole, expanded))
        with self._assessor() as assessor:
            return neighbourhood.neighbourhood(
                self._projection, assessor, ids, files, expanded, overview=overview
            )

    @public
    def timeline(
        self, kinds: Sequence[str], status: str, until: datetime | None, window: slice
    ) -> tuple[list[Memory], int]:
        with self._assessor() as assessor:
            return listings.timeline(self._projection, assessor, kinds, status, until, window)

    @public
    def excerpts(self, memory: Memory) -> list[excerpts.Excerpt]:
        with self._assessor() as assessor:
            return excerpts.excerpts(assessor.bench, memory)

    @public
    def completions(self, typed: str) -> list[str]:
        with self._assessor() as assessor:
            return completions.completions(assessor.bench, typed)
