"""Brings the journal into line with what was read, through the write pipeline."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache

from yaad.code.targets import find_target
from yaad.code.workbench import Workbench
from yaad.exchange.importers.source_files import SUPERSEDED, Record
from yaad.exchange.tally import Tally
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.kinds import ORIGIN
from yaad.model.operations import compact_json, digest, wording_handle
from yaad.model.progress import tracked
from yaad.model.relations import Link, make_link
from yaad.model.wording import wording
from yaad.store.journals import Journals
from yaad.store.refold import refold
from yaad.write.anchors import ground
from yaad.write.ledger import Ledger, rehearsing, writing
from yaad.write.notes import Note, make_note
from yaad.write.reconciliation import id_of_source, reconcile

_REMOVED = "removed from its source"
_STATUSES = ("rejected", "deprecated", "proposed", SUPERSEDED)
_AN_EDIT = 0.6  # how alike a rule that went and one that came must be


@dataclass
class Harvest:
    """Records by their origin. Whatever else came from an origin that `is_whole` was removed."""

    records: dict[str, list[Record]] = field(default_factory=dict)
    is_whole: Callable[[str], bool] = lambda origin: False
    withdrawn: set[str] = field(default_factory=set)  # sources


def imported(journals: Journals) -> dict[str, Entry]:
    """What earlier imports left in this workspace, by id."""
    with journals.project.read() as reader:
        ids = {op.memory for op in reader.containing(f'"{ORIGIN}":')}
        entries = refold(reader, ids).entries.values()
    own = (entry for entry in entries if entry.workspace == journals.workspace)
    return {entry.id: entry for entry in own if isinstance(entry.metadata.get(ORIGIN), str)}


def keep(
    journals: Journals, bench: Workbench, harvest: Harvest, tally: Tally, *, dry_run: bool
) -> bool:
    """Returns whether anything was written."""
    earlier = imported(journals)
    records: dict[str, Record] = {}
    notes: dict[str, Note] = {}
    for origin, found in harvest.records.items():
        for record in found:
            if (id := id_of_source(journals.workspace, record.source)) in records:
                continue
            records[id] = record
            try:
                if note := _note(bench, origin, record, earlier.get(id)):
                    notes[id] = note
                else:
                    tally.outcomes["known"] += 1
            except InvalidInput as error:
                tally.errors.append(f"{record.source}: {error}")

    @cache
    def is_in_git(path: str) -> bool:
        """Whether any branch has, or once had, this file."""
        return "\0" not in path and bool(bench.git.line("rev-list", "--all", "-1", "--", path))

    def is_gone(entry: Entry) -> bool:
        origin = entry.metadata[ORIGIN]
        # A file that a teammate imported and never committed was never here to be removed.
        return entry.source in harvest.withdrawn or (
            harvest.is_whole(origin)
            and (not entry.origin or origin in harvest.records or is_in_git(origin))
        )

    gone = [
        e for id, e in earlier.items() if id not in records and e.status == "active" and is_gone(e)
    ]
    if not (notes or gone):
        return False
    ground(list(notes.values()), bench)
    # Each clone reads these again from the branch that it has checked out.
    changing = [*gone, *(earlier[id] for id in notes if id in earlier)]
    followed = {entry.id for entry in changing if is_in_git(entry.metadata[ORIGIN])}
    with (rehearsing if dry_run else writing)(journals, "project") as ledger:
        ledger.kept_local = followed
        before = ledger.writer.position()
        _Import(ledger, records, tally).run(
            tracked(notes.items(), len(notes), "Remembering", bench.progress), gone
        )
        return not dry_run and ledger.writer.position() != before


def _note(bench: Workbench, origin: str, record: Record, known: Entry | None) -> Note | None:
    """None if it is as last read: saying it again would vouch for today's code, and undo edits."""
    said = [record.text, record.fields, record.metadata.get("globs"), record.links, record.retired]
    version = digest(compact_json(said))
    if known and known.metadata.get("digest") == version and known.retired_because != _REMOVED:
        return None
    about = []
    for target in record.about:
        with suppress(YaadError):
            about.append(str(find_target(bench, target)))
    links = {"links": record.links} if record.links else {}
    return make_note(
        {
            **record.fields,
            "text": record.text,
            "source": record.source,
            "about": about,
            "at": record.at() if callable(record.at) else record.at,
            "metadata": {**record.metadata, **links, ORIGIN: origin, "digest": version},
        }
    )


class _Import:
    """One transaction. `records` are by id, and include those that have not changed."""

    def __init__(self, ledger: Ledger, records: Mapping[str, Record], tally: Tally) -> None:
        self._ledger = ledger
        self._records = records
        self._tally = tally
        self._changed: dict[str, Note] = {}
        self._added: list[str] = []
        self._returned: set[str] = set()

    def run(self, notes: Iterable[tuple[str, Note]], gone: list[Entry]) -> None:
        ledger = self._ledger
        gone = [entry for entry in gone if not self._was_restored(entry)]
        for entry in gone:  # first, so that what moved to another file is not its own duplicate
            ledger.add("forget", entry.id, reason=_REMOVED)
            ledger.withdraw_summaries(entry.id)
        purged = ledger.state(*self._records).purged & self._records.keys()
        unwanted = {wording(self._records[id].text) for id in purged}
        for id, note in notes:
            if id in purged or wording(self._records[id].text) in unwanted:
                self._tally.skipped["forgotten before"] += 1
            else:
                self._store(id, note)
        self._follow_edits(gone)
        touched = self._reinstate_predecessors(gone)
        # A link that a record states holds on every branch that has the record. One that only
        # returns with its record was broken in this clone alone.
        followed, ledger.kept_local = ledger.kept_local, ledger.kept_local & self._returned
        touched |= self._connect()
        ledger.kept_local = followed
        for id in touched:
            self._settle_status(id)

    def _store(self, id: str, note: Note) -> None:
        ledger, tally = self._ledger, self._tally
        known = ledger.state(id).entries.get(id)
        twins = [] if known else self._twins(note)
        if any(each.is_turned_down for each in ([known] if known else twins)):
            tally.skipped["forgotten before"] += 1
            return
        if any(each.status == "active" and not self._records[id].retired for each in twins):
            self._share(twins, note)
            return
        if known:
            self._revise(known, note)
        else:
            reconcile(ledger, note, is_distinct=True)
            self._added.append(id)
        self._changed[id] = note
        tally.outcomes["revised" if known else "added"] += 1
        tally.redacted += len(note.redactions)

    def _share(self, twins: list[Entry], note: Note) -> None:
        """Two files give one rule: it applies to the folders and globs of both."""
        twin = next(each for each in twins if each.status == "active")
        areas = [s for s in note.snapshots if s.tie == "area" and s.anchor not in twin.anchors()]
        if areas:
            self._ledger.add("repeat", twin.id, anchors=[each.to_fields() for each in areas])
        self._tally.outcomes["known"] += 1

    def _revise(self, known: Entry, note: Note) -> None:
        ledger = self._ledger
        if known.retired_because == _REMOVED:
            ledger.add("restore", known.id, reason="back in its source")
            self._returned.add(known.id)
            for successor in ledger.state(known.id).entries[known.id].superseded_by:
                if "#" in (known.source or "") and successor not in self._records:
                    ledger.add("unlink", successor, relation="supersedes", target=known.id)
        if wording(known.text) != wording(note.text):
            reconcile(ledger, note)
        elif known.metadata != note.metadata:
            changes = {name: getattr(note, name) for name in ("text", "metadata", "tags", "topic")}
            if known.metadata.get("globs") != note.metadata.get("globs"):
                changes |= note.ties()
            changes |= {"private": True} if note.private else {}
            ledger.add("revise", known.id, kind=note.kind or known.kind, **changes)
        stated = known.metadata.get("links")  # anything, if a teammate wrote it
        for ends in stated if isinstance(stated, list) else ():
            is_link = isinstance(ends, list) and list(map(type, ends)) == [str] * 3
            if is_link and ends not in note.metadata.get("links", ()):
                ledger.unlink(self._link(*ends))

    def _follow_edits(self, gone: list[Entry]) -> None:
        """A record named by its words is a new one once edited, and supersedes what it was."""
        for old in gone:
            new = {
                self._changed[id].text: id
                for id in self._added
                if self._changed[id].metadata[ORIGIN] == old.metadata[ORIGIN]
            }
            alike = get_close_matches(old.text, new, n=1, cutoff=_AN_EDIT)
            if not alike:
                self._tally.outcomes["retired"] += 1
                continue
            self._added.remove(id := new[alike[0]])
            with suppress(InvalidInput):
                self._ledger.link(Link(id, "supersedes", old.id))
            if old.pinned:
                self._ledger.add("pin", id)
            self._tally.outcomes.update(added=-1, revised=1)

    def _reinstate_predecessors(self, gone: list[Entry]) -> set[str]:
        """A decision record that this branch lacks supersedes nothing here."""
        ids = {entry.id for entry in gone if "status" in entry.metadata}
        links = self._ledger.state(*ids).links if ids else ()
        broken = [each for each in links if each.relation == "supersedes" and each.source in ids]
        for link in broken:
            self._ledger.unlink(link)
        return {link.target for link in broken} & self._records.keys()

    def _connect(self) -> set[str]:
        """Make the links with a new or changed end. Returns the ids whose status may be due."""
        touched = set(self._changed)
        for ends in dict.fromkeys(e for record in self._records.values() for e in record.links):
            link = self._link(*ends)
            if link.source == link.target or self._changed.keys().isdisjoint(
                (link.source, link.target)
            ):
                continue
            state = self._ledger.state(link.source, link.target)
            if link in state.links or not {link.source, link.target} <= state.entries.keys():
                continue
            source, target = state.entries[link.source], state.entries[link.target]
            if link.relation == "supersedes" and (
                source.retired_because == _REMOVED
                or source.metadata.get("status") in ("rejected", "proposed")
                or target.metadata.get("status") == "partly superseded"
            ):
                continue
            try:
                self._ledger.link(link, max(source.at, target.at))
                touched.add(link.target)
            except InvalidInput as error:
                self._tally.notes.append(f"{ends[0]} was not linked to {ends[2]}. {error}")
        return touched

    def _settle_status(self, id: str) -> None:
        entry = self._ledger.entry(id)
        status = entry.metadata.get("status") if ORIGIN in entry.metadata else ""
        due = (
            status
            if status in _STATUSES and not (status == SUPERSEDED and entry.superseded_by)
            else ""
        )
        if due and not entry.is_turned_down and entry.retired_because != due:
            self._ledger.add("forget", id, reason=due)
            self._ledger.withdraw_summaries(id)
        elif not due and entry.retired_because in _STATUSES:
            self._ledger.add("restore", id, reason="its status changed")

    def _twins(self, note: Note) -> list[Entry]:
        """The lasting memories, of any status, that have or once had these words."""
        ids = {op.memory for op in self._ledger.writer.under([wording_handle(note.text)])}
        entries = self._ledger.state(*ids).entries.values() if ids else ()
        own = (e for e in entries if e.id in ids and e.workspace == self._ledger.workspace)
        return [each for each in own if each.scope == "project" and each.kind != "event"]

    def _was_restored(self, entry: Entry) -> bool:
        """Whether a person brought it back after it left its source."""
        switches = [
            op for op in self._ledger.writer.about([entry.id]) if op.type in ("forget", "restore")
        ]
        reasons = [op.body.get("reason") for op in sorted(switches, key=lambda op: op.clock)]
        return reasons[-2:] == [_REMOVED, None]

    def _link(self, source: str, relation: str, target: str) -> Link:
        workspace = self._ledger.workspace
        return make_link(id_of_source(workspace, source), relation, id_of_source(workspace, target))
