"""The memories behind some code, and the chain of causes behind them."""

from collections.abc import Sequence

from yaad.code.targets import find_line
from yaad.model.checks import check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.kinds import HISTORICAL_KINDS
from yaad.model.limits import DEPTH
from yaad.model.operations import digest
from yaad.model.records import Memory, Why
from yaad.model.relations import Link
from yaad.projection.marking import index_and_mark
from yaad.projection.store import Store
from yaad.projection.view import View

_EXPLAINING = ("decision", "bug")


def why(store: Store, given: str) -> Why:
    with store.bench() as bench:
        target = find_line(bench, check_text("target", given))
        if target.is_area:
            raise InvalidInput(f"{target} is not one file. Give path:line.")
        index_and_mark(store, bench)

        def read(view: View) -> tuple[list[str], list[str], list[Link], dict[str, Entry]]:
            ties = [tie for tie in view.ties([target.path]) if target.overlaps(tie.symbol)]
            tied = view.entries({tie.memory for tie in ties})
            # The innermost symbol, then the file, then the folders that it lies in.
            closeness = dict(sorted((t.memory, -1 if t.area else len(t.symbol)) for t in ties))
            ids = sorted(
                (
                    id
                    for id, e in tied.items()
                    if e.status == "active" and e.workspace == store.workspace
                ),
                key=lambda id: (-closeness[id], tied[id].kind not in _EXPLAINING, -tied[id].at),
            )
            causes, links = _causes(view, ids)
            return ids, causes, links, view.with_surroundings(view.entries(ids + causes))

        ids, causes, links, entries = store.read(read)
        show = store.assess(entries, bench).memory
        return Why(str(target), list(map(show, ids)), list(map(show, causes)), links)


def behind(store: Store, entry: Entry) -> Why:
    """The chain of causes behind one memory."""

    def read(view: View) -> tuple[list[str], list[Link], dict[str, Entry]]:
        causes, links = _causes(view, [entry.id])
        return causes, links, view.with_surroundings(view.entries([entry.id, *causes]))

    causes, links, entries = store.read(read)
    with store.bench() as bench:
        show = store.assess(entries, bench).memory
        return Why(entry.id, [show(entry.id)], list(map(show, causes)), links)


def about_files(store: Store, paths: Sequence[str]) -> dict[str, Memory]:
    """The claims tied to these files, before those about their folders. Indexes nothing.

    A key changes when its memory is confirmed or revised for other code.
    """

    def read(view: View) -> tuple[list[Entry], dict[str, Entry]]:
        ties = view.ties(paths)
        direct = {tie.memory for tie in ties if not tie.area}
        claims = [
            e
            for e in view.entries({tie.memory for tie in ties}).values()
            if (e.status, e.workspace) == ("active", store.workspace)
            and e.kind not in HISTORICAL_KINDS
            and e.task_state != "done"
        ]
        claims.sort(key=lambda e: (e.id not in direct, e.kind not in _EXPLAINING, -e.at))
        return claims, view.with_surroundings({entry.id: entry for entry in claims})

    claims, entries = store.read(read)
    with store.bench() as bench:
        show = store.assess(entries, bench).show
        return {digest(entry.id, repr(entry.snapshots)): show(entry) for entry in claims}


def _causes(view: View, effects: list[str]) -> tuple[list[str], list[Link]]:
    """Nearest first. A superseded cause still explains; a forgotten or guessed one does not."""
    reached, links, frontier = list(effects), [], effects
    for _ in range(DEPTH):
        step = [
            link
            for link in view.links(frontier)
            if link.relation == "led_to" and link.target in frontier and not link.inferred
        ]
        standing = view.entries({link.source for link in step})
        step = sorted(link for link in step if not standing[link.source].forgotten)
        frontier = list(dict.fromkeys(link.source for link in step if link.source not in reached))
        reached += frontier
        links += step
    return reached[len(effects) :], links
