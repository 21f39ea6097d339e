"""How the hooks ended, since nobody watches them. A line is a time, a job and an outcome."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from traceback import walk_tb

from yaad.config.locations import Locations

FINISHED = "finished"
_MOST_BYTES, _LINES_KEPT = 32_000, 100


class HookLog:
    def __init__(self, locations: Locations, job: str = "") -> None:
        self.path = locations.journal.with_name("hooks.log")
        self._job = job
        self._has_failed = False

    def finish(self) -> None:
        if not self._has_failed:
            self.note(FINISHED)

    def fail(self, error: BaseException) -> None:
        """Its type and place. Its message stays out, for it may quote a memory."""
        self._has_failed = True
        frames = [(f.f_globals.get("__name__", ""), n) for f, n in walk_tb(error.__traceback__)]
        places = [f" in {module}:{line}" for module, line in frames if module.startswith("yaad.")]
        cause = error.__cause__ or error
        code = getattr(cause, "strerror", "") or getattr(cause, "sqlite_errorname", "")
        self.note(type(error).__name__ + "".join(places[-1:]) + (f" ({code})" if code else ""))

    @contextmanager
    def sparing(self, kind: type[Exception]) -> Iterator[None]:
        """Log such an error, and go on."""
        try:
            yield
        except kind as error:
            self.fail(error)

    def note(self, outcome: str) -> None:
        if self.path.is_symlink():  # outside git, the folder may have come from a stranger
            return
        with suppress(OSError), self.path.open("a+b") as file:
            if file.tell() > _MOST_BYTES:
                file.seek(0)
                kept = file.readlines()[-_LINES_KEPT:]
                file.truncate(0)
                file.writelines(kept)
            file.write(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {self._job} {outcome}\n".encode())

    def read(self) -> list[tuple[datetime, str, str]]:
        """Oldest first, without lines that are damaged."""
        found = []
        with suppress(OSError):
            for line in self.path.read_text("ascii", "replace").splitlines():
                with suppress(ValueError):
                    at, job, outcome = line.split(" ", 2)
                    found.append((datetime.fromisoformat(at).astimezone(UTC), job, outcome))
        return found
