"""The conflicts that a batch write skipped."""

from functools import lru_cache, partial

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.relations import Link
from yaad.store.search_index import Filter
from yaad.text.contradictions import contradicts
from yaad.text.tokenizer import query_terms
from yaad.write.neighbours import NEIGHBOURS, opposed_among

_CLAIMS_A_TURN = 100  # others wait for the lock meanwhile
_ONE_SUBJECT = 0.5  # of the shorter's terms
# Two that are alike are each the other's neighbour, and a text is the neighbour of several.
_contradicts, _terms = lru_cache(2**15)(contradicts), lru_cache(2**13)(query_terms)


def conflicts_of(projection: Projection, claims: list[Entry]) -> list[Link]:
    # Once for all, since counting a common term takes longer the larger the store.
    terms = sorted({term for each in claims for term in _wanted(each)})
    rare = set(projection.read(lambda view: view.search.telling(terms))) if claims else set()
    links = []
    for start in range(0, len(claims), _CLAIMS_A_TURN):
        some = claims[start : start + _CLAIMS_A_TURN]
        suspects = [  # compared outside the lock
            (claim, opposed)
            for claim, texts in zip(some, projection.read(partial(_alike, some, rare)), strict=True)
            if (
                opposed := {
                    i: t for i, t in texts.items() if _contradicts(*sorted([claim.text, t]))
                }
            )
        ]
        links += projection.read(partial(_links, suspects)) if suspects else []
    return links


def _wanted(claim: Entry) -> list[str]:
    return _terms(claim.text)[: limits.QUERY_TERMS]


def _alike(claims: list[Entry], rare: set[str], view: View) -> list[dict[str, str]]:
    """For each, the texts of those on its subject."""
    only = Filter(view.workspace, kinds=CLAIM_KINDS, scopes=["project", "session"])
    found = []
    for claim in claims:
        terms = _wanted(claim)
        telling = [term for term in terms if term in rare] or view.search.telling(terms)
        near = view.search.matching(telling, only, NEIGHBOURS)
        texts = view.search.texts(card.id for card, _ in near if card.id != claim.id)
        found.append({id: t for id, t in texts.items() if _share(terms, t) >= _ONE_SUBJECT})
    return found


def _share(terms: list[str], text: str) -> float:
    others = _terms(text)
    return len({*terms} & {*others}) / max(1, min(len(terms), len(others)))


def _links(suspects: list[tuple[Entry, dict[str, str]]], view: View) -> list[Link]:
    """Of those that are about the same code."""
    rivals, links = view.entries({id for _, texts in suspects for id in texts}), []
    for claim, texts in suspects:
        known = {id: text for id, text in texts.items() if id in rivals}  # or purged meanwhile
        for id in opposed_among(view, claim.text, claim.snapshots, known):
            older, newer = sorted([claim, rivals[id]], key=lambda each: (each.at, each.id))
            links.append(Link(newer.id, "contradicts", older.id))
    return links
