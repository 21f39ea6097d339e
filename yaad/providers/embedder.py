"""What recall needs of an embedding model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from yaad.config.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]


class Embedder(Protocol):
    name: str
    """Stored with each vector, so that two models' vectors are never compared."""

    def prepare(self) -> None:
        """Fetch what the model needs. Only `init` calls this."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text. Raises ProviderError."""


def make_embedder(settings: Settings) -> Embedder | None:
    if settings.embeddings_provider == "none":
        return None
    from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

    return OnnxEmbedder(DEFAULT_MODEL)
