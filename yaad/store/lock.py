"""Processes take turns, in the order in which they came."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from yaad.model.errors import StoreBusy
from yaad.model.operations import random_id

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POLL_SECONDS = 0.002  # at its head; farther back it is longer, lest a crowd slow the holder
_SLOWEST_POLL_SECONDS = 0.1
_POLLS_TO_SUSPECT = 10  # between asking whether the head of the line still lives


@contextmanager
def turn_lock(path: Path, timeout: float) -> Iterator[None]:
    """A file lock with a line before it, so that nobody is overtaken."""
    lock, line, holder = _file_lock(path), path.with_suffix(".line"), path.with_suffix(".holder")
    is_free = not _tickets(line) and _take(lock)
    if not (is_free or _wait(lock, line, holder, timeout)):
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


def _wait(lock: "BaseFileLock", line: Path, holder: Path, timeout: float) -> bool:
    """False if one holder keeps it for `timeout`. A line that moves is worth waiting in.

    A ticket is a file named for its time, and locked for as long as its owner lives.
    """
    own = line / f"{time.time_ns():020d}-{random_id()}"
    deadline, held_by = time.monotonic() + timeout, _named(holder)
    polls = Counter[str]()
    try:
        with _file_lock(own):
            while True:
                ahead = sorted(name for name in _tickets(line) if name < own.name)
                if not ahead and _take(lock):
                    return True
                if ahead:
                    is_suspect = polls[ahead[0]] % _POLLS_TO_SUSPECT == 0
                    polls[ahead[0]] += 1
                    if is_suspect and _clear_if_abandoned(line / ahead[0]):
                        continue
                if time.monotonic() >= deadline:
                    if held_by == (held_by := _named(holder)):
                        return False
                    deadline = time.monotonic() + timeout
                time.sleep(min(_POLL_SECONDS * (1 + len(ahead) ** 2), _SLOWEST_POLL_SECONDS))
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
