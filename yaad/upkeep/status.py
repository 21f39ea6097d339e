"""Counts, sizes and locations."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from yaad.model.kinds import STATUSES
from yaad.model.reports import Status
from yaad.projection.store import Store
from yaad.store.registry import registered


def status(store: Store) -> Status:
    locations = store.locations
    rows, engine = store.read(
        lambda view: (view.graph.run("counts", workspace=store.workspace), view.graph.engine)
    )
    statuses, kinds, marks = dict.fromkeys(STATUSES, 0), Counter[str](), Counter[str]()
    for state, kind, freshness, count in rows:
        statuses[state] += count
        marks[freshness] += count
        if state == "active":
            kinds[kind] += count
    with store.bench() as bench:
        files, symbols = len(bench.index.paths()), bench.index.symbol_count()
    projects = registered(locations.user_data / "projects")
    return Status(
        root=str(locations.root),
        journal=str(locations.journal),
        cache=str(locations.cache),
        user_journal=str(locations.user_journal),
        journal_bytes=_size([locations.journal]),
        cache_bytes=_size(locations.cache.glob("*")),
        memories=statuses,
        kinds=dict(kinds.most_common()),
        stale=marks["stale"],
        files=files,
        symbols=symbols,
        engine=engine,
        model=store.embedder.name if store.embedder else None,
        other_projects=[str(path) for path in projects if path != locations.root and path.exists()],
    )


def _size(files: Iterable[Path]) -> int:
    total = 0
    for file in files:
        with suppress(OSError):  # another process may be rebuilding
            total += file.stat().st_size
    return total
