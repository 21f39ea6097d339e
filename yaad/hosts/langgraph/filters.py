"""What a store's filters and namespace conditions mean."""

import operator
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from yaad.model.errors import one_of

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def satisfies(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, Mapping):
        if any(key.startswith("$") for key in wanted):
            return all(_compare(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(
            satisfies(value.get(key), each) for key, each in wanted.items()
        )
    if isinstance(wanted, list | tuple):
        is_as_long = isinstance(value, list) and len(value) == len(wanted)
        return is_as_long and all(map(satisfies, value, wanted))
    return bool(value == wanted)


def _compare(value: Any, name: str, operand: Any) -> bool:
    if one_of("operator", name, [*_EQUALITIES, *_ORDERINGS]) in _EQUALITIES:
        return bool(_EQUALITIES[name](value, operand))
    try:
        return bool(_ORDERINGS[name](float(value), float(operand)))
    except (TypeError, ValueError):  # a missing field, or text such as a date
        both_are_text = isinstance(value, str) and isinstance(operand, str)
        return both_are_text and bool(_ORDERINGS[name](value, operand))


def meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    spare = len(namespace) - len(condition.path)
    is_prefix = one_of("match type", condition.match_type, ("prefix", "suffix")) == "prefix"
    labels = zip(condition.path, namespace if is_prefix else namespace[spare:], strict=False)
    return spare >= 0 and all(wanted in ("*", label) for wanted, label in labels)
