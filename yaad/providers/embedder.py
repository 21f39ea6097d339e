"""What recall needs of an embedding model, and the choice of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with each vector, so that two models' vectors are never compared."""

    def prepare(self) -> None:
        """Fetch what the model needs. Only `init` and `doctor --fix` call this."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text. Raises ProviderError."""


def make_embedder(settings: Settings, secrets: Secrets) -> Embedder | None:
    """Never raises: a provider that is set up wrongly says so when it is asked for vectors."""
    if settings.embeddings_provider == "none":
        return None
    if settings.embeddings_provider == "local":
        from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

        return OnnxEmbedder(settings.embeddings_model or DEFAULT_MODEL)
    from yaad.providers.remote import DIALECTS, RemoteEmbedder

    return RemoteEmbedder(DIALECTS[settings.embeddings_provider], settings, secrets)
