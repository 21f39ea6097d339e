"""Memories by kind, in succession, and around one."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from graphlib import TopologicalSorter

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.arguments import check_kinds, check_optional, check_tags, check_time
from yaad.model.entry import Entry
from yaad.model.errors import one_of
from yaad.model.kinds import KINDS, MODEL_KEY, PROJECT_MODEL, STATUSES
from yaad.model.limits import DEPTH, check_count
from yaad.model.operations import now
from yaad.model.records import Memory, Subgraph
from yaad.model.relations import Link
from yaad.store.journals import Journals
from yaad.store.refold import refold
from yaad.store.search_index import Filter
from yaad.text.tokenizer import content_terms


def derived_summaries(projection: Projection, assessor: Assessor, key_start: str) -> list[Memory]:
    """The mental models, or the outlook."""
    entries = projection.active(["summary"])
    keyed = [e for e in entries.values() if e.derived and (e.key or "").startswith(key_start)]
    current = [entry for entry in keyed if not entry.has_expired(now())]
    return assessor.show(sorted(current, key=lambda e: (e.key != MODEL_KEY + PROJECT_MODEL, e.key)))


def memories(
    projection: Projection,
    assessor: Assessor,
    kinds: Sequence[str],
    status: str | None,
    limit: int | None,
    tags: Sequence[str],
    topic: str | None,
) -> list[Memory]:
    wanted, statuses = check_kinds(kinds) or KINDS, _statuses(status)
    if limit is not None:
        check_count("The limit", limit, sys.maxsize)

    labels, topic = {tag.casefold() for tag in check_tags(tags)}, check_optional("topic", topic)

    def read(view: View) -> dict[str, Entry]:
        if limit is None or topic:
            return view.listing(statuses, wanted)
        only = Filter(view.workspace, statuses, wanted, tags=list(labels))
        return view.entries(card.id for card in view.search.first_page(only, limit))

    listed = [
        each
        for each in projection.read(read).values()
        if labels <= {*map(str.casefold, each.tags)} and (not topic or is_of_topic(each, topic))
    ]
    return assessor.show(sorted(listed, key=lambda each: (each.at, each.id), reverse=True)[:limit])


def is_of_topic(entry: Entry, name: str) -> bool:
    """Nobody labels an event, or what yaad derives, so those belong to each topic that they name."""
    if name.casefold() in (label.casefold() for label in [*entry.tags, entry.topic or ""]):
        return True
    is_unlabelled = entry.kind == "event" or entry.derived
    return is_unlabelled and {*content_terms(entry.text)} >= {*content_terms(name)} != set()


def timeline(
    projection: Projection,
    assessor: Assessor,
    kinds: Sequence[str],
    status: str,
    until: datetime | None,
    window: slice,
) -> tuple[list[Memory], int]:
    """Some of the memories up to a time, newest first, and how many there are."""
    moment = check_time("until", until)
    only = Filter(projection.workspace, _statuses(status), check_kinds(kinds), until=moment)

    def read(view: View) -> tuple[list[Entry], int]:
        ids = [card.id for card in view.search.newest(only, window.stop)[window]]
        return list(map(view.entries(ids).__getitem__, ids)), len(view.search.docs(only))

    entries, total = projection.read(read)
    return assessor.show(entries), total


def _statuses(status: str | None) -> Sequence[str]:
    return STATUSES if status in (None, "all") else [one_of("status", status, [*STATUSES, "all"])]


def history(
    journals: Journals, projection: Projection, assessor: Assessor, entry: Entry
) -> list[Memory]:
    """Every version of the memory, of what it replaced and of what replaced it, oldest first."""
    line = [entry.id, *projection.read(lambda view: view.succession([entry.id]))]
    with journals.of(entry.scope).read() as reader:
        state = refold(reader, line)
    entries = sorted((state.entries[id] for id in line), key=lambda each: each.at)
    replaced = {new.id: [e.id for e in entries if new.id in e.superseded_by] for new in entries}
    show, found = assessor.assess(entries).show, []
    for id in TopologicalSorter(replaced).static_order():
        earlier = map(show, state.earlier.get(id, ()))
        found += [
            replace(each, status="superseded", freshness="fresh", severity=None, grounds=[])
            for each in earlier
        ]
        found.append(show(state.entries[id]))
    return found


def subgraph(projection: Projection, assessor: Assessor, entry: Entry, depth: int) -> Subgraph:
    check_count("The depth", depth, DEPTH, least=0)

    def read(view: View) -> tuple[list[Entry], list[Link]]:
        reached = dict.fromkeys([entry.id, *view.surroundings([entry.id], depth)])
        entries = view.entries(reached)
        links = [
            each for each in view.links(reached) if reached.keys() >= {each.source, each.target}
        ]
        return [entries[id] for id in reached], sorted(links)

    entries, links = projection.read(read)
    return Subgraph(assessor.show(entries), links)
