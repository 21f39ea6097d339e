"""Puts lists and words into SQL as values. Hooks use it too, so it imports little."""

import json
from collections.abc import Iterable

IN_ARRAY = "IN (SELECT value FROM json_each(?))"
LAST = "\U0010ffff"  # sorts after any character


def array(items: Iterable[object]) -> str:
    """The parameter of `IN_ARRAY`, which has no limit on its length as a list of `?` has."""
    return json.dumps(list(items))


def any_of(terms: Iterable[str]) -> str:
    """An FTS5 query in which no term is ever syntax."""
    return " OR ".join('"{}"'.format(term.replace('"', '""')) for term in terms)
