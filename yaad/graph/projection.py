"""The cache, kept up with the journals and the code index."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from yaad.code.git import is_tracked
from yaad.graph.projector import caught_up
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.store.cache import Cache, Turn, close_idle
from yaad.store.code_index import CodeIndex
from yaad.store.journal import Journal
from yaad.store.journals import Journals
from yaad.store.sqlite import delete_database
from yaad.store.transactions import Position

T = TypeVar("T")

_ROOM_FOR_A_CACHE = 64 << 20


class Projection:
    def __init__(self, journals: Journals, engine: str) -> None:
        self.workspace = journals.workspace
        self.journals = journals
        self._engine = engine
        self._scratch: TemporaryDirectory[str] | None = None

    def read(self, work: Callable[[View], T]) -> T:
        """Call `work` on an up-to-date view, under the lock. It may be called again."""
        cache = self.cache()
        code = CodeIndex(cache.folder, cache.timeout)

        def run(turn: Turn) -> T:
            with caught_up(turn, self.journals, code) as view:
                return work(view)

        return cache.run(run)

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        return self.read(lambda view: view.entries(ids))

    def active(self, kinds: Sequence[str]) -> dict[str, Entry]:
        return self.read(lambda view: view.listing(["active"], kinds))

    def written_since(self, position: Position | None) -> tuple[Position, set[str] | None]:
        """The end of the project's journal, and the memories written to after `position`.

        Those are None if the journal never had that position.
        """
        with self.journals.project.read() as reader:
            if position is None or not reader.holds(position):
                return reader.position(), None
            return reader.position(), {e for op in reader.since(position.seq) for e in op.ends}

    def verify(self) -> None:
        self.cache().run(Turn.verify_graph)

    def settle(self) -> None:
        """Apply a large change now. If that fails, the next read does it."""
        with suppress(StoreError):
            self.read(lambda view: view.graph)

    def adopt(self) -> None:
        """Move a journal from before `git init` into the repository's. Safe to repeat after a crash."""
        locations, project = self.journals.locations, self.journals.project
        path = locations.journal_outside_git
        if locations.git_dir is None or not path.is_file() or is_tracked(path.parent):
            return
        with Journal(path, project.timeout).read() as reader:
            operations = reader.since()
        with project.write() as writer:
            writer.merge(operations)
        self.cache(path.with_name("cache")).erase()
        delete_database(path)

    def cache(self, folder: Path | None = None) -> Cache:
        return Cache(folder or self._folder(), self.journals.project.timeout, self._engine)

    def close(self) -> None:
        close_idle()
        scratch, self._scratch = self._scratch, None
        if scratch:
            scratch.cleanup()

    def _folder(self) -> Path:
        """The project's cache, or a temporary one where that cannot or should not be written."""
        locations = self.journals.locations
        folder = locations.cache
        existing = next(each for each in (folder, *folder.parents) if each.exists())
        if (
            (locations.git_dir or self.journals.project.exists())
            and existing.is_dir()
            and os.access(existing, os.W_OK)
            and shutil.disk_usage(existing).free > _ROOM_FOR_A_CACHE
        ):
            return folder
        if self._scratch is None:
            self._scratch = TemporaryDirectory(prefix="yaad-", ignore_cleanup_errors=True)
        return Path(self._scratch.name).resolve() / "cache"
