"""A streamed exchange through each provider's own SDK.

Each is given its address and key outright, so that it looks for neither in the environment. None
follows a redirect, which would take the key and the memories to a place that the user never named,
and none tries again, since the next run does.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, cast

from yaad.providers.language.chat import Messages

Reply = Generator[str, None, bool]
"""The pieces of the text, and then whether the model finished it."""

_REPLY_TOKENS = 4096
_CONTEXT_TOKENS = 16_384  # Ollama silently drops what does not fit its small default


@dataclass(frozen=True)
class Request:
    url: str
    model: str
    messages: Messages
    timeout: float
    use_proxies: bool
    key: str = field(repr=False)


def _openai(request: Request) -> Reply:
    import openai

    with openai.OpenAI(
        base_url=request.url,
        api_key=request.key,
        timeout=request.timeout,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=request.use_proxies
        ),
    ) as client:
        ending = None
        for chunk in client.chat.completions.create(
            model=request.model, messages=cast(list[Any], request.messages), stream=True
        ):
            for choice in chunk.choices or ():
                ending = choice.finish_reason or ending
                yield (choice.delta and choice.delta.content) or ""
    return ending not in (None, "length", "content_filter")


def _anthropic(request: Request) -> Reply:
    import anthropic

    system, *turns = request.messages
    with anthropic.Anthropic(
        base_url=request.url,
        api_key=request.key,
        timeout=request.timeout,
        max_retries=0,
        http_client=anthropic.DefaultHttpxClient(
            follow_redirects=False, trust_env=request.use_proxies
        ),
    ) as client:
        ending = None
        for event in client.messages.create(
            model=request.model,
            system=system["content"],
            messages=cast(list[Any], turns),
            max_tokens=_REPLY_TOKENS,
            stream=True,
        ):
            if event.type == "content_block_delta" and event.delta.type == "text_delta":
                yield event.delta.text
            elif event.type == "message_delta":
                ending = event.delta.stop_reason or ending
    return ending in ("end_turn", "stop_sequence")


def _ollama(request: Request) -> Reply:
    import ollama

    with ollama.Client(
        request.url,
        headers={"Authorization": f"Bearer {request.key}"},
        timeout=request.timeout,
        follow_redirects=False,
        trust_env=request.use_proxies,
    ) as client:
        is_finished = False
        for part in client.chat(
            request.model, request.messages, stream=True, options={"num_ctx": _CONTEXT_TOKENS}
        ):
            is_finished = bool(part.done) and part.done_reason != "length"
            yield part.message.content or ""
    return is_finished


# By the SDK's name: the usual address, and the exchange.
DIALECTS: dict[str, tuple[str, Callable[[Request], Reply]]] = {
    "openai": ("https://api.openai.com/v1", _openai),
    "anthropic": ("https://api.anthropic.com", _anthropic),
    "ollama": ("http://localhost:11434", _ollama),
}
