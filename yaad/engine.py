"""The facade: the only thing that the command line and the hooks call."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, Self, TextIO, TypeVar

from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.sources import describe_settings, load_settings, write_setting
from yaad.exchange import journal_file
from yaad.learn import editing, observing, purging, remembering, revising, sessions, tidying
from yaad.learn.keys import holder
from yaad.learn.ledger import find
from yaad.learn.redaction import Redactor
from yaad.learn.sessions import session_name
from yaad.model.checks import check_optional, check_path
from yaad.model.errors import StoreError
from yaad.model.hooks import HookStatus
from yaad.model.progress import Progress, silent
from yaad.model.records import (
    Brief,
    CodeHit,
    Forgotten,
    Impact,
    Memory,
    Observed,
    Recall,
    Remembered,
    Session,
    Subgraph,
    Task,
    Why,
)
from yaad.model.relations import Link
from yaad.model.reports import Check, Exported, Imported, IndexReport, Setting, Setup, Status
from yaad.projection import marking
from yaad.projection.store import Store
from yaad.providers.embedder import make_embedder
from yaad.providers.host import Embed, HostEmbedder
from yaad.recall import brief, code_search, impact, reading, recalling, why
from yaad.recall import sessions as past
from yaad.upkeep import checkup, querying, starting, status

P = ParamSpec("P")
T = TypeVar("T")
StrPath = str | os.PathLike[str]


def _public(method: Callable[P, T]) -> Callable[P, T]:
    """Every error is a YaadError, those of the file system too."""

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(*args, **kwargs)
        except OSError as error:
            raise StoreError(
                f"{error}. Check the path, its permissions and the free space."
            ) from error

    return call


class Yaad:
    """A project's memory. Threads and processes may share it, and it holds no lock between calls.

    Wherever an id is taken, a unique prefix will do. Every error is a `YaadError`.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    @_public
    def open(
        cls,
        path: StrPath = ".",
        *,
        workspace: str | None = None,
        progress: Progress = silent,
        embedder: Embed | None = None,
        embedder_name: str | None = None,
    ) -> Self:
        """Open the project around `path`. The first write creates its journal.

        A `workspace` is a sealed compartment. Long work calls `progress(description, done, total)`.
        `embedder(texts)` gives vectors in place of the configured provider; `embedder_name` names
        its model.
        """
        locations = locate(path, is_tracked)
        settings = load_settings(locations)
        name = Redactor().name(check_optional("workspace", workspace)) or ""
        is_hosts = embedder is not None or embedder_name is not None
        model = HostEmbedder(embedder, embedder_name) if is_hosts else make_embedder(settings)
        store = Store(locations, settings, name, model, progress)
        starting.adopt(store)
        return cls(store)

    @classmethod
    def init(cls, path: StrPath = ".", *, hooks: bool = True) -> Self:
        """Open the project around `path`, and `set_up`."""
        memory = cls.open(path)
        memory.set_up(hooks=hooks)
        return memory

    @_public
    def set_up(self, *, hooks: bool = True) -> Setup:
        """Create the journal, index the code, install git hooks, fetch the model. Safe to repeat."""
        return starting.init(self._store, hooks=hooks)

    @_public
    def hooks(self, action: str = "status") -> list[HookStatus]:
        """`install` or `uninstall` the git hooks, or only give their `status`."""
        return starting.manage_hooks(self._store, action)

    @property
    def root(self) -> Path:
        return self._store.locations.root

    @property
    def is_in_use(self) -> bool:
        """Whether the project or the user has a journal."""
        return any(journal.exists() for journal in self._store.journals)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Keep the graph open across calls, for loops. Other processes wait meanwhile."""
        with self._store.cache().hold():
            yield self

    @_public
    def remember(
        self,
        text: str,
        *,
        kind: str | None = None,
        about: Sequence[StrPath] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        key: str | None = None,
        supersedes: str | Sequence[str] | None = None,
        pinned: bool = False,
        scope: str = "project",
        author: str | None = None,
        role: str | None = None,
        session: str | None = None,
        at: datetime | None = None,
        source: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        private: bool = False,
    ) -> Remembered:
        """Store `text`, less its secrets, tied to the code in `about` and the code that it names.

        It retires what it `supersedes`, and any active memory with the same `key`.
        """
        given = {name: value for name, value in locals().items() if name != "self"}
        return remembering.remember(self._store, given)

    @_public
    def remember_many(self, notes: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Store dicts of `remember`'s arguments, all or none. Does not look for conflicts."""
        return remembering.remember_many(self._store, notes)

    @_public
    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        kinds: Sequence[str] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        since: datetime | None = None,
        as_of: datetime | None = None,
        using: Sequence[str] | None = None,
    ) -> Recall:
        """The memories that answer `query`, best first; ten unless `search.default_limit` differs.

        A hit has one of the `kinds` and all of the `tags`; `topic` is only a hint. `using` picks
        among the paths `bm25`, `vector`, `graph` and `recency`.
        """
        given = {name: value for name, value in locals().items() if name != "self"}
        return recalling.recall(self._store, **given)

    @_public
    def context(
        self, *, task: str | None = None, budget: int | None = None, session: str | None = None
    ) -> Brief:
        """The brief for `session`, within `budget` tokens, favouring what bears on `task`."""
        name = None if session is None else session_name(session)
        return brief.brief(self._store, task, budget, name)

    @_public
    def start_session(self, session: str | None = None, *, task: str | None = None) -> Session:
        """Start or resume a session, and close any other that was left open."""
        return sessions.start(self._store, session, task)

    @_public
    def observe(
        self,
        session: str,
        text: str,
        *,
        role: str | None = None,
        action: str | None = None,
        outcome: str | None = None,
        files: Sequence[StrPath] = (),
    ) -> Observed:
        """Record a turn, or with an `action` a tool event. Noise and repeats are dropped."""
        given = {"role": role, "action": action, "outcome": outcome}
        return observing.observe(self._store, session_name(session), text, files=files, **given)

    @_public
    def end_session(self, session: str) -> Session:
        """Summarise a session for the next one's brief."""
        sessions.end(self._store, session_name(session))
        return self.recap(session)

    @_public
    def recap(self, session: str | None = None) -> Session:
        """What a session did, learned and left open; by default the latest."""
        return past.recap(self._store, None if session is None else session_name(session))

    @_public
    def sessions(self, *, limit: int = 20) -> list[Session]:
        """Latest first."""
        return past.sessions(self._store, limit)

    @_public
    def replay(self, session: str) -> list[Memory]:
        """Everything that a session recorded, in order."""
        return past.replay(self._store, session_name(session))

    @_public
    def tasks(self, *, states: Sequence[str] = ()) -> list[Task]:
        """The unfinished tasks, or those in `states`."""
        return past.tasks(self._store, states)

    @_public
    def update_task(self, id: str, state: str) -> Memory:
        """`state` is `open`, `in_progress`, `blocked` or `done`."""
        return self._written(editing.advance(self._store, id, past.check_state(state)))

    @_public
    def impact(
        self, *targets: StrPath, limit: int = 20, staged: bool = False, diff: str | None = None
    ) -> Impact:
        """What a change reaches: to these files or symbols, to what is `staged`, or in a `diff` range."""
        return impact.impact(self._store, targets, limit, staged=staged, diff=diff)

    @_public
    def why(self, target: StrPath) -> Why:
        """The memories behind `path:line`, a symbol or a file, with their chain of causes."""
        return why.why(self._store, str(target))

    @_public
    def search_code(self, query: str, *, limit: int = 10) -> list[CodeHit]:
        """Find symbols, and lines of other text, from a name or a description."""
        return code_search.search_code(self._store, query, limit)

    @_public
    def stale(self, *, diffs: bool = False) -> list[Memory]:
        """Check every anchor. Returns the stale memories, then the suspect ones."""
        return reading.stale(self._store, diffs=diffs)

    @_public
    def index(self) -> IndexReport:
        """Bring the code graph up to date, and mark the stale subgraph in it."""
        return marking.index(self._store)

    @_public
    def get(self, id: str) -> Memory:
        return reading.show_all(self._store, [find(self._store, id)])[0]

    @_public
    def memories(
        self, *, kinds: Sequence[str] = (), status: str | None = "active", limit: int | None = None
    ) -> list[Memory]:
        """Newest first. A `status` of None or "all" lists retired memories too."""
        return reading.memories(self._store, kinds, status, limit)

    @_public
    def link(self, source: str, relation: str, target: str, *, weight: float = 1.0) -> Link:
        """Record `source relation target`. Raises CycleError if a causal link would close a cycle."""
        return editing.link(self._store, source, relation, target, weight)

    @_public
    def confirm(self, id: str) -> Memory:
        """Say that a memory is still true of today's code."""
        return self._written(editing.confirm(self._store, id))

    @_public
    def unlink(self, source: str, relation: str, target: str) -> Link:
        """Remove a link. Removing `supersedes` makes the older memory active again."""
        return editing.unlink(self._store, source, relation, target)

    @_public
    def subgraph(self, id: str, *, depth: int = 2) -> Subgraph:
        """The memories within `depth` links of this one, and the links among them."""
        return reading.subgraph(self._store, find(self._store, id), depth)

    @_public
    def revise(
        self,
        id: str,
        text: str | None = None,
        *,
        kind: str | None = None,
        about: Sequence[StrPath] | None = None,
        tags: Sequence[str] | None = None,
        topic: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        private: bool | None = None,
        version: int | None = None,
    ) -> Memory:
        """Add a version with these changes, or one that rolls back to an earlier `version`.

        A new `text` or `about` vouches for today's code; the other changes leave freshness alone.
        """
        given = {name: value for name, value in locals().items() if name not in ("self", "id")}
        return self._written(revising.revise(self._store, id, given))

    @_public
    def history(self, id: str) -> list[Memory]:
        """Every version of a memory and of the memories in its line of succession, oldest first."""
        return reading.history(self._store, find(self._store, id))

    @_public
    def forget(self, id: str, *, purge: bool = False) -> Forgotten:
        """Archive a memory; or `purge` it, and all that was derived from it, beyond recovery."""
        if purge:
            return purging.purge(self._store, id)
        forgotten = Forgotten(editing.switch(self._store, id, "forget"))
        self._store.settle()
        return forgotten

    @_public
    def restore(self, id: str) -> Memory:
        """Undo `forget`."""
        return self._written(editing.switch(self._store, id, "restore"))

    @_public
    def pin(self, id: str) -> Memory:
        """Put a memory first in every brief."""
        return self._written(editing.switch(self._store, id, "pin"))

    @_public
    def unpin(self, id: str) -> Memory:
        return self._written(editing.switch(self._store, id, "unpin"))

    @_public
    def gc(self, *, dry_run: bool = False) -> list[Memory]:
        """Archive the session-scope memories older than `decay.session_hours`."""
        return reading.show_all(self._store, tidying.expire(self._store, dry_run=dry_run))

    @_public
    def export(
        self, output: StrPath | TextIO, *, scope: str = "project", all_workspaces: bool = False
    ) -> Exported:
        """Write the project's journal, or with `scope="user"` the user's, as JSON Lines."""
        return journal_file.export(self._store, output, scope, all_workspaces)

    @_public
    def import_file(self, path: StrPath) -> Imported:
        """Read an export, all or none. Reading it again adds nothing."""
        return journal_file.import_file(self._store, check_path(path))

    @_public
    def query(
        self, cypher: str, parameters: Mapping[str, object] | None = None
    ) -> list[dict[str, Any]]:
        """Run read-only Cypher. This is the owner's view: it sees every workspace."""
        return querying.query(self._store, cypher, parameters or {})

    @_public
    def status(self) -> Status:
        return status.status(self._store)

    @_public
    def settings(self) -> list[Setting]:
        """Every setting's value, and where it comes from."""
        return describe_settings(self._store.locations)

    def _first_showing(self, session: str, keys: Sequence[str]) -> list[str]:
        return self._store.usage.first_showing(self._store.workspace, session_name(session), keys)

    def _catch_up_with_git(self) -> None:
        marking.index_after_hook(self._store)

    @_public
    def _under_key(self, key: str) -> Memory | None:
        return holder(self._store, key)

    def _written(self, id: str) -> Memory:
        return reading.show_written(self._store, find(self._store, id))


# These are no methods, because they must work where `Yaad.open` refuses the settings.


@_public
def doctor(path: StrPath = ".", *, fix: bool = False) -> list[Check]:
    """Check the settings, journals, cache, hooks and model; and with `fix`, mend what is safe."""
    return checkup.examine(locate(path, is_tracked), fix=fix)


@_public
def configure(key: str, value: object, *, path: StrPath = ".", user: bool = False) -> Setting:
    """Write a setting to the project's file, or to the user's."""
    return write_setting(locate(path, is_tracked), key, value, user=user)
