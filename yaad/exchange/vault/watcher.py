"""Syncing whenever either side changes. Files' times say when to look, never who wins."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from yaad.exchange.vault.folder import MARKER, is_note, walk
from yaad.model.errors import InvalidInput, NotFound, StoreError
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
    trouble = ""
    while True:
        time.sleep(interval)
        try:
            before, seen = seen, _look(journal, folder)
            # Waiting for the files to rest lets a save or a move finish.
            if seen == synced or seen[0] != before[0]:
                continue
            report, synced, was_troubled = sync(), seen, bool(trouble)
            trouble = ""
            if report == VaultSync(report.folder) and not was_troubled:
                continue
        except (NotFound, StoreError, OSError) as error:  # unmounted or busy, for now
            if str(error) == trouble:
                continue
            report, synced = VaultSync(str(folder), problems=[trouble := str(error)]), None
        yield report


def _look(journal: Journal, folder: Path) -> tuple[object, object]:
    files = {}
    for file in filter(is_note, walk(folder, [])):
        with suppress(OSError):
            status = file.stat()
            files[file] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    with journal.read() as reader:
        return (files, (folder / MARKER).exists()), reader.position()
