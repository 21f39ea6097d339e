"""Errors meant for display: one line, with the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class YaadError(Exception):
    """The base of every error that yaad raises."""


class InvalidInput(YaadError):
    """An argument, a setting or a file is not acceptable. Nothing was written."""


class NotFound(YaadError):
    """No such memory, file or symbol."""


class CycleError(InvalidInput):
    """The link would make a memory its own cause, part, source or successor."""


class Overtaken(InvalidInput):
    """The memory or its code is no longer as the caller had `seen` it."""


class StoreError(YaadError):
    """The journal or the cache cannot be used."""


class StoreBusy(StoreError):
    """Another process kept the store for longer than `store.lock_timeout`."""


class SyncError(YaadError):
    """The team's database cannot be reached or used."""


class ProviderError(YaadError):
    """A model cannot be reached or loaded, or its reply cannot be used."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence offering the choices nearest to `word`, or nothing."""
    near = get_close_matches(word, list(choices), n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(near)}?" if near else ""


def one_of(what: str, value: object, choices: Iterable[str]) -> str:
    """Return `value` if it is among `choices`, or raise with the list."""
    options = list(choices)
    if isinstance(value, str) and value in options:
        return value
    raise InvalidInput(f"Unknown {what} {value!r:.60}. Use one of: {', '.join(options)}.")
