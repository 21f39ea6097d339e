"""The graph's rows for a memory and for a file."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache

from yaad.model.entry import Entry
from yaad.model.operations import to_datetime
from yaad.model.relations import Link
from yaad.store.code_index import IndexedFile, Mark
from yaad.store.tables import Patch, memory_pk, pk

Place = tuple[str, str | None]


def places(entry: Entry, mark: Mark) -> set[Place]:
    """Where a memory's anchors were last seen."""
    found: set[Place] = set()
    for anchor, snapshots in entry.anchors().items():
        path, symbol = mark.places.get(anchor) or (snapshots[-1].path, snapshots[-1].symbol)
        found.add((str(path), symbol))
    return found


def add_memory(
    patch: Patch, entry: Entry, mark: Mark, previous: str | None, nodes: Collection[Place]
) -> None:
    """`nodes` holds the files and symbols that exist; `previous` precedes it in the timeline."""
    key = memory_pk(entry.id)
    patch.memories.add(key)
    areas = []
    for path, symbol in places(entry, mark):
        if symbol and (path, symbol) in nodes:
            patch.add("Touches", key, pk(path, symbol), "", to="Symbol")
        elif (path, None) in nodes:
            patch.add("Touches", key, pk(path), symbol or "", to="File")
        else:
            areas.append(path)
    patch.add(
        "Memory",
        key,
        entry.id,
        entry.kind,
        entry.text,
        entry.status,
        mark.freshness if entry.status == "active" else "fresh",
        mark.severity if entry.status == "active" else "",
        entry.scope,
        entry.workspace,
        entry.pinned,
        bool(entry.snapshots),
        to_datetime(entry.at).isoformat(),
        json.dumps(sorted(areas)) if areas else "",
        entry.to_record(),
    )
    for name, role in entry.mentions:
        patch.add("Entity", pk(name), name)
        patch.add("Mentions", key, pk(name), role)
    if entry.session:
        session = pk(entry.workspace, entry.session)
        patch.add("Session", session, entry.session)
        patch.add("LearnedIn", key, session)
    for foundation in entry.rests_on if entry.status == "active" else ():
        patch.add("RestsOn", key, memory_pk(foundation))
    if previous:
        patch.add("Follows", key, memory_pk(previous))


def add_links(patch: Patch, links: Iterable[Link]) -> None:
    for link in links:
        ends = memory_pk(link.source), memory_pk(link.target)
        patch.add("Link", *ends, link.relation, link.label, link.weight, link.inferred)


def add_files(patch: Patch, files: Mapping[str, IndexedFile | None]) -> None:
    key_of = cache(pk)
    for path, file in files.items():
        key = pk(path)
        patch.files.add(key)
        if file is None:
            continue
        patch.add("File", key, path, file.state.language, file.habits.churn)
        for each in file.outline.definitions:
            symbol = key_of(path, each.name)
            patch.add("Symbol", symbol, key, each.name, each.kind, each.line, each.end_line)
            patch.add("Defines", key, symbol)
        for imported in file.wiring.imports:
            patch.add("Imports", key, pk(imported))
        for partner in file.habits.partners:
            patch.add("ChangesWith", key, pk(partner.path), partner.weight, partner.commits)
        for edges, uses in file.wiring.edges.items():
            for use in uses:
                start, source = (
                    (key_of(path, use.source), "Symbol") if use.source else (key, "File")
                )
                patch.add(edges, start, key_of(use.path, use.name), use.guessed, source=source)
