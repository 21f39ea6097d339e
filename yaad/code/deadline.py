"""Bounds the work on one file: some text, such as thousands of unclosed brackets, takes for ever."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from yaad.code.nodes import Unparsed

T = TypeVar("T")

# For each of parsing, querying and outlining. Ordinary code takes under a tenth of this.
_SECONDS = 1.5
_SECONDS_A_MEGABYTE = 4
_BETWEEN_LOOKS = 64


class Deadline:
    """In this thread's CPU time, so that a busy machine skips no file.

    The longest wait between two looks is forgiven: it may be the garbage collector's, in a large host.
    """

    def __init__(self, size: int) -> None:
        self._looked = time.thread_time()
        self._end = self._looked + _SECONDS + _SECONDS_A_MEGABYTE * size / 1e6
        self._longest = 0.0

    def has_passed(self) -> bool:
        before, self._looked = self._looked, time.thread_time()
        self._longest = max(self._longest, self._looked - before)
        return self._looked - self._longest > self._end

    def check(self) -> None:
        if self.has_passed():
            raise Unparsed("too slow")

    def within(self, items: Iterable[T]) -> Iterator[T]:
        remaining = iter(items)
        while batch := list(islice(remaining, _BETWEEN_LOOKS)):
            self.check()
            yield from batch
