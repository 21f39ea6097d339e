"""One project's journals, cache and checkout, put together."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from yaad.code.checkout import Checkout
from yaad.code.git import Git
from yaad.code.workbench import Workbench
from yaad.config.locations import Locations
from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.lazy import cached_property
from yaad.model.progress import Progress
from yaad.projection.freshness import Assessment
from yaad.projection.projector import caught_up
from yaad.projection.view import View
from yaad.providers.embedder import Embedder
from yaad.providers.language import LanguageModels
from yaad.store.cache import Cache, Turn
from yaad.store.code_index import CodeIndex
from yaad.store.journal import Journal
from yaad.store.usage import Usage
from yaad.store.vectors import Matrix

T = TypeVar("T")

_ROOM_FOR_A_CACHE = 64 << 20


class Store:
    """What reading and writing work on. The default `workspace` is the empty string."""

    def __init__(
        self,
        locations: Locations,
        settings: Settings,
        workspace: str,
        embedder: Embedder | None,
        progress: Progress,
        llm: object = None,
    ) -> None:
        self.locations = locations
        self.settings = settings
        self.workspace = workspace
        self.embedder = embedder
        self.progress = progress
        models = LanguageModels(settings, Secrets(locations), llm, lambda: self.cache().let_go())
        self.language_model = models.choose
        self.matrix = Matrix()
        self.project_journal = Journal(locations.journal, settings.store_lock_timeout)
        self.user_journal = Journal(locations.user_journal, settings.store_lock_timeout)
        self.journals = (self.project_journal, self.user_journal)
        self.usage = Usage(locations.usage, self.project_journal)
        self._scratch: TemporaryDirectory[str] | None = None

    def journal_of(self, scope: str) -> Journal:
        return self.user_journal if scope == "user" else self.project_journal

    @cached_property
    def user_name(self) -> str | None:
        named = Git.of(self.locations).line("config", "user.name")
        return named or os.environ.get("USER") or os.environ.get("USERNAME")

    def cache(self, folder: Path | None = None) -> Cache:
        settings = self.settings
        return Cache(
            folder or self._cache_folder(), settings.store_lock_timeout, settings.store_engine
        )

    def read(self, work: Callable[[View], T]) -> T:
        """Call `work` on an up-to-date view, under the lock. It may be called again."""
        cache = self.cache()
        code = CodeIndex(cache.folder, cache.timeout)

        def run(turn: Turn) -> T:
            with caught_up(turn, self.journals, code) as view:
                return work(view)

        return cache.run(run)

    def verify(self) -> None:
        self.cache().run(Turn.verify_graph)

    def settle(self) -> None:
        """Apply a large change now. If that fails, the next read does it."""
        with suppress(StoreError):
            self.read(lambda view: view.graph)

    @contextmanager
    def bench(self) -> Iterator[Workbench]:
        checkout = Checkout(Git.of(self.locations), self.settings.code_ignore)
        index = CodeIndex(self._cache_folder(), self.settings.store_lock_timeout)
        bench = Workbench(checkout, index, self.progress)
        yield bench
        with suppress(StoreError):
            bench.save_answers()

    def assess(self, entries: Mapping[str, Entry], bench: Workbench) -> Assessment:
        return Assessment(entries, bench if self.settings.git_auto_stale else None)

    def close(self) -> None:
        scratch, self._scratch = self._scratch, None
        if scratch:
            scratch.cleanup()

    def _cache_folder(self) -> Path:
        """The project's cache, or a temporary one where that cannot or should not be written."""
        folder = self.locations.cache
        existing = next(each for each in (folder, *folder.parents) if each.exists())
        if (
            (self.locations.git_dir or self.project_journal.exists())
            and existing.is_dir()
            and os.access(existing, os.W_OK)
            and shutil.disk_usage(existing).free > _ROOM_FOR_A_CACHE
        ):
            return folder
        if self._scratch is None:
            self._scratch = TemporaryDirectory(prefix="yaad-", ignore_cleanup_errors=True)
        return Path(self._scratch.name).resolve() / "cache"
