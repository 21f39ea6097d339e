"""The one path that brings the cache up to date: for a new write, a catch-up and a rebuild alike."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from yaad.graph.rows import Place, add_files, add_links, add_memory, places
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.fold import State, fold
from yaad.model.operations import Operation
from yaad.store.cache import Turn
from yaad.store.code_index import Changes, CodeIndex, Mark, Revision
from yaad.store.journals import Journals
from yaad.store.patches import apply_patch
from yaad.store.refold import refold
from yaad.store.registry import register
from yaad.store.tables import Patch
from yaad.store.transactions import Position, Reader

# Past these sizes, loading everything into a fresh file is quicker than applying a difference.
_REBUILD_AT_OPERATIONS = 1000  # or a tenth of the journals, if that is more
_REBUILD_AT_FILES = 150


@contextmanager
def caught_up(turn: Turn, journals: Journals, code: CodeIndex) -> Iterator[View]:
    """The search index is brought up to date at once, and the graph when it is first asked."""
    with ExitStack() as stack:
        readers = [stack.enter_context(journal.read()) for journal in journals]
        for journal in journals:  # each time, since the project may have been moved
            register(journal.path.with_name("caches"), turn.folder)
        projector = _Projector(turn, readers, code)
        projector.update_search()
        yield View(turn, journals.workspace, projector.update_graph)


class _Projector:
    def __init__(self, turn: Turn, readers: Sequence[Reader], code: CodeIndex) -> None:
        self._turn = turn
        self._readers = readers
        self._code = code
        self._goal = [reader.position() for reader in readers]
        self._whole: State | None = None

    def update_search(self) -> None:
        reached = _positions(self._turn.search.fact("position"))
        if reached == self._goal:
            return
        news = self._news(reached)
        if news is None:
            self._turn.discard_search()
        if news is None and reached:  # the graph too may hold what was purged
            self._turn.discard_graph()
        if news is None or len(news) > max(_REBUILD_AT_OPERATIONS, self._goal[0].seq // 2):
            state = self._everything()
        else:
            state = self._refold(self._touched(news))
        self._turn.search.update(state.entries.values(), json.dumps(self._goal))

    def update_graph(self) -> None:
        reached, revision = None, Revision()
        if self._turn.graph.is_sound():
            ((stored,),) = self._turn.graph.run("position")
            journals, code = json.loads(stored)
            reached, revision = _positions(journals), Revision(*code)
        if reached != self._goal or revision != self._code.revision():
            self._advance_graph(self._news(reached) if self._is_near(reached) else None, revision)

    def _is_near(self, reached: list[Position] | None) -> bool:
        end = sum(each.seq for each in self._goal)
        behind = end - sum(each.seq for each in reached or [])
        return behind < max(_REBUILD_AT_OPERATIONS, end // 10)

    def _advance_graph(self, news: list[Operation] | None, revision: Revision) -> None:
        since = revision if news is not None and self._can_patch(news) else Revision()
        changes = self._code.changes(since, limit=_REBUILD_AT_FILES)
        if news is None or changes.is_everything:
            self._turn.graph.rebuild(self._patch(self._everything(), changes))
            return
        touched = self._touched(news) | set(changes.marked)
        touched |= set(self._turn.search.beside(touched, later=True).values())
        touched |= {tie.memory for tie in View(self._turn).ties(changes.files)}
        apply_patch(self._turn.graph, self._patch(self._refold(touched), changes))

    def _can_patch(self, news: list[Operation]) -> bool:
        if self._turn.graph.is_bloated():
            return False
        # A memory recorded twice may be redated, which reorders a timeline at a distance.
        created = {op.memory for op in news if op.type == "remember"}
        known = [op for reader in self._readers for op in reader.about(created)]
        return sum(op.type == "remember" for op in known) == len(created)

    def _news(self, reached: list[Position] | None) -> list[Operation] | None:
        """The operations since `reached`; None if they cannot be applied on top of it."""
        if reached is None:
            return None
        news = []
        for reader, position in zip(self._readers, reached, strict=True):
            if not reader.holds(position):
                return None
            arrived = reader.since(position.seq)
            if any(op.type == "purge" for op in arrived):
                return None
            news += arrived
        return news

    def _touched(self, news: list[Operation]) -> set[str]:
        """The memories whose state or outgoing edges the news may change."""
        created = {op.memory for op in news if op.type == "remember"}
        waiting = [op for reader in self._readers for op in reader.about(created) if op.is_link]
        return {end for op in news + waiting for end in op.ends}

    def _refold(self, ids: Collection[str]) -> State:
        return _merged([refold(reader, ids) for reader in self._readers])

    def _everything(self) -> State:
        if self._whole is None:
            self._whole = _merged([fold(reader.since()) for reader in self._readers])
        return self._whole

    def _patch(self, state: State, changes: Changes) -> Patch:
        patch = Patch()
        patch.add("Position", 0, json.dumps([json.dumps(self._goal), changes.revision]))
        add_files(patch, changes.files)
        marks = self._code.marks(state.entries)
        nodes = self._nodes(state.entries, marks, changes)
        previous = self._turn.search.beside(state.entries, later=False)
        for id, entry in state.entries.items():
            add_memory(patch, entry, marks.get(id, Mark()), previous.get(id), nodes)
        add_links(patch, state.links)
        return patch

    def _nodes(
        self, entries: Mapping[str, Entry], marks: Mapping[str, Mark], changes: Changes
    ) -> set[Place]:
        """Which anchored files and symbols the graph has, once `changes` are applied."""
        anchored = [places(e, marks.get(id, Mark())) for id, e in entries.items() if e.snapshots]
        paths = {path for each in anchored for path, _ in each}
        nodes: set[Place] = set()
        if not changes.is_everything:
            nodes |= View(self._turn).nodes(paths - changes.files.keys())
        for path in paths:
            if file := changes.files.get(path):
                nodes |= {(path, None), *((path, each.name) for each in file.outline.definitions)}
        return nodes


def _merged(states: list[State]) -> State:
    entries = {id: entry for state in states for id, entry in state.entries.items()}
    return State(entries, links=[link for state in states for link in state.links])


def _positions(stored: str) -> list[Position] | None:
    return [Position(*each) for each in json.loads(stored)] if stored else None
