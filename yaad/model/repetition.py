"""Work that is done again and again, until interrupted."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Paced(Iterator[T], AsyncIterator[T]):
    """What `step` returns, less None, with `interval` seconds between its calls.

    Under `async for` only the steps take a thread, so a cancelled wait leaves none behind.
    """

    def __init__(self, step: Callable[[], T | None], interval: float) -> None:
        self._step = step
        self._interval = interval
        self._pause = 0.0

    def __next__(self) -> T:
        while True:
            time.sleep(self._pause)
            self._pause = self._interval
            if (result := self._step()) is not None:
                return result

    async def __anext__(self) -> T:
        import asyncio

        while True:
            await asyncio.sleep(self._pause)
            self._pause = self._interval
            if (result := await asyncio.to_thread(self._step)) is not None:
                return result


def patiently(
    work: Callable[[], T | None], *passing: type[Exception]
) -> Callable[[], T | Exception | None]:
    """A `passing` error becomes a result, once for as long as it lasts."""
    trouble = ""

    def step() -> T | Exception | None:
        nonlocal trouble
        try:
            result = work()
        except passing as error:
            is_news, trouble = str(error) != trouble, str(error)
            return error if is_news else None
        trouble = trouble if result is None else ""
        return result

    return step


def repeated(
    work: Callable[[], T | None], interval: float, *passing: type[Exception]
) -> Iterator[T | Exception]:
    return Paced(patiently(work, *passing), interval)
