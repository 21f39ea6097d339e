"""Gives every memory a vector. The model runs outside the lock."""

from functools import partial

from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.providers.embedder import Embedder
from yaad.store.passages import PassageIndex
from yaad.store.sqlite import delete_database
from yaad.store.vectors import Made, awaiting, put_vectors, vectors_by_text

_TEXTS_A_TURN = 1024  # a killed backfill keeps all but the last of these
_TEXTS_A_STEP = 64
_SAME_MODEL_COSINE = 0.95  # servers differ a little from run to run


def backfill(store: Store, embedder: Embedder) -> None:
    """Raises ProviderError, and keeps the vectors made until then."""
    model = embedder.name
    waiting = list(store.read(lambda view: awaiting(view.search, model)).items())
    for turn in range(0, len(waiting), _TEXTS_A_TURN):
        made: Made = {}
        try:
            for start in range(turn, min(turn + _TEXTS_A_TURN, len(waiting)), _TEXTS_A_STEP):
                step = waiting[start : start + _TEXTS_A_STEP]
                rows = embedder.embed([text for _, text in step])
                made |= {doc: (text, row) for (doc, text), row in zip(step, rows, strict=True)}
                store.progress("Embedding memories", start + len(step), len(waiting))
        finally:
            if made:
                store.read(partial(_put, embedder.name, made))


def has_drifted(store: Store, embedder: Embedder) -> bool:
    """Whether a stored text now gets another vector: a server can swap a model and keep its name."""
    stored = store.cache().run(lambda turn: vectors_by_text(turn.search, embedder.name))
    if not stored:
        return False
    text, old = next(iter(stored.items()))
    (new,) = embedder.embed([text])
    return len(new) != len(old) or float(new @ old) < _SAME_MODEL_COSINE


def discard_vectors(store: Store) -> None:
    """Those of the memories and those of the code. The next search makes them again."""
    cache = store.cache()
    cache.run(lambda turn: put_vectors(turn.search, "", {}))
    delete_database(PassageIndex(cache.folder, cache.timeout).path)


def _put(model: str, made: Made, view: View) -> None:
    put_vectors(view.search, model, made)
