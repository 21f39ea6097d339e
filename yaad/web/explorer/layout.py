"""Where each node of a graph is drawn.

networkx finds the shape of each connected part. It knows only points, while a node here is a card
of text, so the points are then given places in a wall of bricks, where no two can overlap.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import count

import networkx as nx

Brick = tuple[int, int]  # a column of half bricks and a row, whose sum is even

_WIDTH, _HEIGHT = 276, 108  # a card, and room for an edge's label on each side
_ROWS_PER_COLUMN = 2.3  # which gives the whole the shape of a screen
_NODES_TRIED = 60  # a small part is laid out several times over, and the tidiest is kept
_MOST_TRIES = 6
_TIDYING_ROUNDS = 4
_AROUND = ((2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


def lay_out(
    nodes: Sequence[str], edges: Iterable[tuple[str, str]], added: Sequence[str] = ()
) -> dict[str, tuple[int, int]]:
    """The centre of each node, in pixels. The `added` go beside the others, and move none."""
    nodes = [*(node for node in nodes if node not in added), *added]
    whole = nx.empty_graph(len(nodes))
    number = {node: index for index, node in enumerate(nodes)}
    whole.add_edges_from((number[a], number[b]) for a, b in edges if a != b)
    graph = whole.subgraph(range(len(nodes) - len(added)))
    columns = 2 * math.ceil(math.sqrt(len(graph) / _ROWS_PER_COLUMN))
    wall: dict[Brick, int] = {}
    for part in sorted(nx.connected_components(graph), key=min):
        wall |= _fitted(_shape(graph.subgraph(part).copy()), wall, columns)
    bricks = {node: brick for brick, node in wall.items()}
    for node in range(len(graph), len(nodes)):
        beside = [bricks[other] for other in whole[node] if other in bricks] or [(0, 0)]
        bricks[node] = _free_near(beside, wall)
        wall[bricks[node]] = node
    return {nodes[n]: (x * _WIDTH // 2, y * _HEIGHT) for (x, y), n in wall.items()}


def _free_near(others: list[Brick], wall: dict[Brick, int]) -> Brick:
    free = {(x + right, y + down) for x, y in [*wall, *others] for right, down in _AROUND}
    return min(free - wall.keys(), key=lambda at: (sum(_span(at, each) for each in others), at))


def _shape(part: nx.Graph) -> dict[Brick, int]:
    tries = min(len(part) // 2, _NODES_TRIED // len(part), _MOST_TRIES) or 1
    shapes = (_placed(part, seed) for seed in range(tries))
    best = min(shapes, key=lambda bricks: _length(part, bricks, part))
    return {brick: node for node, brick in best.items()}


def _placed(part: nx.Graph, seed: int) -> dict[int, Brick]:
    reach = 0.7 * math.sqrt(len(part))
    points = nx.spring_layout(part, seed=seed, scale=reach)
    side = range(-2 * math.ceil(reach) - 2, 2 * math.ceil(reach) + 3)
    free = {(x, y) for x in side for y in side if (x + y) % 2 == 0}
    bricks = {}
    for node in sorted(part, key=lambda node: -len(part[node])):
        x, y = points[node]
        bricks[node] = min(free, key=lambda at: (_span(at, (1.4 * x, 1.4 * y)), at))
        free.remove(bricks[node])
    _tidy(part, bricks)
    return bricks


def _tidy(part: nx.Graph, bricks: dict[int, Brick]) -> None:
    """Move or swap cards while that shortens their edges: a long edge runs behind other cards."""
    holders = {brick: node for node, brick in bricks.items()}
    for node in list(part) * _TIDYING_ROUNDS:
        near = [bricks[n] for n in (node, *part[node])]
        beside = {(x + right, y + down) for x, y in near for right, down in _AROUND}
        for there in sorted(beside):
            move = ({holders[there]: bricks[node]} if there in holders else {}) | {node: there}
            before, undo = _length(part, bricks, move), {n: bricks[n] for n in move}
            bricks |= move
            if _length(part, bricks, move) < before:
                holders = {brick: node for node, brick in bricks.items()}
            else:
                bricks |= undo


def _length(part: nx.Graph, bricks: dict[int, Brick], nodes: Iterable[int]) -> float:
    return sum(_span(bricks[node], bricks[other]) for node in nodes for other in part[node])


def _span(one: tuple[float, float], other: tuple[float, float]) -> float:
    """The squared distance. A card is wide, so those above and below it are nearer than those beside."""
    return (one[0] - other[0]) ** 2 + 1.2 * (one[1] - other[1]) ** 2


def _fitted(shape: dict[Brick, int], wall: dict[Brick, int], columns: int) -> dict[Brick, int]:
    """The shape, moved to the first place in the wall that has room for it."""
    across, top = [x for x, _ in shape], min(y for _, y in shape)
    shifts = range(-min(across), max(columns - max(across), 2 - min(across)))
    moved = (
        {(x + right, y + down): node for (x, y), node in shape.items()}
        for down in count(-top)
        for right in shifts
        if (right + down) % 2 == 0
    )
    return next(each for each in moved if wall.keys().isdisjoint(each))
