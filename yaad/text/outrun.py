"""The words for a list of memories that the code has outrun."""

from collections import defaultdict
from collections.abc import Sequence

from yaad.model.kinds import SEVERITIES
from yaad.model.records import Memory
from yaad.text.descriptions import ago, counted, one_line, short

UNCHECKED = (
    "No memory is checked against the code. `yaad config set git.auto_stale true` turns that on."
)

_TITLES = {"refuted": "Refuted by", "doubtful": "In doubt after", "nearby": "Barely touched by"}
_NAMED = 8


def by_cause(memories: Sequence[Memory]) -> dict[str, list[Memory]]:
    """Worst first, each under a title that gives its severity and the change behind it."""
    commits = {
        change.commit: f' "{one_line(change.subject or "", 60)}" ({change.author}, {ago(change.at)})'
        for memory in memories
        for anchor in memory.anchors
        if (change := anchor.change) and change.at
    }
    groups = defaultdict(list)
    for memory in sorted(memories, key=lambda each: SEVERITIES.index(each.severity or "nearby")):
        first = memory.grounds[0]
        cause = f"changes to {first.path}"
        if first.commit:
            cause = first.commit[:7] + commits.get(first.commit, "")
        groups[f"{_TITLES[memory.severity or 'nearby']} {cause}"].append(memory)
    return groups


def describe_nearby(memories: Sequence[Memory]) -> str:
    ids = [short(each.id) for each in memories[:_NAMED]] + ["…"] * (len(memories) > _NAMED)
    return f"Code changed only nearby for {counted(len(memories), 'memory')} ({', '.join(ids)})."
