"""Events that a hook has accepted, until the next call into yaad moves them to the journal.

Each is a file, so that adding one takes no lock and a kill can spoil no other.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_EVENTS = 2000
_FIELDS = {"workspace": str, "session": str, "text": str, "at": int}
_BEING_WRITTEN_SECONDS = 60


class Spool:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        """Oldest first."""
        try:
            return sorted(os.listdir(self._folder))
        except OSError:
            return []

    def add(self, session: str, event: dict[str, object]) -> int:
        """`session` is a tag that `sessions` gives back. Returns how many are waiting."""
        if (waiting := len(self.names())) >= MOST_EVENTS:
            raise OSError(f"{waiting:,} events are waiting in {self._folder}. Run `yaad doctor`.")
        os.makedirs(self._folder, 0o700, exist_ok=True)
        moment = time.time_ns()
        path = os.path.join(self._folder, f"{moment}-{os.urandom(4).hex()}-{session}")
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(json.dumps({**event, "at": moment // 1000}).encode())
        return waiting + 1

    def sessions(self) -> set[str]:
        return {name.rpartition("-")[2] for name in self.names()}

    def events(self) -> dict[str, dict[str, Any]]:
        """By name, less those being written. One that was never finished is removed."""
        found = {}
        for name in self.names():
            with suppress(OSError), open(os.path.join(self._folder, name), "rb") as file:
                if event := _event(file.read()):
                    found[name] = event
                elif time.time() - os.fstat(file.fileno()).st_mtime > _BEING_WRITTEN_SECONDS:
                    self.remove(name)
        return found

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self._folder, name))


def _event(data: bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        event = json.loads(data)
        if isinstance(event, dict) and all(type(event.get(k)) is t for k, t in _FIELDS.items()):
            return event
    return None
