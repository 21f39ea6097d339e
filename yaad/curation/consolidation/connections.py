"""Finds the conflicts that a batch write skipped, and guesses which spec a memory is part of."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from yaad.curation.consolidation.news import News, Plan
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import CycleError
from yaad.model.relations import Link
from yaad.store.search_index import Filter
from yaad.text.tokenizer import content_terms
from yaad.write.ledger import Ledger
from yaad.write.neighbours import neighbours
from yaad.write.notes import make_note

_PARTS_OF_A_SPEC = ["decision", "convention", "task"]
_CLAIMS_A_TURN = 20  # others wait for the lock meanwhile
_PER_MEMORY = 3
_WEIGHT = 0.5
_COMPARED = 20
_WORDS_BESIDE_AN_ENTITY = 2  # a library's name alone is too little to go on


def plan(projection: Projection, news: News) -> list[Plan]:
    def find(claims: list[Entry], view: View) -> list[Link]:
        return [link for e in claims for link in (*_conflicts(view, e), *_inferred(view, e))]

    turns = (
        news.claims[n : n + _CLAIMS_A_TURN] for n in range(0, len(news.claims), _CLAIMS_A_TURN)
    )
    return [
        partial(_add, link) for claims in turns for link in projection.read(partial(find, claims))
    ]


def _conflicts(view: View, entry: Entry) -> Iterator[Link]:
    note = replace(make_note({"text": "…"}), text=entry.text, kind=entry.kind)
    note.snapshots = entry.snapshots
    _, opposed = neighbours(view, note)
    for other in view.entries(set(opposed) - {entry.id}).values():
        newer, older = sorted([entry, other], key=lambda each: (each.at, each.id), reverse=True)
        yield Link(newer.id, "contradicts", older.id)


def _inferred(view: View, entry: Entry) -> list[Link]:
    is_spec = entry.kind == "spec"
    if not (is_spec or entry.kind in _PARTS_OF_A_SPEC) or not (entry.snapshots or entry.entities):
        return []
    kinds = _PARTS_OF_A_SPEC if is_spec else ["spec"]
    only = Filter(view.workspace, kinds=kinds, scopes=["project"])
    words = content_terms(entry.text)[:50]
    ids = {card.id for card, _ in view.search.matching(words, only, _COMPARED)}
    ids |= view.search.cards({t.memory for t in view.ties(_paths(entry))}, only).keys()
    scored = []
    for other in view.entries(ids).values():
        shared = len({*words} & {*content_terms(other.text)})
        if score := _shared_ground(entry, other, shared):
            part, spec = (other, entry) if is_spec else (entry, other)
            scored.append((score, Link(part.id, "part_of", spec.id, _WEIGHT, "", True)))
    return [link for _, link in sorted(scored, reverse=True)[:_PER_MEMORY]]


def _paths(entry: Entry) -> set[str]:
    return {each.path for each in entry.snapshots if each.tie != "area"}


def _shared_ground(one: Entry, other: Entry, words: int) -> int:
    """How good the reason to link them is; 0 for none."""
    symbols = [{(s.path, s.symbol) for s in each.snapshots if s.symbol} for each in (one, other)]
    if symbols[0] & symbols[1]:
        return 10 + words
    if _paths(one) & _paths(other) and (words or not (symbols[0] or symbols[1])):
        return 5 + words
    is_alike = one.entities.keys() & other.entities.keys() and words >= _WORDS_BESIDE_AN_ENTITY
    return words if is_alike else 0


def _add(link: Link, ledger: Ledger) -> None:
    """Unless the two are, or ever were, linked: a link that was removed stays removed."""
    history = [op for op in ledger.writer.about([link.source, link.target]) if op.is_link]
    if any({*op.ends} == {link.source, link.target} for op in history):
        return
    guessed = [end for op in history if op.body.get("inferred") for end in op.ends]
    if link.inferred and max(map(guessed.count, (link.source, link.target))) >= _PER_MEMORY:
        return
    entries = ledger.state(link.source, link.target).entries
    if all(id in entries and entries[id].status == "active" for id in (link.source, link.target)):
        with suppress(CycleError):
            ledger.link(link)
