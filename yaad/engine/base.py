"""What every part of the facade shares: the parts that it puts together, and one kind of error."""

import gc
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, Self, TypeVar

from yaad.code.checkout import Checkout
from yaad.code.git import Git, user_name
from yaad.code.workbench import Workbench
from yaad.config.locations import Locations
from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.model.embedder import Embedder
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.progress import Progress, silent
from yaad.model.records import Memory
from yaad.providers.language import LanguageModels
from yaad.recall.decay import Decay
from yaad.store.code_index import CodeIndex
from yaad.store.forks import no_fork
from yaad.store.journals import Journals
from yaad.store.spool import Spool
from yaad.store.usage import Usage

if TYPE_CHECKING:
    from yaad.exchange.importers.host_rules import HostRules
    from yaad.sessions.stocking import Stocker
    from yaad.write.pipeline import Pipeline

P = ParamSpec("P")
T = TypeVar("T")
StrPath = str | os.PathLike[str]

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At Python's default, a third of a long listing goes on searching its records for cycles."""
    threshold = gc.get_threshold()[0]
    if not 0 < threshold < _OBJECTS_BETWEEN_COLLECTIONS:  # as in an outer call, or another thread's
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(threshold)


def public(method: Callable[P, T]) -> Callable[P, T]:
    """Every error is a YaadError, those of the file system too."""

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            with _collecting_seldom():
                return method(*args, **kwargs)
        except OSError as error:
            raise StoreError(
                f"{error}. Check the path, its permissions and the free space."
            ) from error

    return call


def _in_step_with_hooks(method: Callable[..., T]) -> Callable[..., T]:
    """The call sees the events that hooks have spooled, and the hooks see what it wrote."""

    @wraps(method)
    def call(self: "Base", /, *args: object, **kwargs: object) -> T:
        before = [journal.writes for journal in self._journals]
        self._take_in_events()
        result = method(self, *args, **kwargs)
        if before != [journal.writes for journal in self._journals] and self._has_shelf():
            with self._stocker() as (stocker, _):
                stocker.follow_write()
        return result

    return call


def _hosts_that_read(assessor: Assessor) -> Callable[[Entry], list[str]]:
    @cache
    def host_rules() -> "HostRules":
        from yaad.exchange.importers.host_rules import HostRules  # its parsers are slow to load

        return HostRules(assessor.bench.checkout)

    return lambda entry: host_rules().hosts_of(entry) if entry.rule_file else []


class Base:
    def __init_subclass__(cls) -> None:
        """Each public method of a part of the facade is made `public`."""
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_"):
                setattr(cls, name, public(_in_step_with_hooks(member)))

    def __init__(
        self,
        locations: Locations,
        settings: Settings,
        embedder: Embedder | None,
        workspace: str = "",
        progress: Progress = silent,
        llm: object = None,
    ) -> None:
        self._settings = settings
        self._progress = progress
        author = cache(partial(user_name, locations))
        self._journals = Journals(locations, workspace, settings.store_lock_timeout, author)
        self._projection = projection = Projection(self._journals, settings.store_engine)
        self._embeddings = Embeddings(embedder, projection, progress)
        self._usage = Usage(locations.usage, self._journals.project, workspace)
        self._decay = Decay(self._usage, settings)
        self._models = LanguageModels(
            settings, Secrets(locations), llm, lambda: projection.cache().let_go()
        )

    @property
    def workspace(self) -> str | None:
        return self._journals.workspace or None

    @property
    def root(self) -> Path:
        return self._journals.locations.root

    @property
    def is_in_use(self) -> bool:
        """Whether the project or the user has a journal."""
        return any(journal.exists() for journal in self._journals)

    def close(self) -> None:
        self._projection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Keep the graph open across calls, for loops. Other processes wait meanwhile."""
        with self._projection.cache().hold():
            yield self

    @contextmanager
    def _assessor(self) -> Iterator[Assessor]:
        """The checkout as one call sees it."""
        checkout = Checkout(Git.of(self._journals.locations), self._settings.code_ignore)
        index = CodeIndex(self._projection.cache().folder, self._settings.store_lock_timeout)
        bench = Workbench(checkout, index, self._progress, cache(self._journals.project.origin))
        yield Assessor(self._projection, bench, checks=self._settings.git_auto_stale)
        with suppress(StoreError):
            bench.save_answers()

    @contextmanager
    def _pipeline(self) -> Iterator["Pipeline"]:
        with no_fork():  # a child would wait for ever for an import that another thread had begun
            from yaad.write.pipeline import Pipeline

        with self._assessor() as assessor:
            yield Pipeline(self._journals, self._projection, self._embeddings, assessor)

    @contextmanager
    def _stocker(self) -> Iterator[tuple["Stocker", Assessor]]:
        from yaad.sessions.stocking import Stocker

        with self._assessor() as assessor:
            yield Stocker(self._projection, assessor, _hosts_that_read(assessor)), assessor

    def _has_shelf(self) -> bool:
        return Path(self._journals.locations.hook_files.shelf(self._journals.workspace)).exists()

    def _take_in_events(self) -> None:
        """If the journal is busy or read-only, they wait for the next call."""
        spools = map(Spool, self._journals.locations.hook_files.spools)
        if any(spool.names() for spool in spools) and self._journals.project.exists():
            from yaad.sessions.events import take_in

            with suppress(StoreError, OSError):
                take_in(self._journals)

    def _written(self, id: str) -> Memory:
        """The journal has the write, so a cache that cannot be reached must not fail the call."""
        entry = self._journals.find(id)
        with suppress(StoreError), self._assessor() as assessor:
            return assessor.show([entry])[0]
        return Assessment({entry.id: entry}).show(entry)
