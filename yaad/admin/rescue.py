"""After a journal is repaired, the graph may be the last place that holds some memories."""

from contextlib import suppress

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.fold import FIXED_FIELDS, REVISABLE_FIELDS, State
from yaad.model.relations import Link
from yaad.store.cache import Turn
from yaad.store.journal import Journal
from yaad.store.journals import Journals


def read_cache(journals: Journals, projection: Projection, journal: Journal) -> State:
    """What the cache knows of this journal, without bringing it up to date."""

    def read(turn: Turn) -> State:
        has_graph = turn.graph.is_sound(thorough=True)
        rows = turn.graph.run("memories_everywhere") if has_graph else []
        # The search index is the later of the two, and only the graph has every link.
        entries = (Entry.from_record(*row) for row in [*rows, *turn.search.all_records()])
        own = {entry.id: entry for entry in entries if journals.of(entry.scope) is journal}
        links = View(turn).links(own) if has_graph else set()
        links |= {Link(new, "supersedes", id) for id in own for new in own[id].superseded_by}
        return State(own, links=sorted(links))

    with suppress(StoreError):
        return projection.cache().run(read)
    return State()


def restore_missing(journal: Journal, cached: State) -> int:
    """Add only what the journal has no word of, since the cache may be behind it."""
    with journal.write() as writer:
        operations = writer.since()
        said = {(op.type, op.memory) for op in operations}
        linked = {(*op.ends, op.body["relation"]) for op in operations if op.is_link}
        missing = [
            e
            for id, e in cached.entries.items()
            if said.isdisjoint({("remember", id), ("purge", id)})
        ]
        for entry in missing:
            body = {name: getattr(entry, name) for name in FIXED_FIELDS + REVISABLE_FIELDS}
            anchors = [snapshot.to_fields() for snapshot in entry.snapshots]
            given = {name: value for name, value in body.items() if value}
            writer.add(
                "remember",
                {"memory": entry.id, "at": entry.at, "anchors": anchors, **given},
                entry.author,
            )
        for id, entry in cached.entries.items():
            if entry.forgotten and said.isdisjoint({("forget", id), ("restore", id)}):
                writer.add("forget", {"memory": id}, None)
            if entry.state != "open" and ("advance", id) not in said:
                writer.add("advance", {"memory": id, "state": entry.state}, None)
        for link in cached.links:
            if (link.source, link.target, link.relation) not in linked:
                fields = {name: value for name, value in vars(link).items() if name != "source"}
                writer.add("link", {"memory": link.source, **fields}, None)
    return len(missing)
