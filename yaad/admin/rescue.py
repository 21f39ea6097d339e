"""After a journal is repaired, the graph may be the last place that holds some memories."""

from contextlib import suppress

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.fold import FIXED_FIELDS, REVISABLE_FIELDS, State, fold
from yaad.model.kinds import VERDICTS
from yaad.model.operations import Operation, random_id
from yaad.model.relations import Link
from yaad.store.cache import Turn
from yaad.store.journal import Journal
from yaad.store.journals import Journals
from yaad.store.transactions import Writer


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
            given = {name: value for name, value in body.items() if value}
            writer.add(
                "remember",
                {"memory": entry.id, "at": entry.at, **_ties(entry), **given},
                entry.author,
            )
        today = fold(writer.since()).entries
        for id in cached.entries.keys() & today.keys():
            _restore_changes(writer, cached.entries[id], today[id])
        for link in cached.links:
            if (link.source, link.target, link.relation) not in linked:
                fields = {name: value for name, value in vars(link).items() if name != "source"}
                writer.add("link", {"memory": link.source, **fields}, None)
    return len(missing)


def _ties(entry: Entry) -> dict[str, object]:
    ties = {"anchors": entry.snapshots, "basis": entry.basis}
    return {
        name: [each.to_fields() for each in tied] for name, tied in ties.items() if tied is not None
    }


def _restore_changes(writer: Writer, cached: Entry, today: Entry) -> None:
    operations = [op for op in writer.about([cached.id]) if not op.is_link]
    types, clocks = {op.type for op in operations}, {op.clock for op in operations}

    def add(type: str, **body: object) -> None:
        writer.add(type, {"memory": cached.id, **body}, None)

    fields = {name: getattr(cached, name) for name in REVISABLE_FIELDS}
    if cached.updated_at >= today.updated_at:  # or else the cache is behind
        if any(value != getattr(today, name) for name, value in fields.items()):
            add("revise", **_ties(cached), **fields | {"private": cached.private or today.private})
        elif {*cached.snapshots} - {*today.snapshots}:
            add("repeat", **_ties(cached))
    if cached.forgotten and types.isdisjoint(("forget", "restore")):
        add("forget", **({"reason": cached.retired_because} if cached.retired_because else {}))
    if cached.pinned and not today.pinned and "unpin" not in types:
        add("pin")
    if cached.state != "open" and "advance" not in types:
        add("advance", state=cached.state)
    # At their own times, for the order of evidence decides the confidence.
    for piece in (each for each in cached.evidence if each["at"] not in clocks):
        body: dict[str, object] = {
            "memory": cached.id,
            **({"note": piece["note"]} if piece["note"] else {}),
        }
        if piece["what"] == "confirmed":
            type, body = "confirm", body | {"doubts": cached.dismissed_doubts}
        elif piece["what"] in (*VERDICTS, "echoed"):
            type, body = "feedback", body | {"verdict": piece["what"]}
        else:  # a link or a revision gives it again
            continue
        writer.merge([Operation(random_id(), piece["at"], piece["author"], "rescue", type, body)])
