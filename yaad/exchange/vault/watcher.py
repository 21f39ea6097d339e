"""Syncing whenever either side changes. Files' times say when to look, never who wins."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from yaad.exchange.vault.folder import MARKER, is_note, walk
from yaad.model.errors import InvalidInput, NotFound, StoreError
from yaad.model.repetition import patiently
from yaad.model.reports import VaultSync
from yaad.store.journal import Journal

_LONGEST_INTERVAL = 86_400


class Watcher:
    def __init__(
        self, journal: Journal, folder: Path, interval: float, sync: Callable[[], VaultSync]
    ) -> None:
        if not isinstance(interval, int | float) or not 0 < interval <= _LONGEST_INTERVAL:
            raise InvalidInput(
                f"The interval is {interval!r:.40}. Give seconds, above 0, up to a day."
            )
        self._journal, self._folder, self._sync = journal, folder, sync
        self._attempt = patiently(self._sync_if_changed, NotFound, StoreError, OSError)
        self._seen: tuple[object, object] | None = None
        self._synced: object = None
        self._was_troubled = False

    def step(self) -> VaultSync | None:
        """The first always syncs. Later ones return None when there is nothing to tell."""
        if self._seen is None:
            self._seen = self._synced = _look(self._journal, self._folder)
            return self._sync()
        if (outcome := self._attempt()) is None:
            return None
        was_troubled, self._was_troubled = self._was_troubled, isinstance(outcome, Exception)
        if isinstance(outcome, Exception):  # unmounted or busy, for now
            self._synced = None
            return VaultSync(str(self._folder), problems=[str(outcome)])
        return outcome if was_troubled or outcome != VaultSync(outcome.folder) else None

    def _sync_if_changed(self) -> VaultSync | None:
        before, self._seen = self._seen, _look(self._journal, self._folder)
        # Waiting for the files to rest lets a save or a move finish.
        if self._seen == self._synced or (before and self._seen[0] != before[0]):
            return None
        report, self._synced = self._sync(), self._seen
        return report


def _look(journal: Journal, folder: Path) -> tuple[object, object]:
    files = {}
    for file in filter(is_note, walk(folder, [])):
        with suppress(OSError):
            status = file.stat()
            files[file] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    with journal.read() as reader:
        return (files, (folder / MARKER).exists()), reader.position()
