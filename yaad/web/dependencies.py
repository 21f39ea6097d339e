"""The memory that requests work on."""

from collections.abc import Callable
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from yaad.engine import Yaad
from yaad.model.reports import Setting


class Current:
    """One open memory, opened again when a setting changes, since it reads them only once."""

    def __init__(self, open_memory: Callable[[], Yaad]) -> None:
        self._open = open_memory
        self._lock = Lock()
        self._memory: Yaad | None = None
        self._settings: list[Setting] = []

    def __call__(self) -> Yaad:
        with self._lock:
            if self._memory is None or self._memory.settings() != self._settings:
                # The last one is not closed: requests may still be using it.
                self._memory = self._open()
                self._settings = self._memory.settings()
            return self._memory

    def close(self) -> None:
        if self._memory:
            self._memory.close()


def _current(request: Request) -> Yaad:
    current: Current = request.app.state.memory
    return current()


Served = Annotated[Yaad, Depends(_current)]
