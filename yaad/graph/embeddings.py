"""The memories' vectors. The model runs outside the lock."""

from contextlib import suppress
from functools import partial

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.embedder import Embedder, Vectors
from yaad.model.errors import ProviderError, StoreError
from yaad.model.progress import Progress
from yaad.store.search_index import Filter, Scored
from yaad.store.vector_index import Made, Matrix, awaiting, closest, put_vectors

_TEXTS_A_TURN = 1024  # a killed backfill keeps all but the last of these
_TEXTS_A_STEP = 64
_NEWEST = 8  # of the memories without a vector, those among which to look for a new one


class Embeddings:
    """With no `embedder`, vectors are off. `matrix` lasts between calls."""

    def __init__(
        self, embedder: Embedder | None, projection: Projection, progress: Progress
    ) -> None:
        self.embedder = embedder
        self.matrix = Matrix()
        self._projection = projection
        self._progress = progress

    def backfill(self) -> None:
        """Give every memory a vector. Raises ProviderError, and keeps those made until then."""
        if not (embedder := self.embedder):
            return
        waiting = list(self._projection.read(lambda v: awaiting(v.search, embedder.name)).items())
        for turn in range(0, len(waiting), _TEXTS_A_TURN):
            made: Made = {}
            try:
                for start in range(turn, min(turn + _TEXTS_A_TURN, len(waiting)), _TEXTS_A_STEP):
                    step = waiting[start : start + _TEXTS_A_STEP]
                    rows = embedder.embed([text for _, text in step])
                    made |= {doc: (text, row) for (doc, text), row in zip(step, rows, strict=True)}
                    self._progress("Embedding memories", start + len(step), len(waiting))
            finally:
                if made:
                    self._projection.read(partial(_put, embedder.name, made))

    def settle(self) -> None:
        """After a large write, do what the next read would otherwise wait for."""
        with suppress(StoreError, ProviderError):
            self.backfill()
        self._projection.settle()

    def warm_up(self) -> None:
        """While the model first loads, open the graph and read the vectors, which take as long."""

        def open_both(view: View) -> None:
            _ = view.graph
            self.matrix.load(view.search)

        if self.embedder and self.embedder.wake():
            self._projection.read(open_both)

    def of(self, text: str) -> Vectors | None:
        with suppress(ProviderError):  # recall says so, and embeds it once the model is there
            return self.embedder.embed([text])[0] if self.embedder else None
        return None

    def nearest(self, view: View, vector: Vectors | None, only: Filter, limit: int) -> Scored:
        if self.embedder and vector is not None:
            with suppress(ProviderError):  # a model that has changed under its name
                cosines = self.matrix.cosines(view.search, self.embedder.name, vector)
                return [] if cosines is None else closest(view.search, cosines, only, limit)
        return []

    def keep(self, view: View, text: str, vector: Vectors | None) -> None:
        """Give a memory that was just written the vector that was made for its text."""
        if self.embedder and vector is not None:
            waiting = awaiting(view.search, self.embedder.name, _NEWEST)
            made = {doc: (text, vector) for doc, own in waiting.items() if own == text}
            with suppress(ProviderError):
                _put(self.embedder.name, made, view)


def _put(model: str, made: Made, view: View) -> None:
    put_vectors(view.search, model, made)
