"""Indexes the code, checks every anchor, and marks the stale subgraph in the graph."""

from collections.abc import Callable
from contextlib import suppress

from yaad.code.workbench import Workbench
from yaad.model.reports import IndexReport
from yaad.projection.freshness import Assessment
from yaad.projection.store import Store
from yaad.store.code_index import Mark


def index(store: Store) -> IndexReport:
    with store.bench() as bench:
        assessment = index_and_mark(store, bench)
        refreshed = bench.refreshed
        own = [e for e in assessment.entries.values() if e.workspace == store.workspace]
        verdicts = [assessment.freshness(entry) for entry in own]
        return IndexReport(
            files=refreshed.files,
            symbols=bench.index.symbol_count(),
            indexed=refreshed.indexed,
            unchanged=refreshed.files - refreshed.indexed,
            removed=refreshed.removed,
            skipped=refreshed.skipped,
            stale=verdicts.count("stale"),
            suspect=verdicts.count("suspect"),
        )


def after_hook(store: Store, update: Callable[[], None]) -> None:
    """However many hooks fire, one process updates, and once more if others fired meanwhile."""
    from filelock import FileLock, Timeout

    if not (store.settings.git_watch and store.project_journal.exists()):
        return
    wanted = store.locations.cache.with_name("cache.wanted")
    wanted.parent.mkdir(exist_ok=True)
    wanted.touch()
    with suppress(Timeout):
        while wanted.exists():
            with FileLock(wanted.with_name("cache.updating"), timeout=0):
                wanted.unlink(missing_ok=True)
                store.verify()
                update()


def index_and_mark(store: Store, bench: Workbench) -> Assessment:
    bench.current_index()
    return mark(store, bench)


def mark(store: Store, bench: Workbench) -> Assessment:
    """Judge every memory at risk, in every workspace: they all share the graph."""
    entries = store.read(lambda view: view.with_surroundings(view.at_risk()))
    assessment = store.assess(entries, bench)
    earlier = bench.index.marks()
    marks = dict.fromkeys(earlier, Mark())
    marks |= {id: assessment.mark(e) for id, e in entries.items() if e.status == "active"}
    if changed := {id: each for id, each in marks.items() if each != earlier.get(id, Mark())}:
        bench.index.set_marks(changed)
        store.settle()
    return assessment
