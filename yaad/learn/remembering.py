"""The write pipeline: validate, redact, find anchors and entities, reconcile, append, apply."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from yaad.code.workbench import Workbench
from yaad.learn.grounding import ground
from yaad.learn.ledger import find, writing
from yaad.learn.neighbours import embed, link_conflicts, neighbours
from yaad.learn.notes import Note, make_note
from yaad.learn.reconcile import reconcile
from yaad.model import limits
from yaad.model.bulk import without_collection
from yaad.model.checks import check_list
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, ProviderError, StoreError, YaadError
from yaad.model.progress import tracked
from yaad.model.records import Remembered
from yaad.projection.embedding import backfill
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.store.vectors import awaiting, put_vectors

if TYPE_CHECKING:
    from yaad.providers.embedder import Vectors

_NEWEST = 8  # of the memories without a vector, those among which to look for a new one


def remember(store: Store, given: Mapping[str, object]) -> Remembered:
    note = make_note(given)
    with store.bench() as bench:
        _prepare(store, [note], bench)
        vector = embed(store, note.text)
        with store.cache().hold():
            try:
                similar, opposed = store.read(lambda view: neighbours(store, view, note, vector))
                reachable = True
            except StoreError:  # the journal alone decides whether a write succeeds
                similar, opposed, reachable = [], [], False
            with writing(store, note.scope) as ledger:
                memory_id, outcome = reconcile(ledger, note)
                if outcome != "duplicate":
                    link_conflicts(ledger, memory_id, opposed)
                entries = ledger.state(memory_id, *similar, *opposed).entries
            if reachable:
                with suppress(StoreError):
                    entries = store.read(lambda view: _apply(store, view, note, vector, entries))
        assessment = store.assess(entries, bench)
        memory = assessment.memory(memory_id)
        alike = [id for id in similar if id != memory_id and id not in memory.conflicts_with]
        return Remembered(
            memory,
            outcome,
            similar=[
                assessment.memory(id)
                for id in alike
                if id in entries and entries[id].status == "active"
            ],
            conflicts=[assessment.memory(id) for id in memory.conflicts_with],
            redacted=len(note.redactions),
            redactions=note.redactions,
        )


@without_collection()
def remember_many(store: Store, given: Iterable[Mapping[str, object]]) -> list[Remembered]:
    if isinstance(given, Mapping):
        raise InvalidInput("remember_many takes a list of dicts. Use remember for one note.")
    notes = []
    for number, each in enumerate(check_list("notes", given, limits.BATCH_NOTES), 1):
        try:
            notes.append(make_note(each))
        except YaadError as error:
            raise type(error)(f"Note {number}: {error} Nothing was stored.") from None
    if not notes:
        return []
    if len({note.scope == "user" for note in notes}) > 1:
        raise InvalidInput("A batch cannot mix user scope with the others. Make two batches.")
    with store.bench() as bench:
        _prepare(store, notes, bench)
        with writing(store, notes[0].scope) as ledger:
            steps = tracked(notes, len(notes), "Remembering", store.progress)
            outcomes = [reconcile(ledger, note) for note in steps]
            entries = ledger.state(*(memory_id for memory_id, _ in outcomes)).entries
        with suppress(StoreError, ProviderError):
            if store.embedder:
                backfill(store, store.embedder)
        store.settle()
        assessment = store.assess(entries, bench)
        return [
            Remembered(
                assessment.memory(id), outcome, [], [], len(note.redactions), note.redactions
            )
            for note, (id, outcome) in zip(notes, outcomes, strict=True)
        ]


def _prepare(store: Store, notes: Sequence[Note], bench: Workbench) -> None:
    for note in notes:
        replaced = [find(store, each) for each in note.supersedes]
        if any((old.scope == "user") != (note.scope == "user") for old in replaced):
            raise InvalidInput(
                "User and project memories cannot supersede each other. Match the scope."
            )
        if note.scope == "session" and any(old.scope != "session" for old in replaced):
            raise InvalidInput(
                "A session memory expires, so it cannot supersede a lasting one. Match the scope."
            )
        note.supersedes = [old.id for old in replaced]
    ground(notes, bench)


def _apply(
    store: Store, view: View, note: Note, vector: Vectors | None, entries: dict[str, Entry]
) -> dict[str, Entry]:
    if store.embedder and vector is not None:
        waiting = awaiting(view.search, store.embedder.name, _NEWEST)
        made = {doc: (text, vector) for doc, text in waiting.items() if text == note.text}
        with suppress(ProviderError):  # a model that has changed under its name
            put_vectors(view.search, store.embedder.name, made)
    return view.with_surroundings(entries)
