"""Progress bars on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yaad.model.progress import Progress, silent

_PATIENCE_SECONDS = 0.4


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, Any] = {}
    began = time.monotonic()

    def report(description: str, done: int, total: int) -> None:
        if description not in tasks:
            if done == total or time.monotonic() - began < _PATIENCE_SECONDS:
                return
            bars.start()
            tasks[description] = bars.add_task(description)
        bars.update(tasks[description], completed=done, total=total)

    try:
        yield report
    finally:
        if tasks:
            bars.stop()
