"""The MCP memory server's graph: a memory for each observation, and for each relation."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from yaad.exchange.importers.source_files import Record, SourceFile

_LINES_TO_TELL = 20


def recognises(file: SourceFile) -> bool:
    first = (item for _, item in islice(_items(file), _LINES_TO_TELL) if item)
    return any("entityType" in item or "relationType" in item for item in first)


def read(file: SourceFile) -> Iterator[Record]:
    first: dict[str, str] = {}  # of each entity's memories, which stands for it in links
    relations = []
    for number, item in _items(file):
        match item:
            case {"name": str(name), "observations": list(said), **rest}:
                category = str(rest.get("entityType") or "")
                texts = [f"{name}: {each}" for each in said if str(each or "").strip()]
                if not texts:
                    file.skip("an entity with no observations")
                for text in texts:
                    first.setdefault(name, file.part(text))
                    fields = {"topic": name, "tags": [category] if category else []}
                    yield Record(file.part(text), text, file.date(None), fields)
            case {"from": str(one), "relationType": str(relation), "to": str(other)}:
                relations.append((one, relation, other))
            case _:
                file.fail(f"Line {number} is not an entity or a relation. Mend or remove it.")
    for one, relation, other in relations:
        source = file.part(text := f"{one} {relation.replace('_', ' ')} {other}")
        links = [(source, "relates_to", first[end]) for end in (one, other) if end in first]
        yield Record(source, text, file.date(None), {"kind": "fact", "topic": one}, links=links)


def _items(file: SourceFile) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Its file has one a line; its `read_graph` tool gives two lists."""
    match file.json:
        case {"entities": list(entities), "relations": list(relations)}:
            return enumerate((e if isinstance(e, dict) else None for e in entities + relations), 1)
    return file.json_lines()
