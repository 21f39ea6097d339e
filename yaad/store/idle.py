"""Keeps a handle open from one turn to the next, since opening costs more than most calls do."""

import atexit
import os
from collections.abc import Callable
from typing import Generic, TypeVar

from yaad.store.forks import no_fork

T = TypeVar("T")


class Idle(Generic[T]):
    """The process's last handle of one kind. It holds no lock, so others may change its files.

    It is therefore used again only if their `stamp` is the same, and `close` must write nothing.
    """

    def __init__(self, close: Callable[[T], object]) -> None:
        self._close = close
        self._kept: list[tuple[object, T]] = []  # threads may pop and append without a lock
        atexit.register(self.drop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._abandon)

    def keep(self, stamp: object, handle: T) -> None:
        self.drop()
        if os.name == "posix":
            self._kept.append((stamp, handle))
        else:  # on Windows, nobody could replace or delete a file that is open
            self._close(handle)

    def take(self, stamp: object) -> T | None:
        with no_fork():
            try:
                known, handle = self._kept.pop()
            except IndexError:
                return None
            if known == stamp:
                return handle
            self._close(handle)
            return None

    def drop(self) -> None:
        self.take(None)

    def _abandon(self) -> None:
        leak(self._kept)
        self._kept = []


def leak(inherited: object) -> None:
    """A child must neither use nor close its parent's handles."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))
