"""LangGraph's key-value store. An item is a memory: its words are the text, its value the metadata."""

import asyncio
import json
import operator
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
    validate_op_namespace,
)

from yaad.engine import Backstage, Yaad
from yaad.model import limits
from yaad.model.arguments import check_metadata
from yaad.model.errors import one_of
from yaad.model.operations import digest
from yaad.model.records import Memory
from yaad.text.redaction import Redactor

_MARK = "langgraph"
_INDEXED_CHARACTERS = 20_000
_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class YaadStore(BaseStore):
    """Keeps its items in the workspace of `memory`, and answers a `query` with `recall`."""

    def __init__(self, memory: Yaad) -> None:
        self._memory = memory

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see the state before the batch; the last put wins."""
        operations = list(ops)
        for op in operations:
            validate_op_namespace(op)
        puts = {_key(op): op for op in operations if isinstance(op, PutOp)}
        notes = {key: None if op.value is None else _note(op) for key, op in puts.items()}
        results = [self._read(op) for op in operations]
        self._write(notes)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            found = Backstage(self._memory).under_key(_key(op))
            return Item(**_fields(found)) if found else None
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            namespaces = {_fields(each)["namespace"] for each in self._items(())}
            conditions = op.match_conditions or ()
            met = (each for each in namespaces if all(_meets(each, c) for c in conditions))
            return sorted({each[: op.max_depth] for each in met})[op.offset :][: op.limit]
        return None

    def _items(self, prefix: tuple[str, ...]) -> list[Memory]:
        """Oldest first."""
        tag = _tag(prefix)
        return [each for each in reversed(self._memory.memories()) if tag in each.tags]

    def _search(self, op: SearchOp) -> list[SearchItem]:
        items = self._items(op.namespace_prefix)
        scores = {}
        if items and (query := (op.query or "").strip()[: limits.QUERY_CHARACTERS]):
            limit = min(len(items), limits.RESULTS)
            found = self._memory.recall(query, limit=limit, tags=[_tag(op.namespace_prefix)])
            scores = {h.memory.id: h.score for h in found.hits if h.memory.metadata["indexed"]}
        items = [each for each in items if _satisfies(each.metadata["value"], op.filter or {})]
        items.sort(key=lambda each: -scores.get(each.id, -1.0))
        page = items[op.offset :][: op.limit]
        return [SearchItem(**_fields(each), score=scores.get(each.id)) for each in page]

    def _write(self, notes: dict[str, dict[str, Any] | None]) -> None:
        memory, new, written = self._memory, [], []
        for key, note in notes.items():
            if note is None:
                while held := Backstage(memory).under_key(key):
                    memory.forget(held.id)
            elif held := Backstage(memory).under_key(key):
                written.append((note, memory.revise(held.id, **note)))
            else:
                new.append({**note, "key": key, "kind": "fact"})
        for note, result in zip(new, memory.remember_many(new), strict=True):
            stored = result.memory
            if result.outcome == "duplicate":  # another writer has just put the same words
                stored = memory.revise(stored.id, metadata=note["metadata"])
            written.append((note, stored))
        if any(stored.metadata != note["metadata"] for note, stored in written):
            warnings.warn("yaad redacted what looks like a secret in a stored value.", stacklevel=4)


def _key(op: GetOp | PutOp) -> str:
    return f"{_MARK}:{digest(json.dumps([*op.namespace, op.key]))}"


def _tag(prefix: tuple[str, ...]) -> str:
    return f"{_MARK}:{digest(json.dumps(prefix))}" if prefix else f"{_MARK}:item"


def _note(op: PutOp) -> dict[str, Any]:
    # In hexadecimal, because redaction would take a random id for a secret.
    address = json.dumps([*op.namespace, op.key]).encode().hex()
    metadata = check_metadata({"address": address, "value": op.value})
    # Redacted first: only in the value do the names of the enclosing fields mark a secret.
    value = Redactor().data(metadata["value"])
    if op.index is None:
        words = list(_lines(value))
    else:
        words = [text for path in op.index or () for text in get_text_at_path(value, path)]
    text = "\n".join(words).replace("\0", " ").strip()[:_INDEXED_CHARACTERS]
    return {
        "text": f"Stored: {text}" if text else "A stored item",
        "tags": [_tag(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)],
        "metadata": {**metadata, "indexed": bool(text)},
    }


def _lines(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _lines(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _lines(each, name)
    elif value is not None:
        yield f"{name}: {value}"


def _fields(memory: Memory) -> dict[str, Any]:
    *namespace, key = json.loads(bytes.fromhex(memory.metadata["address"]))
    return {
        "namespace": tuple(namespace),
        "key": key,
        "value": memory.metadata["value"],
        "created_at": memory.created_at,
        "updated_at": memory.updated_at,
    }


def _satisfies(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, Mapping):
        if any(key.startswith("$") for key in wanted):
            return all(_compare(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(
            _satisfies(value.get(key), each) for key, each in wanted.items()
        )
    if isinstance(wanted, list | tuple):
        is_as_long = isinstance(value, list) and len(value) == len(wanted)
        return is_as_long and all(map(_satisfies, value, wanted))
    return bool(value == wanted)


def _compare(value: Any, name: str, operand: Any) -> bool:
    if one_of("operator", name, [*_EQUALITIES, *_ORDERINGS]) in _EQUALITIES:
        return bool(_EQUALITIES[name](value, operand))
    try:
        return bool(_ORDERINGS[name](float(value), float(operand)))
    except (TypeError, ValueError):  # a missing field, or text such as a date
        both_are_text = isinstance(value, str) and isinstance(operand, str)
        return both_are_text and bool(_ORDERINGS[name](value, operand))


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    spare = len(namespace) - len(condition.path)
    is_prefix = one_of("match type", condition.match_type, ("prefix", "suffix")) == "prefix"
    labels = zip(condition.path, namespace if is_prefix else namespace[spare:], strict=False)
    return spare >= 0 and all(wanted in ("*", label) for wanted, label in labels)
