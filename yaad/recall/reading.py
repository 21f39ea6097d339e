"""Memories by id, by kind and by freshness."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from yaad.code.changes import diff_of_anchor
from yaad.code.workbench import Workbench
from yaad.model.checks import check_kinds
from yaad.model.entry import Entry
from yaad.model.errors import StoreError, one_of
from yaad.model.kinds import KINDS, MODEL_KEY, PROJECT_MODEL, STATUSES
from yaad.model.limits import DEPTH, check_count
from yaad.model.operations import now
from yaad.model.records import Memory, Subgraph
from yaad.model.relations import Link
from yaad.model.strength import Use, strength
from yaad.projection.freshness import Assessment
from yaad.projection.marking import mark
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.store.refold import refold

_VOUCHING = ("confirmed", "echoed", "helpful")


def show_all(store: Store, listed: Sequence[Entry]) -> list[Memory]:
    entries = store.read(lambda view: view.with_surroundings({each.id: each for each in listed}))
    with store.bench() as bench:
        return list(map(store.assess(entries, bench).show, listed))


def show_written(store: Store, entry: Entry) -> Memory:
    """The journal has the write, so a cache that cannot be reached must not fail the call."""
    try:
        return show_all(store, [entry])[0]
    except StoreError:
        return Assessment({}, None).show(entry)


def strengths(store: Store, entries: Sequence[Entry]) -> dict[str, float]:
    """Vouching for a memory counts as a use. A pin never fades, nor does any with decay off."""
    uses, moment, settings = store.usage.of([entry.id for entry in entries]), now(), store.settings
    found = {}
    for entry in entries:
        times, last = uses.get(entry.id, Use())
        touches = [each["at"] for each in entry.evidence if each["what"] in _VOUCHING]
        touches += [entry.updated_at] if entry.version > 1 else []
        use = Use(times + len(touches), max([last, *touches]))
        own = strength(entry.at, use, moment, settings.decay_half_life_days)
        found[entry.id] = max(own, 1.0) if entry.pinned or not settings.decay_enabled else own
    return found


def derived_summaries(store: Store, key_start: str) -> list[Memory]:
    """The mental models, or the outlook."""
    entries = store.read(lambda view: view.listing(store.workspace, ["active"], ["summary"]))
    keyed = [e for e in entries.values() if e.derived and (e.key or "").startswith(key_start)]
    current = [entry for entry in keyed if not entry.has_expired(now())]
    return show_all(
        store, sorted(current, key=lambda e: (e.key != MODEL_KEY + PROJECT_MODEL, e.key))
    )


def memories(
    store: Store, kinds: Sequence[str], status: str | None, limit: int | None
) -> list[Memory]:
    wanted = check_kinds(kinds) or KINDS
    statuses = (
        STATUSES if status in (None, "all") else [one_of("status", status, [*STATUSES, "all"])]
    )
    if limit is not None:
        check_count("The limit", limit, sys.maxsize)

    def read(view: View) -> tuple[list[Entry], dict[str, Entry]]:
        listed = view.listing(store.workspace, statuses, wanted).values()
        newest = sorted(listed, key=lambda entry: (entry.at, entry.id), reverse=True)[:limit]
        return newest, view.with_surroundings({entry.id: entry for entry in newest})

    newest, entries = store.read(read)
    with store.bench() as bench:
        return list(map(store.assess(entries, bench).show, newest))


def history(store: Store, entry: Entry) -> list[Memory]:
    """Every version of the memory, of what it replaced and of what replaced it, oldest first."""
    with store.journal_of(entry.scope).read() as reader:
        state = refold(reader, [entry.id])
    older: dict[str, list[str]] = {entry.id: []}
    chain = [link for link in state.links if link.relation == "supersedes"]
    while joined := [link for link in chain if link.source in older or link.target in older]:
        for link in joined:
            older.setdefault(link.source, []).append(link.target)
            older.setdefault(link.target, [])
        chain = [link for link in chain if link not in joined]
    oldest_first = sorted(older.items(), key=lambda pair: state.entries[pair[0]].at)
    entries = store.read(lambda view: view.with_surroundings(view.entries(older)))
    found = []
    with store.bench() as bench:
        assessment = store.assess(entries, bench)
        for id in TopologicalSorter(dict(oldest_first)).static_order():
            earlier = map(assessment.show, state.earlier.get(id, ()))
            found += [replace(each, status="superseded", freshness="fresh") for each in earlier]
            found.append(assessment.show(state.entries[id]))
    return found


def subgraph(store: Store, entry: Entry, depth: int) -> Subgraph:
    check_count("The depth", depth, DEPTH, least=0)

    def read(view: View) -> tuple[list[str], set[Link], dict[str, Entry]]:
        reached, frontier, links = [entry.id], [entry.id], set[Link]()
        for _ in range(depth):
            links |= view.links(frontier)
            frontier = sorted(
                {end for link in links for end in (link.source, link.target)} - {*reached}
            )
            reached += frontier
        # The outermost memories' links to each other belong too.
        links |= {
            link for link in view.links(frontier) if {link.source, link.target} <= {*frontier}
        }
        return reached, links, view.with_surroundings(view.entries(reached))

    reached, links, entries = store.read(read)
    with store.bench() as bench:
        return Subgraph(list(map(store.assess(entries, bench).memory, reached)), sorted(links))


def stale(store: Store, *, diffs: bool) -> list[Memory]:
    with store.bench() as bench:
        assessment = mark(store, bench)
        own = (entry for entry in assessment.entries.values() if entry.workspace == store.workspace)
        found = [assessment.show(entry) for entry in own if assessment.freshness(entry) != "fresh"]
        if diffs:
            found = [_with_diffs(each, assessment.entries[each.id], bench) for each in found]
    return sorted(found, key=lambda memory: (memory.freshness != "stale", memory.created_at))


def show_with_diffs(store: Store, entry: Entry) -> Memory:
    [memory] = show_all(store, [entry])
    with store.bench() as bench:
        return _with_diffs(memory, entry, bench)


def _with_diffs(memory: Memory, entry: Entry, bench: Workbench) -> Memory:
    anchors = []
    for anchor, accepted in zip(memory.anchors, entry.anchors().values(), strict=True):
        if anchor.change and accepted[-1].tie != "area":
            diff = diff_of_anchor(bench, accepted, anchor.path)
            anchor = replace(anchor, change=replace(anchor.change, diff=diff))
        anchors.append(anchor)
    return replace(memory, anchors=anchors)
