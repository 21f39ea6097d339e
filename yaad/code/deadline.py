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
    """In this thread's CPU time, so that a busy machine skips no file."""

    def __init__(self, size: int) -> None:
        self._end = time.thread_time() + _SECONDS + _SECONDS_A_MEGABYTE * size / 1e6

    def has_passed(self) -> bool:
        return time.thread_time() > self._end

    def check(self) -> None:
        if self.has_passed():
            raise Unparsed("too slow")

    def within(self, items: Iterable[T]) -> Iterator[T]:
        remaining = iter(items)
        while batch := list(islice(remaining, _BETWEEN_LOOKS)):
            self.check()
            yield from batch
