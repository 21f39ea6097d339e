"""An embedding function that the host program brings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING

from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput, ProviderError
from yaad.providers.patience import unless_resting
from yaad.providers.rows import unit_rows

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

Embed = Callable[[list[str]], object]
"""Returns a vector for each text, as lists of numbers or as an array."""


class HostEmbedder:
    def __init__(self, function: Embed | None, name: str | None) -> None:
        if not callable(function) or iscoroutinefunction(function):
            raise InvalidInput(
                "`embedder` is not a plain function. Give one from a list of texts to their vectors."
            )
        if name is None:
            raise InvalidInput(
                "`embedder` needs `embedder_name`, which keeps its vectors apart from other models'."
            )
        self.name = check_text("embedder_name", name)
        self._function = function

    def prepare(self) -> None:
        """The host has done that."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        with unless_resting(self.name):
            try:
                rows = self._function(list(texts))
            except Exception as error:  # its message may hold the host's key, so it is not shown
                raise ProviderError(
                    f"The embedder {self.name} raised {type(error).__name__}. "
                    "Check the function given to `Yaad.open`."
                ) from error
        return unit_rows(rows, len(texts), self.name)
