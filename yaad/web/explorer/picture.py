"""A neighbourhood of the graph, as the nodes and edges that the page draws."""

from pathlib import PurePosixPath

from yaad.model.frozen import Frozen
from yaad.model.kinds import IN_DOUBT
from yaad.model.records import Memory
from yaad.model.relations import Link
from yaad.recall.neighbourhood import FILE, Neighbourhood
from yaad.text.descriptions import describe_anchor, labels, one_line, printable
from yaad.web.explorer.layout import lay_out

_TEXT_CHARACTERS = 2000
_LABEL_CHARACTERS = 24
_PATH_CHARACTERS = 44  # what fits on a card


class Node(Frozen):
    """`state` is an active memory's severity or `fresh`, a retired one's status, or `gone`."""

    id: str
    x: int
    y: int
    unseen: int
    kind: str
    text: str
    state: str
    remarks: list[str]


class Edge(Frozen):
    """A `doubted` edge is part of the stale subgraph."""

    source: str
    target: str
    label: str
    doubted: bool


class Picture(Frozen):
    nodes: list[Node]
    edges: list[Edge]
    total: int


def picture(found: Neighbourhood) -> Picture:
    described = {memory.id: _describe(memory) for memory in found.memories}
    for path in found.files:
        state = "gone" if path in found.gone else "fresh"
        described[FILE + path] = ("file", _short(path), state, [path])
    links = [link for link in found.links if link.source != link.target]
    places = lay_out(list(described), [(link.source, link.target) for link in links], found.added)
    doubted = {memory.id: memory for memory in found.memories if memory.severity in IN_DOUBT}
    changed = {(m.id, FILE + a.path) for m in doubted.values() for a in m.anchors if a.change}

    def node(id: str) -> Node:
        x, y = places[id]
        return Node(id, x, y, found.unseen.get(id, 0), *described[id])

    def edge(link: Link) -> Edge:
        ends = link.source, link.target
        label = one_line(link.label or link.relation.replace("_", " "), _LABEL_CHARACTERS)
        return Edge(*ends, label, ends in changed or doubted.keys() >= set(ends))

    return Picture(list(map(node, described)), list(map(edge, links)), found.total)


def _describe(memory: Memory) -> tuple[str, str, str, list[str]]:
    is_long = len(memory.text) > _TEXT_CHARACTERS
    text = one_line(memory.text, _TEXT_CHARACTERS) if is_long else printable(memory.text)
    severity = next((each for each in IN_DOUBT if each == memory.severity), "fresh")
    state = severity if memory.status == "active" else memory.status
    return memory.kind, text, state, [*labels(memory), *map(describe_anchor, memory.anchors)]


def _short(path: str) -> str:
    return printable(path if len(path) <= _PATH_CHARACTERS else f"…/{PurePosixPath(path).name}")
