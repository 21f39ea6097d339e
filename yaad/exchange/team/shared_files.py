"""One operation as a file. Its name holds a checksum, by which every clone knows an edit."""

import json
import re

from yaad.model.operations import Operation, compact_json, digest

_NAME = re.compile(r"[0-9a-f]{16}-([0-9a-f]{16})-[0-9a-f]{6}\.json")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_SORTED = re.compile(r'\s*\{\s*"author"')  # as a formatter leaves it
_REMEDY = (
    "Delete it, and `yaad sync` writes it as it was. To change a memory, use `yaad revise`, "
    "or `yaad forget --purge` for a secret."
)


def file_of(op: Operation) -> tuple[str, str]:
    """Its name and its text: the envelope on the first line, then a field a line."""
    envelope = {name: value for name, value in op.to_fields().items() if name != "body"}
    fields = (f"  {compact_json(name)}: {compact_json(value)}" for name, value in op.body.items())
    text = f'{compact_json(envelope)[:-1]},"body":{{\n' + ",\n".join(fields) + "\n}}\n"
    return f"{op.memory}-{op.id}-{digest(text)[:6]}.json", text


def promised_id(name: str) -> str:
    """The operation that a file of this name should hold; empty if yaad did not name it."""
    return match[1] if (match := _NAME.fullmatch(name)) else ""


def held_in(text: str) -> Operation | None:
    """Not yet validated."""
    try:
        op = Operation.from_fields(json.loads(text))
        return op if isinstance(op.body, dict) and isinstance(op.id, str) else None
    except (ValueError, RecursionError, LookupError, AttributeError, TypeError):
        return None


def alteration(name: str, text: str, known: Operation | None) -> str:
    """How the file differs from what yaad wrote, if it does. Layout and line ends do not count."""
    if _CONFLICT.search(text):
        return f"It holds git's conflict markers. {_REMEDY}"
    if not promised_id(name):
        return ""
    if (op := held_in(text)) is None:
        return f"It was edited, and is no longer valid JSON for an operation. {_REMEDY}"
    if _SORTED.match(text):  # the checksum depends on the order
        is_intact = known is None or known.type == "blank" or known.body == op.body
    else:
        is_intact = file_of(op)[0] == name
    return "" if is_intact else f"It was edited by hand, and no clone reads the edit. {_REMEDY}"
