"""The stale subgraph, marked in the graph.

Whatever reads the marks first brings them up to date, and judges again only the memories that
were written to since, those whose files have changed, and those that were in doubt.
"""

from collections.abc import Mapping
from typing import NamedTuple

from yaad.code.cochange import follow_history
from yaad.code.workbench import Workbench
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.reports import IndexReport
from yaad.store.code_index import Mark
from yaad.store.transactions import Position

_ALWAYS = {"": ""}  # what a mark watches when it rests on more than its own files


class Backlog(NamedTuple):
    """The memories that are `due` to be judged. Every other is fresh in the working tree."""

    due: set[str]
    position: Position
    has_moved_on: bool  # whether the journal or a watched file has, since the marks were made


def backlog(projection: Projection, bench: Workbench) -> Backlog:
    reached, watched = bench.index.watched()
    changed = {path for path, hash in watched if not path or bench.hash(path) != hash}
    position, written = projection.written_since(reached)
    if written is None:
        written = bench.index.watchers(path for path, _ in watched)
        written.update(projection.read(lambda view: view.search.refutable()))
    has_moved_on = position != reached or bool(changed - _ALWAYS.keys())
    return Backlog(bench.index.watchers(changed) | written, position, has_moved_on)


def update_marks(projection: Projection, assessor: Assessor) -> Assessment:
    """In every workspace, since they share the graph. The result has all that are not fresh."""
    index = assessor.bench.index
    due, position, has_moved_on = backlog(projection, assessor.bench)
    entries = projection.entries(due) if due else {}
    own = Assessment(entries, assessor.judge)
    by_file = sorted(entries.values(), key=lambda e: [each.path for each in e.snapshots[:1]])
    if stale := [entry.id for entry in by_file if own.casts_doubt(entry)]:  # each is parsed once
        entries |= projection.read(lambda view: view.entries(view.dependants(stale)))
    assessment = assessor.assess(entries.values())

    marks = dict.fromkeys(due, Mark())
    watches: dict[str, Mapping[str, str]] = {id: {} for id in due}
    for id, entry in entries.items():
        if entry.status == "active":
            marks[id] = assessment.mark(entry)
            watches[id] = _watches(assessor.bench, assessment, entry, marks[id])
    earlier = index.marks(marks)
    news = {id: mark for id, mark in marks.items() if mark != earlier.get(id, Mark())}
    if news or has_moved_on:
        index.set_marks(news, watches, position)
    return assessment


def index_and_mark(
    projection: Projection, assessor: Assessor, *, history: bool = False
) -> Assessment:
    index = assessor.bench.current_index()
    if history:
        follow_history(assessor.bench.git, index)
    return update_marks(projection, assessor)


def _watches(
    bench: Workbench, assessment: Assessment, entry: Entry, mark: Mark
) -> Mapping[str, str]:
    """Code that is where it was, and as it was, stays so until its file changes."""
    standing = assessment.standing(entry)
    settled = ("unchanged", "changed") if entry.is_dated else ("unchanged",)
    is_settled = mark == Mark() and all(each.state in settled for each in standing.anchors.values())
    is_settled &= standing.entry.version == entry.version and (standing.is_exact or entry.is_dated)
    hashes = {path: bench.hash(path) for path in standing.files}
    return hashes if is_settled and all(hashes.values()) else hashes | _ALWAYS


def index(projection: Projection, assessor: Assessor) -> IndexReport:
    assessment = index_and_mark(projection, assessor, history=True)
    refreshed = assessor.bench.refreshed
    projection.settle()
    own = [e for e in assessment.entries.values() if e.workspace == projection.workspace]
    verdicts = list(map(assessment.freshness, own))
    return IndexReport(
        files=refreshed.files,
        symbols=assessor.bench.index.symbol_count(),
        indexed=refreshed.indexed,
        unchanged=refreshed.files - refreshed.indexed,
        removed=refreshed.removed,
        skipped=refreshed.skipped,
        stale=verdicts.count("stale"),
        suspect=verdicts.count("suspect"),
    )
