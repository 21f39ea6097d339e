"""Keeps a fork from copying a database handle or a lock that another thread is using.

A child would inherit the handle's locks and bookkeeping with no thread left to release them.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

# A fork takes locks in the reverse order of import, and a busy thread may need that module's.
import yaad.model.frozen  # noqa: F401

_changed = threading.Condition()
_busy: Counter[int] = Counter()
_forking: set[int] = set()


@contextmanager
def no_fork() -> Iterator[None]:
    """Make a fork in another thread wait until this block ends."""
    me = threading.get_ident()
    with _changed:
        _changed.wait_for(lambda: me in _busy or not _forking)
        _busy[me] += 1
    try:
        yield
    finally:
        with _changed:
            _busy[me] -= 1
            if _busy[me] <= 0:
                del _busy[me]
            _changed.notify_all()


def _before() -> None:
    me = threading.get_ident()
    with _changed:
        _forking.add(me)
        _changed.wait_for(lambda: _busy.keys() <= {me})


def _in_parent() -> None:
    with _changed:
        _forking.discard(threading.get_ident())
        _changed.notify_all()


def _in_child() -> None:
    global _changed
    _changed = threading.Condition()
    _forking.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
