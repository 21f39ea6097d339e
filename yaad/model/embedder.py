"""What yaad needs of an embedding model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]
else:  # so that naming the type does not load numpy
    Vectors = Any


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with each vector, so that two models' vectors are never compared."""

    def prepare(self) -> None:
        """Fetch what the model needs. Only `init` and `doctor --fix` call this."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text. Raises ProviderError."""
