"""Links by what happened and by shared ground, and the conflicts that a batch write skipped."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from yaad.curation.consolidation.conflicts import conflicts_of
from yaad.curation.consolidation.news import News, Plan
from yaad.curation.consolidation.work import recoveries
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import CycleError
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.relations import Link
from yaad.store.search_index import Card, Filter
from yaad.text.commands import is_routine, steps_in
from yaad.text.subjects import gist
from yaad.write.ledger import Ledger

_PARTS_OF_A_SPEC = ("decision", "convention", "task")
_PER_MEMORY = 3
_WEIGHT = 0.5
_RARE = 5  # memories that mention an entity
_LESSON_WITHIN = 3600 * 10**6
_SHARED_TERMS = 2


def plan(projection: Projection, sessions: list[list[Entry]], news: News) -> list[Plan]:
    claims = [each for each in news.claims if not each.is_from_history]
    links = [link for session in sessions for link in _from_recoveries(session, claims)]
    links += conflicts_of(projection, news.claims)
    if claims := [each for each in claims if not each.proposed]:
        links += projection.read(partial(_on_shared_ground, claims))
    return [partial(_add, list(dict.fromkeys(links)))]


def _from_recoveries(session: list[Entry], claims: list[Entry]) -> Iterator[Link]:
    """A failure led to its fix, and to a lesson that was written soon after and speaks of either."""
    name, start, end = session[0].session, session[0].at, session[-1].at + _LESSON_WITHIN
    written = [c for c in claims if start < c.at < end and c.session in (name, None)]
    for recovery in recoveries(session) if written else ():
        failure = recovery.failure
        fixes = [e for e in recovery.between if not all(map(is_routine, steps_in(e.text)))][-1:]
        words = gist(recovery.symptom).terms.union(*(gist(each.text).terms for each in fixes))
        files = {path for each in fixes for path in each.metadata.get("files", ())}
        for lesson in (
            each for each in written if failure.at < each.at < failure.at + _LESSON_WITHIN
        ):
            shared = len(words & gist(lesson.text).terms)
            shared += lesson.kind == "bug" or any(each.path in files for each in lesson.snapshots)
            if shared >= _SHARED_TERMS and not lesson.metadata.get("cure"):
                yield Link(failure.id, "led_to", lesson.id)
                for fix in fixes:
                    yield Link(failure.id, "led_to", fix.id)
                    yield Link(lesson.id, "relates_to", fix.id, _WEIGHT, inferred=True)


def _on_shared_ground(claims: list[Entry], view: View) -> list[Link]:
    """Each with a spec on its symbol or rare entity, and with the last memory before it there."""
    holders: dict[object, set[str]] = defaultdict(set)
    for tie in view.ties(
        {each.path for claim in claims for each in claim.snapshots if each.symbol}
    ):
        holders[tie.path, tie.symbol].add(tie.memory)
    for id, name in view.mentioning({name.casefold() for each in claims for name in each.entities}):
        holders[name].add(id)
    holders = {
        key: ids for key, ids in holders.items() if isinstance(key, tuple) or len(ids) <= _RARE
    }
    only = Filter(view.workspace, kinds=CLAIM_KINDS, scopes=["project"])
    cards = view.search.cards({id for ids in holders.values() for id in ids}, only)
    lines = {
        key: sorted((cards[id] for id in ids if id in cards), key=_time)
        for key, ids in holders.items()
    }
    specs = {
        key: [each for each in line if each.kind == "spec"][-1:] for key, line in lines.items()
    }
    parts, others = [], []
    for claim in (each for each in claims if each.id in cards):
        symbols = [(each.path, each.symbol) for each in claim.snapshots if each.symbol]
        for key in lines.keys() & {*symbols, *map(str.casefold, claim.entities)}:
            at = bisect_left(lines[key], _time(cards[claim.id]), key=_time)
            earlier = lines[key][max(0, at - _PER_MEMORY) : at]
            if claim.kind == "spec":
                parts += [(e.id, claim.id) for e in earlier if e.kind in _PARTS_OF_A_SPEC]
            elif claim.kind in _PARTS_OF_A_SPEC:
                parts += [(claim.id, spec.id) for spec in specs[key]]
            others += [(claim.id, each.id) for each in earlier[-1:]]
    dated = {
        id for id, e in view.entries({id for _, id in others}).items() if e.is_dated or e.proposed
    }
    return [
        *(Link(part, "part_of", spec, _WEIGHT, inferred=True) for part, spec in parts),
        *(
            Link(one, "relates_to", other, _WEIGHT, inferred=True)
            for one, other in others
            if other not in dated
        ),
    ]


def _time(card: Card) -> tuple[int, str]:
    return card.at, card.id


def _add(links: list[Link], ledger: Ledger) -> None:
    """Unless the two are, or ever were, linked: a link that was removed stays removed."""
    # The journal is read once for all, since one memory may be an end of any number of them.
    ids = {end for each in links for end in (each.source, each.target)}
    active = {id for id, entry in ledger.state(*ids).entries.items() if entry.status == "active"}
    history = [op for op in ledger.writer.about(ids) if op.is_link]
    linked = {frozenset(op.ends) for op in history}
    guessed = Counter(end for op in history if op.body.get("inferred") for end in op.ends)
    for link in links:
        ends = frozenset((link.source, link.target))
        is_crowded = link.inferred and any(guessed[end] >= _PER_MEMORY for end in ends)
        if ends <= active and ends not in linked and not is_crowded:
            with suppress(CycleError):
                ledger.link(link)
                linked.add(ends)
                guessed.update(ends if link.inferred else ())
