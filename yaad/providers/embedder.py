"""The choice of an embedding model."""

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.embedder import Embedder


def make_embedder(settings: Settings, secrets: Secrets) -> Embedder | None:
    """Never raises: a provider that is set up wrongly says so when it is asked for vectors."""
    if settings.embeddings_provider == "none":
        return None
    if settings.embeddings_provider == "local":
        from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

        return OnnxEmbedder(settings.embeddings_model or DEFAULT_MODEL)
    from yaad.providers.remote import DIALECTS, RemoteEmbedder

    return RemoteEmbedder(DIALECTS[settings.embeddings_provider], settings, secrets)
