"""Work that is done again and again, until interrupted."""

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


def repeated(
    work: Callable[[], T | None], interval: float, *passing: type[Exception]
) -> Iterator[T | Exception]:
    """Each result but None. A `passing` error is yielded too, once for as long as it lasts."""
    trouble = ""
    while True:
        try:
            if (result := work()) is not None:
                trouble = ""
                yield result
        except passing as error:
            if str(error) != trouble:
                trouble = str(error)
                yield error
        time.sleep(interval)
