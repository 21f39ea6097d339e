"""As much of the graph as a person can take in: around some memories and files, or an overview."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, zip_longest

from yaad.code.checkout import in_area
from yaad.code.targets import find_line
from yaad.code.workbench import Workbench
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.freshness.selection import outrun
from yaad.graph.projection import Projection
from yaad.graph.rows import places
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import NotFound
from yaad.model.frozen import Frozen
from yaad.model.kinds import CLAIM_KINDS, IN_DOUBT
from yaad.model.records import Memory
from yaad.model.relations import Link
from yaad.store.code_index import Mark
from yaad.store.search_index import Filter
from yaad.store.tables import memory_id

FILE = "file:"  # and its path: a file's name among the ids of memories

_OVERVIEW = 20  # nodes that can be read on one screen
_STALE_IN_OVERVIEW = 5
_NEIGHBOURS_IN_OVERVIEW = 4
_IMPORTS_FIRST = 4
_FILES_OF_AREA = 8
_NEIGHBOURS = 18  # of a node, for each time that it is asked about


class Neighbourhood(Frozen):
    """`links` also join memories to `files` (`touches`), and files to each other (`imports`).

    `unseen` counts each node's neighbours that were left out, and `total` the active memories.
    `added` lists the nodes that expanding brought, in order, and `gone` the files that are no more.
    """

    memories: list[Memory]
    files: list[str]
    links: list[Link]
    unseen: dict[str, int]
    total: int
    added: Sequence[str] = ()
    gone: Collection[str] = ()


def neighbourhood(
    projection: Projection,
    assessor: Assessor,
    ids: Sequence[str],
    files: Sequence[str],
    expanded: Sequence[str],
    *,
    overview: bool,
) -> Neighbourhood:
    """These memories and files with their neighbours, added to the `overview` if that is wanted."""
    bench = assessor.bench
    if files:
        bench.current_index()
    centres = [*ids, *(FILE + path for given in files for path in _paths(projection, bench, given))]
    doubted = outrun(projection, assessor) if overview else []
    stale = [m.id for worst in IN_DOUBT for m in reversed(doubted) if m.severity == worst]
    marks = bench.index.marks()

    def read(view: View) -> tuple[_Walk, dict[str, bool], int]:
        walk = _Walk(view, marks)
        shown = dict.fromkeys(walk.overview(stale) if overview else (), False)
        walk.visit([*centres, *expanded])
        share = max(_NEIGHBOURS // (len(centres) or 1), _NEIGHBOURS_IN_OVERVIEW)
        for nodes, most, is_added in ((centres, share, False), (expanded, _NEIGHBOURS, True)):
            for centre in nodes:
                unshown = [node for node in walk.neighbours(centre) if node not in shown]
                shown |= {n: is_added for n in [centre, *unshown[:most]] if n not in shown}
        walk.visit(shown)
        listed = {id: walk.entries[id] for id in shown if id in walk.entries}
        walk.entries = view.with_surroundings(listed)
        return walk, shown, view.search.count(projection.workspace)

    walk, shown, total = projection.read(read)
    show = Assessment(walk.entries, assessor.judge).memory
    memories = [show(node) for node in shown if node in walk.entries]
    inside = set(shown)
    paths = [node.removeprefix(FILE) for node in shown if node.startswith(FILE)]
    return Neighbourhood(
        memories,
        paths,
        sorted({e for node in shown for e in walk.links[node] if {e.source, e.target} <= inside}),
        {node: len(_ends(walk.links[node]) - inside) for node in shown},
        total,
        [node for node, is_added in shown.items() if is_added],
        {p for p in paths if not (bench.checkout.contains(p) or bench.checkout.has_area(p))},
    )


def _paths(projection: Projection, bench: Workbench, given: str) -> list[str]:
    """A folder or glob stands for those of its files that have the most memories."""
    try:
        target = find_line(bench, given)
    except NotFound:
        if given in projection.read(View.places):  # it is gone, but memories are still tied to it
            return [given]
        raise
    if not target.is_area:
        return [target.path]
    inside = [path for path in bench.checkout.paths if in_area(path, target.path)]
    ties = Counter(tie.path for tie in projection.read(lambda view: view.ties(inside)))
    return sorted(inside, key=lambda path: -ties[path])[:_FILES_OF_AREA]


def _ends(links: Iterable[Link]) -> set[str]:
    return {end for link in links for end in (link.source, link.target)}


class _Walk:
    """Reads the edges of many nodes at once, since each query costs milliseconds."""

    def __init__(self, view: View, marks: dict[str, Mark]) -> None:
        self._view = view
        self._workspace = view.workspace
        self._marks: Mapping[str, Mark] = defaultdict(Mark, marks)
        self.entries: dict[str, Entry] = {}
        self.links: dict[str, set[Link]] = {}

    def overview(self, stale: list[str]) -> list[str]:
        """The newest stale memories; then by turns the best connected and the newest."""
        rows = self._view.graph.run(
            "best_connected", workspace=self._workspace, kinds=list(CLAIM_KINDS)
        )
        hubs = [memory_id(key) for (key,) in rows]
        newest = self._view.search.newest(Filter(self._workspace, kinds=CLAIM_KINDS), _OVERVIEW)
        newest = newest or self._view.search.newest(Filter(self._workspace), _OVERVIEW)
        by_turns = filter(None, chain(*zip_longest(hubs, (card.id for card in newest))))
        seeds = list(dict.fromkeys([*stale[:_STALE_IN_OVERVIEW], *by_turns]))[:_OVERVIEW]
        self.visit(seeds)
        groups = ([seed, *self.neighbours(seed)[:_NEIGHBOURS_IN_OVERVIEW]] for seed in seeds)
        return list(dict.fromkeys(chain(*groups)))[:_OVERVIEW]

    def neighbours(self, node: str) -> list[str]:
        """Enough files to show its place in the code; the doubted memories; then the newest."""
        others = _ends(self.links[node]) - {node}
        files = sorted(other for other in others if other.startswith(FILE))
        ids = sorted(
            others.difference(files),
            key=lambda id: (self._marks[id].severity not in IN_DOUBT, -self.entries[id].at, id),
        )
        first = _IMPORTS_FIRST if node.startswith(FILE) else 1
        return files[:first] + ids + files[first:]

    def visit(self, nodes: Iterable[str]) -> None:
        new = {node for node in nodes if node not in self.links}
        paths = [node.removeprefix(FILE) for node in new if node.startswith(FILE)]
        ids = [node for node in new if not node.startswith(FILE)]
        found = self._view.links(ids)
        found |= {Link(t.memory, "touches", FILE + t.path) for t in self._view.ties(paths)}
        imports = self._view.by_keys("imports_at", paths)
        found |= {Link(FILE + one, "imports", FILE + other) for one, other in imports}
        met = {node for node in _ends(found) | new if not node.startswith(FILE)}
        self.entries |= self._view.entries(met - self.entries.keys())
        found |= {Link(id, "touches", FILE + path) for id in ids for path in self._paths(id)}
        hidden = {id for id in met - new - self.links.keys() if not self._is_shown(id)}
        self.links |= {node: set() for node in new}
        for link in found:
            if hidden.isdisjoint(ends := {link.source, link.target}):
                for end in ends & new:
                    self.links[end].add(link)

    def _paths(self, id: str) -> set[str]:
        entry = self.entries.get(id)
        return {path for path, _ in places(entry, self._marks[id])} if entry else set()

    def _is_shown(self, id: str) -> bool:
        entry = self.entries[id]
        return entry.workspace == self._workspace and entry.status != "archived"
