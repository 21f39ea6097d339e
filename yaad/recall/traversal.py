"""The graph path: relevance spreads from the best hits, and from what the query names, along edges."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from yaad.graph.view import View
from yaad.model.relations import RELATIONS, Link
from yaad.recall.matching import Matches, favour
from yaad.recall.question import Question
from yaad.store.search_index import SearchIndex

_SEEDS = 25
_SHARPNESS = 2.5  # a seed passes on its share of the best score, to this power
_NAMED_CODE = 1.2
_NAMED_ENTITY = 0.1
_COMMON_ENTITY = 50  # one that more memories mention tells them apart no better than its word
_NEXT_EVENT = 0.45
_PREVIOUS_EVENT = 0.2
_SAME_SESSION = 0.7
_STRONG_EDGE = 0.9  # followed a second time, however well the first pass did
_SECOND_STEP = 0.5
_OVERLAP = 0.8  # of the lesser of what a memory has and what a link brings it
_POOR_COVERAGE = 0.5
_HUB_LINKS = 3  # a memory with more links than this passes less along each
_LONGEST_SUCCESSION = 50
# For each era, the share of a memory's score that its predecessor and its successor rise to.
_SUCCESSION = {"now": (0.0, 0.95), "past": (0.5, 0.65), "before": (1.1, 0.5), "after": (0.6, 1.1)}
_RETIRED = {"now": 1.0, "past": 0.8, "before": 1.2, "after": 0.95}


class Traversal:
    """`scores` start as the matches' own relevance. `via` is each memory's strongest way in."""

    def __init__(
        self, view: View, index: SearchIndex, question: Question, matches: Matches
    ) -> None:
        self.scores = dict(matches.relevance)
        self.cards = dict(matches.cards)
        self.via: dict[str, list[Link]] = {}
        self._view = view
        self._index = index
        self._question = question
        self._strongest: dict[str, float] = {}
        self._links: dict[str, list[Link]] = {}
        self._favour = cache(lambda id: favour(question, self.cards[id]))

        self._from_names(entities=bool(self.scores) or len(question.subject) == 1)
        self._along_succession()
        seeds = self._seeds()
        further = self._along_links(seeds, {}, deep=matches.coverage < _POOR_COVERAGE)
        self._along_links(further, dict(self.via), deep=False)
        self._along_timeline(seeds)
        self._admit()
        self._within_sessions()
        retired = _RETIRED[question.intent.era]
        for id, card in self.cards.items():
            self.scores[id] *= self._favour(id) * (1 if card.status == "active" else retired)

    def _reach(self, id: str, gain: float, edges: list[Link]) -> None:
        self.scores[id] = self.scores.get(id, 0.0) + gain
        if gain > self._strongest.get(id, 0.0):
            self._strongest[id], self.via[id] = gain, edges

    def _admit(self) -> None:
        """Keep, of the memories reached, those that pass the filter."""
        if unknown := self.scores.keys() - self.cards.keys():
            self.cards |= self._index.cards(unknown, self._question.only)
            self.scores = {id: score for id, score in self.scores.items() if id in self.cards}

    def _seeds(self) -> dict[str, float]:
        """The best memories so far, each with what it has to pass on."""
        self._admit()
        favoured = {id: score * self._favour(id) for id, score in self.scores.items()}
        ids = sorted(favoured, key=lambda id: (-favoured[id], id))[:_SEEDS]
        best = max(favoured.values(), default=0.0) or 1.0
        return {id: self.scores[id] * (favoured[id] / best) ** (_SHARPNESS - 1) for id in ids}

    def _edges(self, ids: Iterable[str]) -> Iterator[tuple[str, Link, str]]:
        """Each link of these memories, between its near end and its far one."""
        ids = list(ids)
        unread: dict[str, list[Link]] = {id: [] for id in ids if id not in self._links}
        for link in sorted(self._view.links(unread)):
            for end in {link.source, link.target} & unread.keys():
                unread[end].append(link)
        self._links |= unread
        for id in ids:
            for link in self._links[id]:
                yield id, link, link.target if link.source == id else link.source

    def _from_names(self, *, entities: bool) -> None:
        groups: dict[tuple[str, str], set[str]] = defaultdict(set)
        places = self._question.places
        for tie in self._view.ties({path for path, _ in places}):
            for path, symbol in places:
                if path == tie.path and (not symbol or f"{tie.symbol}.".startswith(f"{symbol}.")):
                    groups["touches", f"{path}::{symbol}" if symbol else path].add(tie.memory)
        words = re.findall(r"[\w@./+#-]*[\w+#]", self._question.text.casefold())
        for id, name in self._view.mentioning(words if entities else ()):
            groups["mentions", name].add(id)
        for (relation, name), ids in groups.items():
            strength = _NAMED_CODE if relation == "touches" else _NAMED_ENTITY
            for id in ids if relation == "touches" or len(ids) <= _COMMON_ENTITY else ():
                self._reach(id, strength / math.sqrt(len(ids)), [Link(id, relation, name)])

    def _along_succession(self) -> None:
        """A memory and its successor answer the same questions, each for its own time."""
        era = self._question.intent.era
        to_older, to_newer = _SUCCESSION[era]
        frontier = {id: self.scores[id] for id in self._seeds()}
        for _ in range(_LONGEST_SUCCESSION if era == "now" else 1):
            reached = {}
            for here, link, there in self._edges(frontier):
                score = frontier[here] * (to_older if here == link.source else to_newer)
                if link.relation == "supersedes" and score > self.scores.get(there, 0.0):
                    trail = [*self.via.get(here, ()), link] if era == "now" else [link]
                    self._reach(there, score - self.scores.get(there, 0.0), trail)
                    reached[there] = frontier[here]
            anyone = replace(self._question.only, statuses=("superseded",), kinds=(), tags=())
            frontier = {id: reached[id] for id in self._index.cards(reached, anyone)}
            if not frontier:
                break
        if era == "now":
            self._admit()
            self.cards = {id: card for id, card in self.cards.items() if card.status == "active"}
            self.scores = {id: self.scores[id] for id in self.cards}
            self._question = replace(
                self._question, only=replace(self._question.only, statuses=("active",))
            )

    def _along_links(
        self, seeds: dict[str, float], trails: dict[str, list[Link]], *, deep: bool
    ) -> dict[str, float]:
        """Take one step. Returns the memories worth stepping on from."""
        edges = [edge for edge in self._edges(seeds) if edge[1] not in trails.get(edge[0], ())]
        arrivals = Counter[str]()
        further: dict[str, float] = {}
        for here, link, there in edges:
            relation = RELATIONS[link.relation]
            pull = relation.strength(self._question.intent.name, forwards=here == link.source)
            if not (pull := pull * min(link.weight, 1.0)):
                continue
            # A hub spreads itself thin, and gains less from each further seed that links to it.
            arrivals[there] += 1
            fan = sum(each.relation == link.relation for each in self._links[here])
            gain = seeds[here] * pull * min(1, math.sqrt(_HUB_LINKS / fan)) / arrivals[there] ** 2
            # Linked memories share words, so adding in full would count one match twice.
            overlap = _OVERLAP * min(gain, self.scores.get(there, 0.0))
            self._reach(there, gain - overlap, [*trails.get(here, ()), link])
            if there not in seeds and (deep or pull >= _STRONG_EDGE):
                further[there] = max(further.get(there, 0.0), gain * _SECOND_STEP)
        return dict(sorted(further.items(), key=lambda pair: -pair[1])[:_SEEDS])

    def _along_timeline(self, seeds: dict[str, float]) -> None:
        """Events of one session explain each other. Decisions saved in a row do not."""
        events = [id for id in seeds if self.cards[id].kind == "event" and self.cards[id].session]
        pairs = self._view.timeline(events)
        beside = self._index.cards([other for _, other in pairs], self._question.only)
        for id, other in pairs:
            if other in beside and beside[other].kind == "event":
                if (beside[other].at, other) > (self.cards[id].at, id):
                    self._reach(other, seeds[id] * _NEXT_EVENT, [Link(other, "follows", id)])
                else:
                    self._reach(other, seeds[id] * _PREVIOUS_EVENT, [Link(id, "follows", other)])

    def _within_sessions(self) -> None:
        events = [card for card in self.cards.values() if card.kind == "event" and card.session]
        best: dict[str, float] = defaultdict(float)
        for card in events:
            best[card.session] = max(best[card.session], self.scores[card.id])
        for card in events:
            self.scores[card.id] += _SAME_SESSION * best[card.session]
