"""Results as short text. Whatever was recorded, or read from the checkout, is inside the fence."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from yaad.model.records import Memory
from yaad.text.budget import count_tokens
from yaad.text.descriptions import bullet, counted, printable
from yaad.text.fence import fenced
from yaad.text.fitting import ANSWER_TOKENS, Section, fit

_CHARACTERS = 20_000  # hosts cut or refuse much longer results
_MOST_TOKENS = 5500  # a little less


def data(lines: Iterable[str], if_none: str = "Nothing.") -> str:
    body = printable("".join(f"{each}\n" for each in lines if each))
    if not body:
        return if_none
    if len(body) <= _CHARACTERS:
        return fenced(body)
    cut = counted(len(body) - _CHARACTERS, "more character")
    return f"{fenced(body[:_CHARACTERS] + '…')}{cut} left out. Ask for less.\n"


def fitted(
    sections: Sequence[Section[Any]],
    text: Callable[[Any], str],
    limit: int | None,
    if_none: str = "Nothing.",
    *,
    said: str = "",
    cut: str = "",
) -> str:
    """A `limit` has been applied already, and raises the budget.

    `said` is what else the tool returns, and `cut` tells what the sections never held.
    """
    kept = fit(sections, text, _MOST_TOKENS if limit else ANSWER_TOKENS - count_tokens(said))
    lines = [
        part
        for each in kept
        for part in (each.title and f"{each.title}:", *map(text, each.items), each.rest)
    ]
    if not (cut or any(each.left_out for each in kept)):
        return data(lines, if_none)
    is_full = limit and [each.items for each in kept] != [s.items for s in sections if s.items]
    remedy = (
        "No more fits. Ask about less." if is_full else "`limit` lists up to that many of each."
    )
    return data(lines) + f"{cut} {remedy}\n".lstrip()


def section(title: str, lines: Iterable[str]) -> list[str]:
    found = list(lines)
    return [f"{title}:", *found] if found else []


def line(memory: Memory, *more: str, grounds: int = 1) -> str:
    """A bullet with the kind, which no heading gives here; or with who spoke or what was done."""
    what = [memory.kind]
    if memory.kind == "event":
        details = (memory.role, memory.metadata.get("action"), memory.metadata.get("outcome"))
        what += [str(each) for each in details if each]
    return bullet(memory, " ".join(what), *more, grounds=grounds).rstrip()


def bullets(memories: Iterable[Memory]) -> list[str]:
    return [line(memory) for memory in memories]


def first(lines: Sequence[str], limit: int) -> list[str]:
    rest = [f"({len(lines) - limit:,} more; raise the limit)"] if len(lines) > limit else []
    return [*lines[:limit], *rest]
