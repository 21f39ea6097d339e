"""How long work reports on itself. The library never prints."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with a description, the steps done and the steps in all."""

T = TypeVar("T")


def silent(description: str, done: int, total: int) -> None:
    """The default: report nothing."""


def tracked(items: Iterable[T], total: int, description: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        progress(description, done, total)
