"""Models behind HTTP: Ollama's, and those of any server that speaks as OpenAI does."""

from collections.abc import Sequence
from typing import Any

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.embedder import Vectors, unit_rows
from yaad.model.errors import ProviderError
from yaad.providers.endpoint import Endpoint
from yaad.providers.failures import Refused, unless_resting

_TEXTS_A_REQUEST = 32
_TEXT_BYTES = 8000  # a token is at least a byte, and OpenAI takes 8,192 tokens
_BYTES_THAT_ANY_MODEL_TAKES = 250
_KEY = "YAAD_EMBEDDINGS_API_KEY"
_PATHS_AND_MODELS = {
    "ollama": ("/api/embed", "all-minilm"),
    "openai": ("/embeddings", "text-embedding-3-small"),
}


class RemoteEmbedder:
    is_local = False

    def __init__(self, settings: Settings, secrets: Secrets) -> None:
        provider, address = settings.embeddings_provider, settings.embeddings_base_url
        path, usual = _PATHS_AND_MODELS[provider]
        self._model = settings.embeddings_model or usual
        self.server = Endpoint(
            provider,
            address,
            path,
            "embeddings.base_url",
            _KEY,
            settings.embeddings_timeout,
            secrets,
        )
        try:  # two servers may run different weights under one name
            self.name = f"{self._model} at {self.server.url.netloc}{self.server.url.path}"
        except ProviderError:
            self.name = f"{self._model} at an invalid address"

    def prepare(self) -> None:
        """There is nothing to fetch, so only see that it answers."""
        self.embed(["yaad"])

    def wake(self) -> bool:
        return False

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = []
        for start in range(0, len(texts), _TEXTS_A_REQUEST):
            batch = [_cut(text, _TEXT_BYTES) for text in texts[start : start + _TEXTS_A_REQUEST]]
            with unless_resting(self.name):
                rows += self._ask(batch)
        return unit_rows(rows, len(texts), self.name)

    def _ask(self, texts: list[str]) -> list[Any]:
        try:
            with self.server.post({"model": self._model, "input": texts}) as reply:
                rows = self._rows(self.server.read(reply))
        except Refused:
            # A server's limits are unknown, and one long text must not hold up all the others.
            if half := len(texts) // 2:
                return self._ask(texts[:half]) + self._ask(texts[half:])
            if (size := len(texts[0].encode())) > _BYTES_THAT_ANY_MODEL_TAKES:
                return self._ask([_cut(texts[0], size // 2)])
            raise
        return list(unit_rows(rows, len(texts), self.name))

    def _rows(self, reply: Any) -> list[Any]:
        if self.server.provider == "ollama":
            return list(reply["embeddings"])
        # The items may come in any order. Some servers leave out an index of 0, or every index.
        items = reply["data"]
        if not any("index" in item for item in items):
            return [item["embedding"] for item in items]
        rows = {item.get("index", 0): item["embedding"] for item in items}
        return [rows[index] for index in range(len(items))]


def _cut(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")
