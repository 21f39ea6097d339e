"""What mem0's `get_all` returns, saved as JSON."""

from collections.abc import Iterator
from typing import Any

from yaad.exchange.importers.source_files import Record, SourceFile

_KEPT = ("metadata", "user_id", "agent_id", "run_id", "actor_id", "expiration_date")
_ROLES = {"user": "user", "assistant": "agent"}


def recognises(file: SourceFile) -> bool:
    return any(isinstance(item, dict) and "memory" in item for item in _items(file))


def read(file: SourceFile) -> Iterator[Record]:
    if isinstance(file.json, dict) and file.json.get("next"):
        file.warn("It is one page of several. Save and import the others too.")
    for number, item in enumerate(_items(file), 1):
        if not isinstance(item, dict) or not isinstance(text := item.get("memory"), str):
            file.fail(f"Item {number} has no `memory` text. Mend or remove it.")
            continue
        yield Record(
            f"mem0:{item['id']}" if item.get("id") else file.part(text),
            text,
            file.date(item.get("created_at")),
            {"tags": item.get("categories"), "role": _ROLES.get(str(item.get("role")))},
            {name: item[name] for name in _KEPT if item.get(name)},
        )


def _items(file: SourceFile) -> list[Any]:
    match file.json:
        case {"results": list(items)} | {"memories": list(items)} | list(items):
            return items
    return []
