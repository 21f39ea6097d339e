"""Finds the memories that say something like a note, or its opposite."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product, starmap

from yaad.code.checkout import in_area, is_glob
from yaad.code.targets import Target
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry, Snapshot
from yaad.model.kinds import CLAIM_KINDS, HISTORICAL_KINDS
from yaad.model.relations import Link
from yaad.store.search_index import Filter, Scored
from yaad.text.contradictions import contradicts
from yaad.text.subjects import gist, share_a_subject
from yaad.text.tokenizer import overlap, query_terms
from yaad.write.ledger import Ledger
from yaad.write.notes import Note, guess_kind

NEIGHBOURS = 8
_SIMILAR_COSINE = 0.8
_SIMILAR_SHARE_OF_TERMS = 0.6
_SAME_SUBJECT = 0.35  # a cosine
_EARLIER = 3
_MOST_REPORTED = 5


def rivals_of(note: Note, workspace: str) -> Filter:
    """The memories that a note could repeat or contradict."""
    scopes = ["user"] if note.scope == "user" else ["project", "session"]
    return Filter(workspace, kinds=CLAIM_KINDS, scopes=scopes)


def neighbours(
    view: View, note: Note, nearest: Scored | None = None
) -> tuple[list[str], list[str]]:
    """The ids of the memories that say something similar, and of those that say the opposite."""
    if note.kind in HISTORICAL_KINDS:
        return [], []
    only, nearest = rivals_of(note, view.workspace), nearest or []
    terms = query_terms(note.text)[: limits.QUERY_TERMS]
    # A key's retired holders match best, and may be very many.
    worded = view.search.matching(terms, only, NEIGHBOURS, most_pass=not note.key)
    cosines = {card.id: 0.0 for card, _ in worded}
    cosines |= {card.id: cosine for card, cosine in nearest}
    texts = view.search.texts(cosines)

    earlier = _on_its_subject(view, note, only, nearest)

    def is_similar(id: str) -> bool:
        shared = overlap(note.text, texts[id])
        return cosines[id] >= _SIMILAR_COSINE or shared >= _SIMILAR_SHARE_OF_TERMS

    opposed = opposed_among(view, note.text, note.snapshots, {id: texts[id] for id in cosines})
    similar = dict.fromkeys([*filter(is_similar, cosines), *earlier])
    return list(similar)[:_MOST_REPORTED], opposed


def opposed_among(
    view: View, text: str, snapshots: Sequence[Snapshot], others: Mapping[str, str]
) -> list[str]:
    opposed = [id for id, other in others.items() if contradicts(text, other)]
    if opposed and snapshots:
        rivals = view.entries(opposed)
        opposed = [id for id in opposed if not _is_elsewhere(view, rivals[id], snapshots)]
    return opposed[:_MOST_REPORTED]


def _on_its_subject(view: View, note: Note, only: Filter, nearest: Scored) -> list[str]:
    """The decisions that a new one may replace, though they are in other words."""
    if (note.kind or guess_kind(note.text)) != "decision":
        return []
    own, decisions = gist(note.text), replace(only, kinds=["decision"])
    worded = view.search.matching([*own.subject, *own.abandoned], decisions, NEIGHBOURS)
    texts = view.search.texts(card.id for card, _ in worded)
    meant = [c.id for c, cosine in nearest if c.kind == "decision" and cosine >= _SAME_SUBJECT]
    named = [card.id for card, _ in worded if share_a_subject(note.text, texts[card.id])]
    return [*dict.fromkeys([*meant[:1], *named, *meant])][:_EARLIER]


def are_apart(ours: Sequence[Snapshot], theirs: Sequence[Snapshot]) -> bool:
    """Whether two memories were said of different code, so that both can hold.

    Names in the texts alone do not part them: those may be the very values in dispute.
    """
    is_placed = any(each.tie in ("exact", "area") for each in (*ours, *theirs))
    return bool(ours and theirs and is_placed) and not any(starmap(_meet, product(ours, theirs)))


def _meet(one: Snapshot, other: Snapshot) -> bool:
    if one.path == other.path:
        return Target(one.path, one.symbol).overlaps(other.symbol)
    # Whether two globs have a file in common is more than their spelling tells.
    are_areas = one.tie == other.tie == "area" and is_glob(one.path + other.path)
    return are_areas or in_area(one.path, other.path) or in_area(other.path, one.path)


def _is_elsewhere(view: View, rival: Entry, ours: Sequence[Snapshot]) -> bool:
    """The graph knows where its code has moved to since."""
    if not are_apart(ours, rival.snapshots):
        return False
    ties = [tie for tie in view.ties({each.path for each in ours}) if tie.memory == rival.id]
    return are_apart(ours, [*rival.snapshots, *(Snapshot("", "", t.path, t.symbol) for t in ties)])


def link_conflicts(ledger: Ledger, memory_id: str, opposed: list[str]) -> None:
    entries = ledger.state(*opposed).entries
    for id in opposed:
        if id != memory_id and id in entries and entries[id].status == "active":
            ledger.link(Link(memory_id, "contradicts", id))
