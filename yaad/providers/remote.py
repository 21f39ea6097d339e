"""Models behind HTTP: Ollama's, and those of any server that speaks as OpenAI does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.errors import ProviderError
from yaad.providers.addresses import key_for, parse_address
from yaad.providers.patience import unless_resting
from yaad.providers.rows import unit_rows

if TYPE_CHECKING:
    from yaad.model.embedder import Vectors

_TEXTS_A_REQUEST = 32
_TEXT_BYTES = 8000  # a token is at least a byte, and OpenAI takes 8,192 tokens
_BYTES_THAT_ANY_MODEL_TAKES = 250
_KEY = "YAAD_EMBEDDINGS_API_KEY"


@dataclass(frozen=True)
class Dialect:
    """A kind of server. `base_url` and `model` are defaults; `rows` reads a reply."""

    base_url: str
    model: str
    path: str
    rows: Callable[[Any], list[Any]]


def _rows_by_index(reply: Any) -> list[Any]:
    """The items may come in any order. Some servers leave out an index of 0, or every index."""
    items = reply["data"]
    if not any("index" in item for item in items):
        return [item["embedding"] for item in items]
    rows = {item.get("index", 0): item["embedding"] for item in items}
    return [rows[index] for index in range(len(items))]


DIALECTS = {
    "ollama": Dialect(
        "http://localhost:11434",
        "all-minilm",
        "/api/embed",
        lambda reply: list(reply["embeddings"]),
    ),
    "openai": Dialect(
        "https://api.openai.com/v1", "text-embedding-3-small", "/embeddings", _rows_by_index
    ),
}


class RemoteEmbedder:
    def __init__(self, dialect: Dialect, settings: Settings, secrets: Secrets) -> None:
        self._secrets = secrets
        self._dialect = dialect
        self._model = settings.embeddings_model or dialect.model
        self._timeout = settings.embeddings_timeout
        self._url = _parse(settings.embeddings_base_url or dialect.base_url, dialect.path)
        # Two servers may run different weights under one name.
        server = f"{self._url.netloc}{self._url.path}" if self._url else "an invalid address"
        self.name = f"{self._model} at {server}"

    def prepare(self) -> None:
        """There is nothing to fetch, so only see that it answers."""
        self.embed(["yaad"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        if self._url is None:
            raise ProviderError(
                "embeddings.base_url is not an http(s) address, or has a password in it. "
                f"Give one like {self._dialect.base_url}, and any key to `yaad secret set {_KEY}`."
            )
        rows = []
        for start in range(0, len(texts), _TEXTS_A_REQUEST):
            batch = [_cut(text, _TEXT_BYTES) for text in texts[start : start + _TEXTS_A_REQUEST]]
            with unless_resting(self.name):
                rows += self._ask(self._url, batch)
        return unit_rows(rows, len(texts), self.name)

    def _ask(self, url: SplitResult, texts: list[str]) -> list[Any]:
        from yaad.providers.endpoint import Refused, post

        key = key_for(url, _KEY, self._secrets)
        try:
            reply = post(url, {"model": self._model, "input": texts}, key, self._timeout)
        except Refused:
            # A server's limits are unknown, and one long text must not hold up all the others.
            if half := len(texts) // 2:
                return self._ask(url, texts[:half]) + self._ask(url, texts[half:])
            if (size := len(texts[0].encode())) > _BYTES_THAT_ANY_MODEL_TAKES:
                return self._ask(url, [_cut(texts[0], size // 2)])
            raise
        try:
            rows = self._dialect.rows(reply)
        except (LookupError, TypeError, AttributeError):
            rows = []
        if len(rows) != len(texts):
            raise ProviderError(
                f"{self.name} did not return one vector for each text. "
                "Check embeddings.provider and embeddings.base_url."
            )
        return rows


def _parse(base_url: str, path: str) -> SplitResult | None:
    if (url := parse_address(base_url)) is None:
        return None
    return url._replace(path=url.path.rstrip("/").removesuffix(path) + path)


def _cut(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")
