"""The write pipeline: validate, redact, find anchors and entities, reconcile, append, apply."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from yaad.code.workbench import Workbench
from yaad.learn.conflicts import contradicts
from yaad.learn.grounding import ground
from yaad.learn.ledger import Ledger, find, writing
from yaad.learn.notes import Note, make_note
from yaad.learn.reconcile import reconcile
from yaad.model import limits
from yaad.model.checks import check_list
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, ProviderError, StoreError, YaadError
from yaad.model.kinds import HISTORICAL_KINDS, KINDS
from yaad.model.progress import tracked
from yaad.model.records import Remembered
from yaad.model.relations import Link
from yaad.model.words import query_terms
from yaad.projection.embedding import backfill
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.store.search import Filter
from yaad.store.vectors import awaiting, put_vectors

if TYPE_CHECKING:
    from yaad.providers.embedder import Vectors

_CLAIMS = [kind for kind in KINDS if kind not in HISTORICAL_KINDS]
_NEIGHBOURS = 8
_SIMILAR_COSINE = 0.8
_SIMILAR_SHARE_OF_TERMS = 0.6
_MOST_REPORTED = 5


def remember(store: Store, given: Mapping[str, object]) -> Remembered:
    note = make_note(given)
    with store.bench() as bench:
        _prepare(store, [note], bench)
        vector = _embed(store, note.text)
        with store.cache().hold():
            try:
                similar, opposed = store.read(lambda view: _neighbours(store, view, note, vector))
                reachable = True
            except StoreError:  # the journal alone decides whether a write succeeds
                similar, opposed, reachable = [], [], False
            with writing(store, note.scope) as ledger:
                memory_id, outcome = reconcile(ledger, note)
                if outcome != "duplicate":
                    _link_conflicts(ledger, memory_id, opposed)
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
            backfill(store, store.embedder) if store.embedder else store.settle()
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
        note.supersedes = [old.id for old in replaced]
    ground(notes, bench)


def _embed(store: Store, text: str) -> Vectors | None:
    with suppress(ProviderError):  # recall says so, and embeds it once the model is there
        return store.embedder.embed([text])[0] if store.embedder else None
    return None


def _neighbours(
    store: Store, view: View, note: Note, vector: Vectors | None
) -> tuple[list[str], list[str]]:
    """The ids of the memories that say something similar, and of those that say the opposite."""
    if note.kind in HISTORICAL_KINDS:
        return [], []
    scopes = ["user"] if note.scope == "user" else ["project", "session"]
    only = Filter(store.workspace, kinds=_CLAIMS, scopes=scopes)
    terms = query_terms(note.text)[: limits.QUERY_TERMS]
    cosines = {card.id: 0.0 for card, _ in view.search.matching(terms, only, _NEIGHBOURS)}
    if store.embedder and vector is not None:
        nearest = store.matrix.nearest(view.search, store.embedder.name, vector, only, _NEIGHBOURS)
        cosines |= {card.id: cosine for card, cosine in nearest}
    texts = view.search.texts(cosines)

    def is_similar(id: str) -> bool:
        own, other = set(terms), set(query_terms(texts[id]))
        shared = len(own & other) / max(1, len(own | other))
        return cosines[id] >= _SIMILAR_COSINE or shared >= _SIMILAR_SHARE_OF_TERMS

    opposed = [id for id in cosines if contradicts(note.text, texts[id])]
    return list(filter(is_similar, cosines))[:_MOST_REPORTED], opposed[:_MOST_REPORTED]


def _link_conflicts(ledger: Ledger, memory_id: str, opposed: list[str]) -> None:
    entries = ledger.state(*opposed).entries
    for id in opposed:
        if id != memory_id and id in entries and entries[id].status == "active":
            ledger.link(Link(memory_id, "contradicts", id))


def _apply(
    store: Store, view: View, note: Note, vector: Vectors | None, entries: dict[str, Entry]
) -> dict[str, Entry]:
    if store.embedder and vector is not None:
        waiting = awaiting(view.search, store.embedder.name, _NEIGHBOURS)
        made = {doc: (text, vector) for doc, text in waiting.items() if text == note.text}
        put_vectors(view.search, store.embedder.name, made)
    return view.with_surroundings(entries)
