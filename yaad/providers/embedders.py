"""The choice of an embedding model: from the settings, or a function that the host brings."""

from collections.abc import Callable, Sequence
from inspect import iscoroutinefunction

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.arguments import check_text
from yaad.model.embedder import Embedder, Vectors, unit_rows
from yaad.model.errors import InvalidInput
from yaad.providers.failures import hosts_fault, unless_resting

Embed = Callable[[list[str]], object]
"""Returns a vector for each text, as lists of numbers or as an array."""


def make_embedder(settings: Settings, secrets: Secrets) -> Embedder | None:
    """Never raises: a provider that is set up wrongly says so when it is asked for vectors."""
    if settings.embeddings_provider == "none":
        return None
    if settings.embeddings_provider == "local":
        from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

        return OnnxEmbedder(settings.embeddings_model or DEFAULT_MODEL)
    from yaad.providers.remote_embedder import RemoteEmbedder

    return RemoteEmbedder(settings, secrets)


class HostEmbedder:
    is_local = False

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

    def wake(self) -> bool:
        return False

    def embed(self, texts: Sequence[str]) -> Vectors:
        with unless_resting(self.name):
            try:
                rows = self._function(list(texts))
            except Exception as error:
                raise hosts_fault("embedder", error) from error
        return unit_rows(rows, len(texts), self.name)
