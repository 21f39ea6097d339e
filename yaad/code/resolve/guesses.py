"""Guesses a method from its name alone, when the type of its receiver is not known."""

import re
from collections.abc import Iterable

from yaad.code.resolve.modules import Table
from yaad.code.resolve.resolver import Target

# A single word such as `get` or `close` is a method of too many things.
_SEVERAL_WORDS = re.compile(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]|^[_#][A-Za-z]")
_OF_STANDARD_LIBRARIES = frozenset(
    """
    toString toJSON valueOf forEach indexOf startsWith endsWith addEventListener removeEventListener
    hashCode compareTo isEmpty hasNext getClass getName getMessage getKey getValue addAll containsKey
    is_empty is_some is_none is_ok is_err to_string to_owned to_str as_str as_ref as_mut as_bytes
    into_iter iter_mut get_mut contains_key starts_with ends_with write_all write_str partial_cmp
    is_dir is_file is_symlink file_name file_type push_back emplace_back pop_back c_str
    WriteString WriteByte ServeHTTP MarshalJSON UnmarshalJSON
    """.split()
)


def is_distinctive(name: str) -> bool:
    return name not in _OF_STANDARD_LIBRARIES and _SEVERAL_WORDS.search(name) is not None


def guess(name: str, tables: Iterable[Table], extensions: Iterable[Target]) -> Target | None:
    """The only method that has this name, in a few files or among the extensions in sight."""
    found = {*extensions, *(each for table in tables for each in table.methods.get(name, ()))}
    return found.pop() if len(found) == 1 else None
