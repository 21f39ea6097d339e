"""A streamed exchange in each provider's own protocol. None is tried again: the next run does."""

import json
import os
from collections.abc import Callable, Generator, Iterator
from typing import Any

from httpx2 import EventSource

from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.providers.endpoint import Endpoint
from yaad.providers.failures import Unusable
from yaad.providers.language.chat import Chat, Messages

Frame = tuple[str | None, str | None]  # a piece of the text, and why the model stopped

_CONTEXT_TOKENS = 16_384  # Ollama silently drops what does not fit its small default
_TOO_LONG = (
    "The reply of {name} was cut short at its limit of tokens, which thinking counts against."
)
_DECLINED = "{name} declined to answer. Reword the question, or try another model."
# By why the model stopped.
_FAILURES = {
    None: "{server} did not give a whole reply. Try again, or check {setting}.",
    "max_tokens": f"{_TOO_LONG} Raise llm.max_tokens.",
    "length": f"{_TOO_LONG} Raise the limit on the server, or try another model.",
    "model_context_window_exceeded": "{name} ran out of context. Try a model with more.",
    "pause_turn": "{name} paused before its reply was whole. Try again.",
    "refusal": _DECLINED,
    "content_filter": _DECLINED,
}
_ACCOUNT_HEADERS = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}


def _openai(frame: Any) -> Frame:
    choice = (frame.get("choices") or [{}])[0]
    delta = choice.get("delta") or {}
    return delta.get("content"), "refusal" if delta.get("refusal") else choice.get("finish_reason")


def _anthropic(frame: Any) -> Frame:
    delta = frame.get("delta") or {}
    return delta.get("text"), delta.get("stop_reason")


def _ollama(frame: Any) -> Frame:
    ending = frame.get("done_reason") or "stop"
    return frame.get("message", {}).get("content"), ending if frame.get("done") else None


_DIALECTS: dict[str, tuple[str, Callable[[Any], Frame]]] = {
    "openai": ("/chat/completions", _openai),
    "anthropic": ("/v1/messages", _anthropic),
    "ollama": ("/api/chat", _ollama),
}


def remote_chat(name: str, settings: Settings, secrets: Secrets) -> Chat:
    """`name` is `provider:model`."""
    provider, _, model = name.partition(":")
    path, read = _DIALECTS[provider]
    address, key_name = getattr(settings, f"llm_{provider}_url"), f"YAAD_{provider.upper()}_API_KEY"
    setting = f"llm.{provider}_url"
    server = Endpoint(provider, address, path, setting, key_name, settings.llm_timeout, secrets)

    def chat(messages: Messages) -> Generator[str, None, None]:
        ending = None
        body = _body(provider, model, messages, settings.llm_max_tokens)
        with server.post(body, dict(_headers(provider))) as reply:
            reply.headers["Content-Type"] = "text/event-stream"  # some servers mislabel it
            events = (event.data for event in EventSource(reply))
            for text in filter(None, reply.iter_lines() if provider == "ollama" else events):
                if text.startswith("[DONE]"):
                    break
                if error := (frame := json.loads(text)).get("error"):
                    raise Unusable(f"{server} broke off{server.quote(error)}. Try again later.")
                piece, why = read(frame)
                ending = ending if ending == "refusal" else why or ending
                yield "" + (piece or "")  # raises if it is not text
        if failure := _FAILURES.get(ending):
            raise Unusable(failure.format(name=name, server=server, setting=setting))

    return chat


def _body(provider: str, model: str, messages: Messages, tokens: int) -> dict[str, object]:
    body = {"model": model, "messages": messages, "stream": True}
    if provider == "anthropic":
        system, *turns = messages
        return body | {"system": system["content"], "messages": turns, "max_tokens": tokens}
    return body | ({"options": {"num_ctx": _CONTEXT_TOKENS}} if provider == "ollama" else {})


def _headers(provider: str) -> Iterator[tuple[str, str]]:
    """With those that the maker's own SDK takes from the environment."""
    if provider == "anthropic":
        yield "anthropic-version", "2023-06-01"
    for variable, header in _ACCOUNT_HEADERS.items():
        if provider == "openai" and (value := os.environ.get(variable)):
            yield header, value
    for line in os.environ.get(f"{provider.upper()}_CUSTOM_HEADERS", "").splitlines():
        header, colon, value = line.partition(":")
        if colon:
            yield header.strip(), value.strip()
