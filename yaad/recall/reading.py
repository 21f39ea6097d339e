"""Memories by id, by kind and by freshness."""

import sys
from collections.abc import Sequence

from yaad.model.checks import check_kinds
from yaad.model.entry import Entry
from yaad.model.errors import StoreError, one_of
from yaad.model.kinds import KINDS, STATUSES
from yaad.model.limits import check_count
from yaad.model.records import Memory
from yaad.projection.freshness import Assessment
from yaad.projection.marking import mark
from yaad.projection.store import Store
from yaad.projection.view import View


def show(store: Store, entry: Entry) -> Memory:
    entries = store.read(lambda view: view.with_surroundings({entry.id: entry}))
    with store.bench() as bench:
        return store.assess(entries, bench).show(entry)


def show_written(store: Store, entry: Entry) -> Memory:
    """The journal has the write, so a graph that cannot be reached must not fail the call."""
    try:
        return show(store, entry)
    except StoreError:
        return Assessment({}, None).show(entry)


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


def stale(store: Store) -> list[Memory]:
    with store.bench() as bench:
        assessment = mark(store, bench)
        own = (entry for entry in assessment.entries.values() if entry.workspace == store.workspace)
        found = [assessment.show(entry) for entry in own if assessment.freshness(entry) != "fresh"]
    return sorted(found, key=lambda memory: (memory.freshness != "stale", memory.created_at))
