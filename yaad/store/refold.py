"""Folding part of a journal gives, for the memories asked about, what folding all of it would."""

from collections.abc import Iterable

from yaad.model.fold import State, fold
from yaad.model.operations import Operation
from yaad.model.relations import RELATIONS
from yaad.store.histories import Histories
from yaad.store.transactions import Reader

_JOINING = {"contradicts", *(name for name, relation in RELATIONS.items() if relation.acyclic)}


def refold(journal: Reader, memory_ids: Iterable[str]) -> State:
    """The state of these memories and of all that a change to them can alter, or be altered by.

    Whether a causal link stands depends on every other in its component, since it may close
    a cycle. A contradiction counts only while its source is active, so it joins them too.
    Of any other link's far end, only its existence and workspace matter.
    """
    histories = Histories(journal)
    component: set[str] = set()
    operations: list[Operation] = []
    frontier = set(memory_ids)
    while frontier:
        component |= frontier
        # Summaries cite widely, and would join everything. Being cited changes nothing in a
        # memory, and any cycle lies ahead of each of its links.
        found = [
            op
            for op in histories.about(frontier)
            if op.memory in component or not _is(op, "derived_from")
        ]
        operations += found
        # A succession grows without end. Any cycle also lies behind each of its links, so of
        # what a memory replaced, only its other successors matter.
        replaced = {op.ends[1] for op in found if _is(op, "supersedes")} - component
        rivalry = (op for op in histories.about(replaced) if _is(op, "supersedes"))
        frontier = {op.memory for op in rivalry if op.ends[1] in replaced}
        for op in found:
            if op.is_link and op.body["relation"] in _JOINING:
                frontier.update(op.ends[:1] if _is(op, "supersedes") else op.ends)
        frontier -= component
    far_ends = {end for op in operations for end in op.ends} - component
    operations += [op for op in histories.about(far_ends) if not op.is_link]
    state = fold(operations, histories.folded)
    state.entries = {id: entry for id, entry in state.entries.items() if id in component}
    state.links = [link for link in state.links if link.source in component]
    return state


def _is(op: Operation, relation: str) -> bool:
    return op.is_link and op.body["relation"] == relation
