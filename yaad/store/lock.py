"""Processes take turns."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yaad.model.errors import StoreBusy

_POLL_SECONDS = 0.005


class TurnLock:
    """A file lock with a gate before it.

    The next in line holds the gate, so the holder cannot release the lock and seize it again.
    """

    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self._holder = path.with_suffix(".holder")
        self._gate = FileLock(path.with_suffix(".gate"), thread_local=False)
        self._lock = FileLock(path, thread_local=False)

    def acquire(self, timeout: float) -> None:
        from filelock import Timeout

        deadline = time.monotonic() + timeout
        try:
            with self._gate.acquire(timeout, _POLL_SECONDS):
                self._lock.acquire(max(0, deadline - time.monotonic()), _POLL_SECONDS)
        except Timeout:
            raise busy(self._read_holder(), timeout) from None
        # The arguments stay out: they may hold a memory's text.
        with suppress(OSError):
            program = Path(sys.argv[0] if sys.argv else "").name or "python"
            self._holder.write_text(f"process {os.getpid()} ({program})", errors="replace")

    @contextmanager
    def held(self, timeout: float) -> Iterator[None]:
        self.acquire(timeout)
        try:
            yield
        finally:
            self.release()

    def release(self) -> None:
        self._lock.release()

    def _read_holder(self) -> str:
        with suppress(OSError):
            if holder := self._holder.read_text(errors="replace"):
                return holder
        return "another process"


def busy(holder: str, timeout: float) -> StoreBusy:
    return StoreBusy(
        f"The store is held by {holder}; gave up after {timeout:g} s. "
        "Let it finish or end it, or raise store.lock_timeout."
    )
