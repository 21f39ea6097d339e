"""What yaad needs of an embedding model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from yaad.model.errors import ProviderError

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

    @property
    def is_local(self) -> bool:
        """Whether it is known to send nothing anywhere, and so may be given code unasked."""

    def prepare(self) -> None:
        """Fetch what the model needs. Only `init` and `doctor --fix` call this."""

    def wake(self) -> bool:
        """Begin to load in the background, if it must. Returns whether it does."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text. Raises ProviderError."""


def unit_rows(rows: object, count: int, model: str) -> Vectors:
    """`rows` as `count` vectors of one width and of unit length. One NaN would spoil every search."""
    import numpy as np

    def unusable(what: str) -> ProviderError:
        return ProviderError(f"{model} returned {what}. Check that it is an embedding model.")

    try:
        given = np.asarray(rows)
    except (ValueError, TypeError, RuntimeError):
        raise unusable("vectors that are not all lists of one length") from None
    if given.ndim != 2 or given.dtype.kind not in "fiu" or not given.shape[1]:
        raise unusable("something other than a list of numbers for each text")
    if len(given) != count:
        raise unusable(f"the wrong number of vectors ({len(given)} instead of {count})")
    with np.errstate(all="ignore"):
        lengths = np.linalg.norm(given.astype(np.float64), axis=1, keepdims=True)
    if not np.isfinite(lengths).all():
        raise unusable("a vector with NaN or infinity in it")
    if not lengths.all():
        raise unusable("a vector of zeros")
    vectors: Vectors = (given / lengths).astype(np.float32, order="C")
    return vectors
