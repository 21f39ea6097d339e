"""The graph path: relevance spreads from the best hits, and from what the query names, along edges."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

from yaad.model.relations import RELATIONS, Link
from yaad.projection.view import View
from yaad.recall.question import Question
from yaad.store.search import Card, SearchIndex

_SEEDS = 10
_NAMED_CODE = 0.8
_NAMED_ENTITY = 0.2
_NEXT_EVENT = 0.5
_FOLLOWED_AGAIN = 0.7  # only an edge this strong for the intent is followed a second time


@dataclass
class Spread:
    """`scores` start as the seeds' own relevance. `via` is each memory's strongest way in."""

    scores: dict[str, float]
    cards: dict[str, Card]
    via: dict[str, list[Link]] = field(default_factory=dict)
    _strongest: dict[str, float] = field(default_factory=dict)

    def reach(self, id: str, gain: float, edges: list[Link]) -> None:
        self.scores[id] = self.scores.get(id, 0.0) + gain
        if gain > self._strongest.get(id, 0.0):
            self._strongest[id], self.via[id] = gain, edges


def traverse(
    view: View,
    index: SearchIndex,
    question: Question,
    relevance: dict[str, float],
    cards: dict[str, Card],
) -> Spread:
    spread = Spread(dict(relevance), dict(cards))
    _from_names(view, question, spread)
    seeds = dict(sorted(spread.scores.items(), key=lambda pair: (-pair[1], pair[0]))[:_SEEDS])
    further = _along_links(view, question, spread, seeds, {})
    _along_links(view, question, spread, further, dict(spread.via))
    events = {id: score for id, score in seeds.items() if id in cards and cards[id].kind == "event"}
    for id, other in view.timeline([id for id in events if cards[id].session]):
        spread.reach(other, events[id] * _NEXT_EVENT, [Link(other, "follows", id)])
    spread.cards |= index.cards(spread.scores.keys() - cards.keys(), question.only)
    spread.scores = {id: score for id, score in spread.scores.items() if id in spread.cards}
    return spread


def _from_names(view: View, question: Question, spread: Spread) -> None:
    groups: dict[tuple[str, str], set[str]] = defaultdict(set)
    for tie in view.ties({path for path, _ in question.places}):
        for path, symbol in question.places:
            if path == tie.path and (symbol is None or f"{tie.symbol}.".startswith(f"{symbol}.")):
                groups["touches", f"{path}::{symbol}" if symbol else path].add(tie.memory)
    for id, name in view.mentioning(
        set(re.findall(r"[\w@./+#-]*[\w+#]", question.text.casefold()))
    ):
        groups["mentions", name].add(id)
    for (relation, name), ids in groups.items():
        strength = _NAMED_CODE if relation == "touches" else _NAMED_ENTITY
        for id in ids:
            spread.reach(id, strength / math.sqrt(len(ids)), [Link(id, relation, name)])


def _along_links(
    view: View,
    question: Question,
    spread: Spread,
    seeds: dict[str, float],
    trails: dict[str, list[Link]],
) -> dict[str, float]:
    """Take one step. Returns the memories reached by an edge worth following further."""
    links = sorted(view.links(seeds))
    further: dict[str, float] = {}
    for link in links:
        for here, there in ((link.source, link.target), (link.target, link.source)):
            trail = trails.get(here, [])
            if here in seeds and link not in trail:
                pull = RELATIONS[link.relation].strength(
                    question.intent.name, forwards=here == link.source
                )
                gain = seeds[here] * pull * min(link.weight, 1.0)
                spread.reach(there, gain, [*trail, link])
                if pull >= _FOLLOWED_AGAIN and there not in seeds:
                    further[there] = max(further.get(there, 0.0), gain * _FOLLOWED_AGAIN)
    return further
