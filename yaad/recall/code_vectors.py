"""Vectors for symbols and for commits' subjects, kept in the code search index."""

import re
from collections.abc import Iterable

from yaad.code.checkout import is_test
from yaad.model.embedder import Embedder, Vectors
from yaad.model.operations import digest
from yaad.model.progress import Progress
from yaad.store.passage_index import Passage, PassageIndex

_EMBED_ALL_UP_TO = 4000  # symbols; in a larger project, vectors only reorder the word matches
_TEXTS_A_STEP = 128
COMMITS_EMBEDDED = 1500


def worth_embedding(index: PassageIndex) -> list[Passage]:
    """The symbols outside tests, unless there are too many."""
    symbols = index.symbols(_EMBED_ALL_UP_TO + 1)
    return [p for p in symbols if not is_test(p.path)] if len(symbols) <= _EMBED_ALL_UP_TO else []


def description(passage: Passage) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[._]+", " ", passage.name).lower().strip()
    return f"{words}: {passage.doc[:200] or passage.signature[:100]}"


def vectors_of(
    embedder: Embedder,
    index: PassageIndex,
    texts: Iterable[str],
    progress: Progress,
    most_new: int | None = None,
) -> dict[str, Vectors]:
    """By text. If more than `most_new` have none yet, those are left out."""
    import numpy as np

    keys = {text: digest(embedder.name, text) for text in texts}
    stored = index.vectors(keys.values())
    missing = sorted((text for text, key in keys.items() if key not in stored), key=len)
    if most_new is not None and len(missing) > most_new:
        missing = []
    for start in range(0, len(missing), _TEXTS_A_STEP):
        step = missing[start : start + _TEXTS_A_STEP]
        made = {keys[t]: row.tobytes() for t, row in zip(step, embedder.embed(step), strict=True)}
        index.keep_vectors(made)
        stored |= made
        progress("Embedding code", start + len(step), len(missing))
    return {t: np.frombuffer(stored[key], np.float32) for t, key in keys.items() if key in stored}
