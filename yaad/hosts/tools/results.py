"""Results as short text. Whatever was recorded, or read from the checkout, is inside the fence."""

from collections.abc import Iterable, Sequence

from yaad.model.records import Memory
from yaad.text.descriptions import bullet, counted, printable
from yaad.text.fence import fenced

_CHARACTERS = 20_000  # hosts cut or refuse much longer results


def data(lines: Iterable[str], if_none: str = "Nothing.") -> str:
    body = printable("".join(f"{each}\n" for each in lines if each))
    if not body:
        return if_none
    if len(body) <= _CHARACTERS:
        return fenced(body)
    cut = counted(len(body) - _CHARACTERS, "more character")
    return f"{fenced(body[:_CHARACTERS] + '…')}{cut} left out. Ask for less.\n"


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
