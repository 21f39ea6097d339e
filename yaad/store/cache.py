"""Turns at the graph and the search index: lock, open, work, unlock."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from yaad.config.hook_files import SHELVES
from yaad.store.disposable import CacheUnusable, idle_connection
from yaad.store.forks import no_fork
from yaad.store.graph_database import Graph, GraphError, delete_graph, idle_graph
from yaad.store.idle import Idle, leak
from yaad.store.lock import busy, turn_lock
from yaad.store.seal import Seal
from yaad.store.search_index import SearchIndex
from yaad.store.sqlite import delete_database

T = TypeVar("T")

_ATTEMPTS = 3  # each of the two parts may prove damaged once
_idle_search: Idle[SearchIndex] = Idle(lambda index: index.db.close())


class Turn:
    """This process's hold on one cache folder, shared by all its threads and `Yaad` objects.

    Sharing it keeps to Kùzu's rule of one `Database` for a path in a process.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.mutex = threading.RLock()
        self.holds = 0
        self.engine = "auto"
        self._lock: ExitStack | None = None
        self._graph: Graph | None = None
        self._search: SearchIndex | None = None
        self._search_file = folder / "search.sqlite"
        self._search_seal = Seal(folder / "search.seal", [self._search_file], checksums=False)

    @property
    def graph(self) -> Graph:
        if self._graph is None:
            self._graph = Graph(self.folder, self.engine)
        return self._graph

    @property
    def search(self) -> SearchIndex:
        if self._search is None:
            closed_cleanly = self._search_seal.path.exists()
            if closed_cleanly and not self._search_seal.is_intact():
                self.discard_search()
            self._search_seal.remove()
            kept = _idle_search.take(self._search_seal.stamp())
            self._search = kept or SearchIndex(self._search_file)
            # SQLite survives a kill, and its vectors are costly, so check before discarding.
            if not closed_cleanly:
                self.check_search()
        return self._search

    def check_search(self) -> None:
        if self.search.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the search index is damaged")

    def discard_search(self) -> None:
        search, self._search = self._search, None
        if search:
            search.db.close()
        _idle_search.drop()
        self._search_seal.remove()
        delete_database(self._search_file)

    def discard_graph(self) -> None:
        graph, self._graph = self._graph, None
        if graph:
            graph.discard()
        delete_graph(self.folder)

    def discard_all(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder / SHELVES)
        self.discard_graph()
        self.discard_search()

    def verify_graph(self) -> bool:
        """Discard the graph unless its checksums hold: a damaged one can answer wrongly."""
        if not (sound := self.graph.is_sound(thorough=True)):
            self.discard_graph()
        return sound

    def begin(self, timeout: float) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if self._lock is None:
            # Beside the folder, so that deleting the cache does not delete the lock.
            lock = ExitStack()
            lock.enter_context(turn_lock(self.folder.with_suffix(".lock"), timeout))
            self._lock = lock

    def pause(self) -> None:
        """After each call: give the store up, unless a batch keeps it."""
        if not self.holds:
            self.release()
        elif self._graph:
            self._graph.rest()

    def release(self) -> None:
        lock, graph, search = self._lock, self._graph, self._search
        self._lock = self._graph = self._search = None
        try:
            if search:
                _idle_search.keep(self._search_seal.stamp(), search)
                self._search_seal.renew()
            if graph:
                graph.leave()
        except GraphError:
            delete_graph(self.folder)
        finally:
            if lock:
                lock.close()


_turns: dict[Path, Turn] = {}


def close_idle() -> None:
    idle_graph.drop()
    idle_connection.drop()
    _idle_search.drop()


def _abandon_turns() -> None:
    leak(list(_turns.values()))
    _turns.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_turns)


class Cache:
    def __init__(self, folder: Path, timeout: float, engine: str) -> None:
        self.folder = folder
        self.timeout = timeout
        self._engine = engine

    def run(self, work: Callable[[Turn], T]) -> T:
        """Call `work` under the lock. If a part proves damaged, discard it and call again."""
        with self._turn(self.timeout) as turn:
            try:
                for _ in range(_ATTEMPTS):
                    turn.begin(self.timeout)
                    try:
                        return work(turn)
                    except (GraphError, FileNotFoundError) as error:
                        failure: Exception = error
                        turn.discard_graph()
                    except sqlite3.DatabaseError as error:
                        failure = error
                        turn.discard_search()
            except OSError as error:
                failure = error
        raise CacheUnusable(self.folder, failure) from failure

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Keep the lock and the handles from the first `run` in this block to its end."""
        with self._turn(self.timeout) as held:
            held.holds += 1
        try:
            yield
        finally:
            with self._turn(-1) as turn:
                if turn is held:  # not so in a forked child
                    turn.holds -= 1

    def let_go(self) -> None:
        """Give the store up before a long wait, even in a batch. The next `run` takes it again."""
        with self._turn(self.timeout) as turn:
            turn.release()

    def erase(self) -> None:
        """Delete everything that holds the text of memories."""
        self.run(Turn.discard_all)

    @contextmanager
    def _turn(self, timeout: float) -> Iterator[Turn]:
        turn = _turns.get(self.folder) or _turns.setdefault(self.folder, Turn(self.folder))
        with no_fork():
            if not turn.mutex.acquire(timeout=timeout):
                raise busy(f"another thread of this process ({os.getpid()})", timeout)
            try:
                turn.engine = self._engine
                yield turn
            finally:
                try:
                    turn.pause()
                finally:
                    turn.mutex.release()
