"""A language model that the host program brings: a function, or a LangChain model."""

from collections.abc import Generator, Mapping
from inspect import isasyncgenfunction, iscoroutinefunction

from yaad.model.errors import InvalidInput
from yaad.providers.failures import Unusable, hosts_fault
from yaad.providers.language.chat import Chat, Messages


def host_chat(model: object) -> Chat:
    function = getattr(model, "stream", None) if hasattr(model, "invoke") else model
    if not callable(function) or iscoroutinefunction(function) or isasyncgenfunction(function):
        raise InvalidInput(
            "`llm` is neither a plain function nor a LangChain model. "
            "Give a function from a list of messages to the reply's text."
        )

    def chat(messages: Messages) -> Generator[str, None, None]:
        try:
            reply = function(messages)
            is_whole = isinstance(reply, str | Mapping | None) or hasattr(reply, "content")
            yield from map(_text, [reply] if is_whole else reply)
        except Unusable:
            raise
        except Exception as error:
            raise hosts_fault("llm", error) from error

    return chat


def _text(piece: object) -> str:
    if isinstance(text := getattr(piece, "text", piece), str):  # a LangChain message has `text`
        return str(text)
    raise Unusable(f"The host's model gave a {type(piece).__name__}. Make it give text.")
