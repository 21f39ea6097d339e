"""Memories that an edge leads to: from the seeds, and from what the question names.

A memory scores what its edges bring it and nothing for its own words, so a seed is here only if
it was reached from elsewhere.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from yaad.model.outline import place_name
from yaad.model.relations import RELATIONS, Link
from yaad.recall.corpus import Corpus
from yaad.recall.paths import Found, Seeds
from yaad.recall.question import Question

_SEEDS = 40
_SHARPNESS = 4  # a seed passes on its share of the best score, to this power
_NAMED_CODE = 1.2
_NAMED_ENTITY = 0.1
_COMMON_ENTITY = 50  # one that more memories mention tells them apart no better than its word
_NEXT_EVENT = 0.55
_PREVIOUS_EVENT = 0.28
_SECOND_STEP = 0.3
_FAINT = 0.06
_HUB_LINKS = 3  # a memory with more links than this passes less along each
# For each era but the present, what a match passes to its predecessor and to its successor.
_SUCCESSION = {"past": (0.5, 0.65), "before": (1.1, 0.5), "after": (0.6, 1.1)}


class Step(NamedTuple):
    """One way to reach `memory`."""

    memory: str
    gain: float
    trail: list[Link]


def rank(question: Question, seeds: Seeds, corpus: Corpus) -> Found:
    named = [*_from_code(question, corpus)]
    if seeds or len(question.subject) == 1:  # a tag alone does not put a question on topic
        named += _from_entities(question, corpus)
    starts = [Step(id, score**_SHARPNESS, []) for id, score in islice(seeds.items(), _SEEDS)]
    starts = _strongest(starts + named, question, corpus)
    heirs = [*_along_succession(starts, question, corpus)]
    starts = _strongest(starts + heirs, question, corpus)
    starts = [step for step in starts if corpus.may_answer(step.memory, question)]
    steps = [step for step in named + heirs if step.gain >= _FAINT]
    steps += _along_links(starts, question, corpus)
    steps += _along_timeline(starts, question, corpus)

    corpus.look_up((step.memory for step in steps), question.only)
    found, arrivals = Found(), Counter[str]()
    for id, gain, trail in sorted(steps, key=lambda step: -step.gain):
        if corpus.may_answer(id, question):
            arrivals[id] += 1  # a hub gains less from each further seed that leads to it
            found.scores[id] = found.scores.get(id, 0.0) + gain / arrivals[id] ** 2
            found.via.setdefault(id, trail)
    return found


def _strongest(steps: list[Step], question: Question, corpus: Corpus) -> list[Step]:
    """The best few that pass the filter, each memory once."""
    corpus.look_up((step.memory for step in steps), question.only)
    best: dict[str, Step] = {}
    for step in sorted(steps, key=lambda step: (-step.gain, step.memory)):
        if step.memory in corpus.cards:
            best.setdefault(step.memory, step)
    return list(best.values())[:_SEEDS]


def _from_code(question: Question, corpus: Corpus) -> Iterator[Step]:
    anchored = defaultdict(set)
    for tie in corpus.edges.ties({path for path, _ in question.places}):
        for path, symbol in question.places:
            if path == tie.path and (not symbol or f"{tie.symbol}.".startswith(f"{symbol}.")):
                anchored[place_name(path, symbol)].add(tie.memory)
    for place, ids in anchored.items():
        yield from _shared(ids, _NAMED_CODE, "touches", place)


def _from_entities(question: Question, corpus: Corpus) -> Iterator[Step]:
    mentioning = defaultdict(set)
    words = re.findall(r"(?<![\w@./+#-])[\w@./+#-]*[\w+#]", question.text.casefold())
    for id, name in corpus.edges.mentioning(words):
        mentioning[name].add(id)
    for name, ids in mentioning.items():
        if len(ids) <= _COMMON_ENTITY:
            yield from _shared(ids, _NAMED_ENTITY, "mentions", name)


def _shared(ids: set[str], gain: float, relation: str, name: str) -> Iterator[Step]:
    return (Step(id, gain / math.sqrt(len(ids)), [Link(id, relation, name)]) for id in sorted(ids))


def _along_succession(starts: list[Step], question: Question, corpus: Corpus) -> Iterator[Step]:
    """A memory and its successor answer the same questions, each for its own time."""
    overtaken = [step for step in starts if not corpus.may_answer(step.memory, question)]
    if overtaken:
        ids = [step.memory for step in overtaken]
        chains = _by_end(corpus.edges.links({*ids, *corpus.edges.succession(ids)}))
        for start in overtaken:
            yield from _heirs(start, chains, newer=start.memory not in corpus.unwritten)
    if question.intent.era != "now":
        to_older, to_newer = _SUCCESSION[question.intent.era]
        links = _by_end(corpus.edges.links([step.memory for step in starts]))
        for here, gain, _ in starts:
            for link, there in links[here]:
                if link.relation == "supersedes":
                    share = to_older if here == link.source else to_newer
                    yield Step(there, gain * share, [link])


def _heirs(
    start: Step, chains: dict[str, list[tuple[Link, str]]], *, newer: bool
) -> Iterator[Step]:
    """The rest of a succession, in one direction, with the way to each."""
    trails, waiting = {start.memory: start.trail}, [start.memory]
    for here in waiting:
        for link, there in chains[here]:
            onwards = link.relation == "supersedes" and (there == link.source) == newer
            if onwards and there not in trails:
                trails[there] = [*trails[here], link]
                waiting.append(there)
                yield Step(there, start.gain, trails[there])


def _along_links(starts: list[Step], question: Question, corpus: Corpus) -> Iterator[Step]:
    """One step; and a second to the cause of a cause, or anywhere if the words matched poorly."""
    ids = {step.memory for step in starts}
    is_deep = question.is_poorly_covered or question.intent.name == "why"
    links = _by_end(corpus.edges.links({*ids, *corpus.edges.surroundings(ids, int(is_deep))}))

    def onwards(start: Step, share: float) -> Iterator[Step]:
        fan = Counter(link.relation for link, _ in links[start.memory])
        for link, there in links[start.memory]:
            forwards = start.memory == link.source
            pull = RELATIONS[link.relation].strength(question.intent.name, forwards=forwards)
            pull *= min(link.weight, 1) * min(math.sqrt(_HUB_LINKS / fan[link.relation]), 1)
            is_guessed_cause = link.inferred and link.relation == "led_to"  # 0.1.0 stored these
            if pull and link not in start.trail and not is_guessed_cause:
                yield Step(there, start.gain * pull * share, [*start.trail, link])

    first = [step for start in starts for step in onwards(start, 1) if step.gain >= _FAINT]
    yield from first
    further = [
        step
        for step in first
        if is_deep and step.memory not in ids
        if question.is_poorly_covered or step.trail[-1].relation == "led_to"
    ]
    for start in _strongest(further, question, corpus):
        yield from onwards(start, _SECOND_STEP)


def _along_timeline(starts: list[Step], question: Question, corpus: Corpus) -> Iterator[Step]:
    """Events of one session explain each other. Decisions saved in a row do not."""
    cards = corpus.cards
    events = {id: gain for id, gain, _ in starts if cards[id].is_in_a_conversation}
    pairs = corpus.edges.timeline(events)
    corpus.look_up((other for _, other in pairs), question.only)
    for id, other in sorted(pairs):
        if (
            other in cards
            and cards[other].is_in_a_conversation
            and not question.slights(cards[other])
        ):
            if (cards[other].at, other) > (cards[id].at, id):
                yield Step(other, events[id] * _NEXT_EVENT, [Link(other, "follows", id)])
            else:
                yield Step(other, events[id] * _PREVIOUS_EVENT, [Link(id, "follows", other)])


def _by_end(links: Iterable[Link]) -> dict[str, list[tuple[Link, str]]]:
    """Each memory's links, with their far ends."""
    found = defaultdict(list)
    for link in sorted(links):
        found[link.source].append((link, link.target))
        found[link.target].append((link, link.source))
    return found
