"""The write pipeline: validate, redact, find anchors and entities, reconcile, append, apply."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.arguments import check_list
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, StoreError, YaadError
from yaad.model.progress import tracked
from yaad.model.records import Remembered
from yaad.store.journals import Journals
from yaad.write.anchors import ground
from yaad.write.ledger import Ledger, writing
from yaad.write.neighbours import NEIGHBOURS, link_conflicts, neighbours, rivals_of
from yaad.write.notes import Note, make_note
from yaad.write.reconciliation import Purged, id_of_source, reconcile


@dataclass
class Pipeline:
    journals: Journals
    projection: Projection
    embeddings: Embeddings
    assessor: Assessor

    def remember(self, given: Mapping[str, object]) -> Remembered:
        note = make_note(given)
        self._prepare([note])
        vector = self.embeddings.of(note.text)

        def look(view: View) -> tuple[list[str], list[str]]:
            rivals = rivals_of(note, view.workspace)
            return neighbours(view, note, self.embeddings.nearest(view, vector, rivals, NEIGHBOURS))

        def apply(view: View) -> dict[str, Entry]:
            self.embeddings.keep(view, note.text, vector)
            return view.with_surroundings(entries)

        with self.projection.cache().hold():
            try:
                (similar, opposed), reachable = self.projection.read(look), True
            except StoreError:  # the journal alone decides whether a write succeeds
                similar, opposed, reachable = [], [], False
            with writing(self.journals, note.scope) as ledger:
                memory_id, outcome = reconcile(ledger, note)
                if outcome != "duplicate":
                    link_conflicts(ledger, memory_id, opposed)
                entries = ledger.state(memory_id, *similar, *opposed).entries
            if reachable:
                with suppress(StoreError):
                    entries = self.projection.read(apply)
        show = Assessment(entries, self.assessor.judge).memory
        memory = show(memory_id)
        alike = [id for id in similar if id != memory_id and id not in memory.conflicts_with]
        return Remembered(
            memory,
            outcome,
            similar=[show(id) for id in alike if id in entries and entries[id].status == "active"],
            conflicts=list(map(show, memory.conflicts_with)),
            redacted=len(note.redactions),
            redactions=note.redactions,
        )

    def remember_many(self, given: Iterable[Mapping[str, object]]) -> list[Remembered]:
        if not (notes := _batch(given)):
            return []
        self._prepare(notes)
        with writing(self.journals, notes[0].scope) as ledger:
            steps = tracked(notes, len(notes), "Remembering", self.assessor.bench.progress)
            outcomes = [_reconcile_in_batch(ledger, note) for note in steps]
            entries = ledger.state(*(memory_id for memory_id, _ in outcomes)).entries
        entries |= {
            id: Entry(id, forgotten=True) for id, outcome in outcomes if outcome == "purged"
        }
        self.embeddings.settle()
        show = Assessment(entries, self.assessor.judge).memory
        return [
            Remembered(show(id), outcome, [], [], len(note.redactions), note.redactions)
            for note, (id, outcome) in zip(notes, outcomes, strict=True)
        ]

    def _prepare(self, notes: Sequence[Note]) -> None:
        for note in notes:
            replaced = [self.journals.find(each) for each in note.supersedes]
            if any((old.scope == "user") != (note.scope == "user") for old in replaced):
                raise InvalidInput(
                    "User and project memories cannot supersede each other. Match the scope."
                )
            if note.scope == "session" and any(old.scope != "session" for old in replaced):
                raise InvalidInput(
                    "A session memory expires, so it cannot supersede a lasting one. Match the scope."
                )
            note.supersedes = [old.id for old in replaced]
            causes = [self.journals.find(each) for each in note.caused_by]
            if any((each.scope == "user") != (note.scope == "user") for each in causes):
                raise InvalidInput("User and project memories cannot be linked. Match the scope.")
            note.caused_by = [each.id for each in causes]
        ground(notes, self.assessor.bench)


def _reconcile_in_batch(ledger: Ledger, note: Note) -> tuple[str, str]:
    try:
        return reconcile(ledger, note)
    except Purged:  # a feed that is read again still has the record
        return id_of_source(ledger.workspace, note.source or "", note.scope), "purged"


def _batch(given: Iterable[Mapping[str, object]]) -> list[Note]:
    if isinstance(given, Mapping):
        raise InvalidInput("remember_many takes a list of dicts. Use remember for one note.")
    notes = []
    for number, each in enumerate(check_list("notes", given, limits.BATCH_NOTES), 1):
        try:
            notes.append(make_note(each))
        except YaadError as error:
            raise type(error)(f"Note {number}: {error} Nothing was stored.") from None
    if len({note.scope == "user" for note in notes}) > 1:
        raise InvalidInput("A batch cannot mix user scope with the others. Make two batches.")
    return notes
