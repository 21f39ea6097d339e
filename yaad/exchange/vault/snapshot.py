"""One workspace's memories at one moment, and each as it was at any earlier one."""

from collections import defaultdict

from yaad.model.entry import Entry
from yaad.model.fold import fold
from yaad.model.operations import Operation
from yaad.model.relations import Link
from yaad.store.journals import Journals


class Snapshot:
    """A moment is named by the id of the last operation in the journal then; `head` is this one."""

    def __init__(self, journals: Journals, scope: str = "project") -> None:
        with journals.of(scope).read() as reader:
            operations = reader.since()
        state = fold(operations)
        self.head = operations[-1].id if operations else ""
        self.order = {op.id: number for number, op in enumerate(operations)}
        self.purged = state.purged
        self.entries = {
            id: entry
            for id, entry in state.entries.items()
            if entry.workspace == journals.workspace
        }
        self.links: dict[str, list[Link]] = defaultdict(list)
        for link in state.links:
            self.links[link.source].append(link)
        self._about: dict[str, list[Operation]] = defaultdict(list)
        for op in operations:
            self._about[op.memory].append(op)

    def as_at(self, id: str, moment: str) -> Entry | None:
        """None if this journal never had that moment."""
        then = self._until(id, moment)
        return self.entries[id] if then == self._about[id] else fold(then).entries.get(id)

    def ever_linked(self, id: str, moment: str) -> set[tuple[str, str]]:
        """The relation and target of each link made from it by then, withdrawn or not."""
        return {(op.body["relation"], op.ends[1]) for op in self._until(id, moment) if op.is_link}

    def _until(self, id: str, moment: str) -> list[Operation]:
        return [op for op in self._about[id] if self.order[op.id] <= self.order.get(moment, -1)]


def is_raw(entry: Entry) -> bool:
    """What sessions leave behind in bulk, which would bury the rest."""
    is_digest = entry.kind == "summary" and (entry.derived or entry.is_handover)
    return entry.kind == "event" or entry.scope == "session" or is_digest
