"""Gives every memory a vector. The model runs outside the lock."""

from functools import partial

from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.providers.embedder import Embedder
from yaad.store.vectors import Made, awaiting, put_vectors

_TEXTS_A_TURN = 1024  # an interrupted backfill keeps all but the last of these
_TEXTS_A_STEP = 64


def backfill(store: Store, embedder: Embedder) -> None:
    """Raises ProviderError."""
    waiting = list(store.read(lambda view: awaiting(view.search, embedder.name)).items())
    made: Made = {}
    for start in range(0, len(waiting), _TEXTS_A_STEP):
        step = waiting[start : start + _TEXTS_A_STEP]
        vectors = embedder.embed([text for _, text in step])
        made |= {doc: (text, vector) for (doc, text), vector in zip(step, vectors, strict=True)}
        done = start + len(step)
        store.progress("Embedding memories", done, len(waiting))
        if len(made) >= _TEXTS_A_TURN or done == len(waiting):
            store.read(partial(_put, embedder.name, made))
            made = {}


def _put(model: str, made: Made, view: View) -> None:
    put_vectors(view.search, model, made)
