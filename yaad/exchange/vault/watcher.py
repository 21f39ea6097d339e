"""Syncing whenever either side changes. Files' times say when to look, never who wins."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from yaad.exchange.vault.folder import MARKER, is_note, walk
from yaad.model.errors import InvalidInput, NotFound, StoreError
from yaad.model.repetition import repeated
from yaad.model.reports import VaultSync
from yaad.store.journal import Journal

_LONGEST_INTERVAL = 86_400


def watch(
    journal: Journal, folder: Path, interval: float, sync: Callable[[], VaultSync]
) -> Iterator[VaultSync]:
    if not isinstance(interval, int | float) or not 0 < interval <= _LONGEST_INTERVAL:
        raise InvalidInput(f"The interval is {interval!r:.40}. Give seconds, above 0, up to a day.")
    seen = _look(journal, folder)
    synced: object = seen
    yield sync()

    def sync_if_changed() -> VaultSync | None:
        nonlocal seen, synced
        before, seen = seen, _look(journal, folder)
        # Waiting for the files to rest lets a save or a move finish.
        if seen == synced or seen[0] != before[0]:
            return None
        report, synced = sync(), seen
        return report

    was_troubled = False
    for outcome in repeated(sync_if_changed, interval, NotFound, StoreError, OSError):
        if isinstance(outcome, Exception):  # unmounted or busy, for now
            synced = None
            yield VaultSync(str(folder), problems=[str(outcome)])
        elif was_troubled or outcome != VaultSync(outcome.folder):
            yield outcome
        was_troubled = isinstance(outcome, Exception)


def _look(journal: Journal, folder: Path) -> tuple[object, object]:
    files = {}
    for file in filter(is_note, walk(folder, [])):
        with suppress(OSError):
            status = file.stat()
            files[file] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    with journal.read() as reader:
        return (files, (folder / MARKER).exists()), reader.position()
