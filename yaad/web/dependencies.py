"""The memory that requests work on."""

from collections.abc import Callable
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from yaad.engine import Yaad
from yaad.model.errors import Overtaken
from yaad.model.operations import digest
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


def project_id(memory: Yaad) -> str:
    return digest(str(memory.root), memory.workspace or "")


def _current(request: Request) -> Yaad:
    """A page names the project that it shows, since another may have been served on its port since."""
    memory: Yaad = request.app.state.memory()
    if request.headers.get("Yaad-Project", own := project_id(memory)) != own:
        raise Overtaken(
            f"This server now holds another project, {memory.root.name}, so nothing was done. "
            "Serve the one that you meant."
        )
    return memory


Served = Annotated[Yaad, Depends(_current)]
