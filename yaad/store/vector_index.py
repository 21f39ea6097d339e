"""Vectors in the search index, and their copy in memory for numpy to search."""

from yaad.model.embedder import Vectors
from yaad.model.errors import ProviderError
from yaad.model.operations import random_id
from yaad.store.search_index import OVERFETCH, Filter, Scored, SearchIndex, best_first
from yaad.store.sqlite import transaction

Made = dict[int, tuple[str, Vectors]]

_LOAD_ROWS = 256  # more are slower, as each copy then takes fresh memory


def awaiting(index: SearchIndex, model: str, limit: int = -1) -> dict[int, str]:
    """The texts that have no vector from `model`, by doc, newest first."""
    where = "WHERE NOT embedded" if index.fact("model") == model else ""
    select = (
        f"SELECT doc, text FROM memories JOIN texts USING (doc) {where} ORDER BY doc DESC LIMIT ?"
    )
    return dict(index.db.execute(select, (limit,)))


def put_vectors(index: SearchIndex, model: str, made: Made) -> None:
    """Store each doc's vector, if the doc still has the text that it was made from."""
    with transaction(index.db):
        if index.fact("model") != model:
            index.db.execute("DELETE FROM vectors")
            index.db.execute("UPDATE memories SET embedded = 0")
            index.set_fact("model", model)
            index.set_fact("generation", random_id())
        kept = index.db.execute("SELECT length(vector) FROM vectors LIMIT 1").fetchone()
        for doc, (text, vector) in made.items():
            kept = kept or (vector.nbytes,)
            _check_width(model, kept[0] // vector.itemsize, len(vector))
            same = "SELECT 1 FROM texts WHERE doc = ? AND text = ?"
            if index.db.execute(same, (doc, text)).fetchone():
                insert = "INSERT OR REPLACE INTO vectors (doc, vector) VALUES (?, ?)"
                index.db.execute(insert, (doc, vector.tobytes()))
                index.db.execute("UPDATE memories SET embedded = 1 WHERE doc = ?", (doc,))


def vectors_by_text(index: SearchIndex, model: str) -> dict[str, Vectors]:
    import numpy as np

    if index.fact("model") != model:
        return {}
    rows = index.db.execute("SELECT text, vector FROM texts JOIN vectors USING (doc)")
    return {text: np.frombuffer(blob, np.float32) for text, blob in rows}


def closest(index: SearchIndex, cosines: Vectors, only: Filter, limit: int) -> Scored:
    """The memories that pass the filter, by falling cosine."""
    import numpy as np

    def best(docs: np.ndarray, count: int) -> Scored:
        if len(docs) > count:
            docs = docs[np.argpartition(-cosines[docs], count)[:count]]
        cards = index.cards_of_docs(docs[cosines[docs] > 0].tolist(), only)
        return best_first([(card, float(cosines[card.doc])) for card in cards], limit)

    found = best(np.arange(len(cosines)), limit * OVERFETCH)
    if len(found) < limit and len(cosines) > limit * OVERFETCH:
        found = best(np.array(index.docs(only), dtype=np.int64), limit)
    return found


def _check_width(model: str, stored: int, given: int) -> None:
    if stored != given:
        raise ProviderError(
            f"The model {model} gave {given} numbers for a text, and {stored} before. "
            "Give the new model another name, or run `yaad doctor --fix`."
        )


class Matrix:
    """One row for each doc, kept between calls and topped up from the index."""

    def __init__(self) -> None:
        self._rows: Vectors | None = None
        self._generation = ""
        self._seq = 0

    def cosines(self, index: SearchIndex, model: str, vector: Vectors) -> Vectors | None:
        """By doc. Raises ProviderError."""
        import numpy as np

        if index.fact("model") != model or (rows := self.load(index)) is None:
            return None
        _check_width(model, rows.shape[1], len(vector))
        # einsum stays on this thread; BLAS would wake a pool that then spins beside the graph.
        found: Vectors = np.einsum("ij,j->i", rows, vector)
        return found

    def load(self, index: SearchIndex) -> Vectors | None:
        import numpy as np

        if (generation := index.fact("generation")) != self._generation:
            self._rows, self._generation, self._seq = None, generation, 0
        size = index.size() + 1
        select = "SELECT seq, doc, vector FROM vectors WHERE seq > ? ORDER BY seq"
        unseen = index.db.execute(select, (self._seq,))
        while batch := unseen.fetchmany(_LOAD_ROWS):
            seqs, docs, blobs = zip(*batch, strict=True)
            fresh = np.frombuffer(b"".join(blobs), np.float32).reshape(len(batch), -1)
            if self._rows is None or len(self._rows) < size:
                grown = np.zeros((size + size // 8, fresh.shape[1]), np.float32)
                if self._rows is not None:
                    grown[: len(self._rows)] = self._rows
                self._rows = grown
            self._rows[list(docs)] = fresh
            self._seq = seqs[-1]
        return None if self._rows is None else self._rows[:size]
