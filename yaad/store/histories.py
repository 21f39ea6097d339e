"""A process folds a memory's long history once, and after that only what was added to it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from yaad.model.fold import State, fold
from yaad.model.operations import Operation, memory_handle
from yaad.store.transactions import Position, Reader

_LONG = 24  # operations
_KEPT = 64  # histories


class _Past(NamedTuple):
    """What the operations about a memory up to `reached` made of it, its `links` aside."""

    reached: Position
    clock: int
    state: State
    links: list[str]


_NONE = _Past(Position(), -1, State(), [])
_pasts: dict[tuple[str, str], _Past] = {}


@contextmanager
def forgetting_if_undone() -> Iterator[None]:
    """Around a write: other operations may later fill the positions that it gave back."""
    try:
        yield
    except BaseException:
        _pasts.clear()
        raise


class Histories:
    def __init__(self, journal: Reader) -> None:
        self._journal = journal
        self.folded = State()

    def about(self, ids: Collection[str]) -> list[Operation]:
        """The operations about these memories, less those whose outcome this puts in `folded`."""
        if not ids:
            return []
        by_handle = {memory_handle(id): id for id in ids}
        long = [by_handle[each] for each in sorted(self._journal.crowded(by_handle, _LONG))]
        found = self._journal.about({*ids} - {*long})
        for id in long:
            past = self._past(id)
            self.folded.entries |= past.state.entries
            self.folded.earlier |= past.state.earlier
            self.folded.purged |= past.state.purged
            found += self._journal.named(past.links)  # afresh, as purging the far end blanks one
        return found

    def links(self, id: str) -> list[Operation]:
        """The operations on the links at either end of a memory."""
        return [op for op in self.about([id]) if op.is_link]

    def _past(self, id: str) -> _Past:
        key = self._journal.origin(), id
        past = _pasts.pop(key, _NONE)
        news = self._journal.later_about(id, past.reached.seq)
        if past is not _NONE and not self._goes_on(past, news):
            past, news = _NONE, self._journal.about([id])
        own = [op for op in news if not op.is_link]
        _pasts[key] = past = _Past(
            self._journal.position(),
            max([past.clock, *(op.clock for op in own)]),
            fold(own, past.state) if own else past.state,
            [*past.links, *(op.id for op in news if op.is_link)],
        )
        for oldest in list(_pasts)[:-_KEPT]:
            _pasts.pop(oldest, None)
        return past

    def _goes_on(self, past: _Past, news: list[Operation]) -> bool:
        """False after a restored backup, a redating, a purge or a late arrival; or before it was made."""
        return (
            bool(past.state.entries)
            and self._journal.holds(past.reached)
            and all(op.is_link or (op.type != "purge" and op.clock > past.clock) for op in news)
        )
