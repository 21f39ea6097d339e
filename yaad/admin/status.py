"""Counts, sizes and locations."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import update_marks
from yaad.graph.projection import Projection
from yaad.model.embedder import Embedder
from yaad.model.kinds import STATUSES
from yaad.model.reports import Status
from yaad.store.registry import registered


def status(projection: Projection, embedder: Embedder | None, assessor: Assessor) -> Status:
    locations = projection.journals.locations
    update_marks(projection, assessor)
    rows, engine = projection.read(
        lambda view: (view.graph.run("counts", workspace=view.workspace), view.graph.engine)
    )
    statuses, kinds, marks = dict.fromkeys(STATUSES, 0), Counter[str](), Counter[str]()
    for state, kind, freshness, severity, count in rows:
        statuses[state] += count
        marks[freshness] += count
        marks[severity] += count
        if state == "active":
            kinds[kind] += count
    bench = assessor.bench
    files, symbols = len(bench.index.paths()), bench.index.symbol_count()
    projects = registered(locations.projects)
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
        model=embedder.name if embedder else None,
        other_projects=[str(path) for path in projects if path != locations.root and path.exists()],
        refuted=marks["refuted"],
        doubtful=marks["doubtful"],
    )


def _size(files: Iterable[Path]) -> int:
    total = 0
    for file in files:
        with suppress(OSError):  # another process may be rebuilding
            total += file.stat().st_size
    return total
