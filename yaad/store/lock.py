"""Processes take turns, in the order in which they came."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from yaad.model.errors import StoreBusy
from yaad.model.operations import random_id

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POLL_SECONDS = 0.002  # for each place in the line, lest a crowd slow the one that it waits for
_SLOWEST_POLL_SECONDS = 0.05


@contextmanager
def turn_lock(path: Path, timeout: float) -> Iterator[None]:
    """A file lock with a line before it, so that nobody is overtaken."""
    lock, line, holder = _file_lock(path), path.with_suffix(".line"), path.with_suffix(".holder")
    is_free = not _tickets(line) and _take(lock)
    if not (is_free or _wait(lock, line, timeout)):
        raise busy(_named(holder) or "another process", timeout)
    try:
        # The arguments stay out: they may hold a memory's text.
        program = Path(sys.argv[0] if sys.argv else "").name or "python"
        if _named(holder) != (name := f"process {os.getpid()} ({program})"):
            with suppress(OSError):
                holder.write_text(name, errors="replace")
        yield
    finally:
        lock.release()


def busy(holder: str, timeout: float) -> StoreBusy:
    return StoreBusy(
        f"The store is held by {holder}; gave up after {timeout:g} s. "
        "Let it finish or end it, or raise store.lock_timeout."
    )


def _wait(lock: "BaseFileLock", line: Path, timeout: float) -> bool:
    """A ticket is a file named for its time, and locked for as long as its owner lives."""
    deadline = time.monotonic() + timeout
    own = line / f"{time.time_ns():020d}-{random_id()}"
    try:
        with _file_lock(own):
            while True:
                ahead = [name for name in _tickets(line) if name < own.name]
                if not ahead and _take(lock):
                    return True
                if ahead and _clear_if_abandoned(line / max(ahead)):
                    continue
                if time.monotonic() >= deadline:
                    return False
                time.sleep(min(_POLL_SECONDS * (1 + len(ahead)), _SLOWEST_POLL_SECONDS))
    finally:
        with suppress(OSError):
            own.unlink()


def _clear_if_abandoned(ticket: Path) -> bool:
    if not _take(lock := _file_lock(ticket)):
        return False
    lock.release()
    with suppress(OSError):
        ticket.unlink()
    return not ticket.exists()


def _tickets(line: Path) -> list[str]:
    try:
        return [ticket.name for ticket in line.iterdir()]
    except FileNotFoundError:
        return []


def _file_lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, thread_local=False)


def _take(lock: "BaseFileLock") -> bool:
    from filelock import Timeout

    with suppress(Timeout):
        return bool(lock.acquire(blocking=False))
    return False


def _named(holder: Path) -> str:
    with suppress(OSError):
        return holder.read_text(errors="replace")
    return ""
