"""Processes take turns."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yaad.model.errors import StoreBusy

_POLL_SECONDS = 0.005
_GATE_POLL_SECONDS = 0.025  # a crowd that asked as often would slow the one that it waits for


@contextmanager
def turn_lock(path: Path, timeout: float) -> Iterator[None]:
    """A file lock with a gate before it.

    The next in line holds the gate, so the holder cannot release the lock and seize it again.
    """
    from filelock import FileLock, Timeout

    holder, deadline = path.with_suffix(".holder"), time.monotonic() + timeout
    gate = FileLock(path.with_suffix(".gate"), thread_local=False)
    lock = FileLock(path, thread_local=False)
    try:
        with gate.acquire(timeout, _GATE_POLL_SECONDS):
            held = lock.acquire(max(0, deadline - time.monotonic()), _POLL_SECONDS)
    except Timeout:
        named = ""
        with suppress(OSError):
            named = holder.read_text(errors="replace")
        raise busy(named or "another process", timeout) from None
    with held:
        # The arguments stay out: they may hold a memory's text.
        with suppress(OSError):
            program = Path(sys.argv[0] if sys.argv else "").name or "python"
            holder.write_text(f"process {os.getpid()} ({program})", errors="replace")
        yield


def busy(holder: str, timeout: float) -> StoreBusy:
    return StoreBusy(
        f"The store is held by {holder}; gave up after {timeout:g} s. "
        "Let it finish or end it, or raise store.lock_timeout."
    )
