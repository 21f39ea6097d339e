"""The named factors that follow fusion: how a memory fits the question, and how it stands."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from yaad.config.settings import Settings
from yaad.model.entry import DEFAULT_CONFIDENCE
from yaad.model.kinds import HISTORICAL_KINDS
from yaad.model.operations import now, to_microseconds
from yaad.model.records import Hit, Memory
from yaad.model.relations import Link
from yaad.model.strength import DAY, Use, strength
from yaad.recall.corpus import Corpus
from yaad.recall.matches import Matches, shares
from yaad.recall.paths import Found
from yaad.recall.question import Question
from yaad.store.search_index import Card
from yaad.store.usage import Usage
from yaad.text.subjects import share_a_subject

_WEAKEST_MATCH = 0.25
_BOTH = 0.2  # what the weaker adds, of a memory's own match and what edges brought it
_SESSION = 0.9  # the most that an event loses when nothing in its session matches well
_CAUSE = 2.0  # asked why, the direct cause beats its effect, and the cause of a cause does not
_AUTHOR = 4.0
_ASKED_KIND = 3.0
_SUITED_KIND = {("how", "skill"): 1.4, ("what", "spec"): 1.15, ("what", "decision"): 1.1}
_HISTORY = 0.7  # a conclusion beats what was said on the way to it, and any summary of it
_ACTIVITY = 0.25
_SUPERSEDED = {"now": 1.0, "past": 0.7, "before": 1.2, "after": 0.9}
_TIMELY = 3.0

_SEVERITY = {"refuted": 0.6, "doubtful": 0.85, "nearby": 1.0, None: 1.0}
_CONFIDENCE = 0.5  # of its distance from the default
_TOPIC = 1.4
_PIN = 1.1
_CO_RECALLS_TO_COUNT = 3
_CLOSE = 0.85  # popularity only orders the memories whose match is this near to the best
_NEAR_TIE = 0.9
_LEAD = 1.03
_MERITS = "kind cause author period superseded severity confidence topic pin".split()
_TIED = 20  # of the best, those among which ties are looked for
_CLEARLY = 1.5  # times as present
_AGES = 6  # half-lives


@dataclass
class Candidate:
    """A hit before its record is read. `match` is its strength, as a share of the best."""

    id: str
    fused: float
    ranks: dict[str, int]
    via: list[Link]
    match: float
    factors: dict[str, float]

    @property
    def score(self) -> float:
        return self.fused * math.prod(self.factors.values())

    @property
    def merit(self) -> float:
        """Its score with no regard to ranks."""
        return self.match * math.prod(self.factors[name] for name in _MERITS)

    def pass_by(self, other: "Candidate", reason: str) -> None:
        if (behind := other.score / self.score) * _LEAD > 1:
            self.factors[reason] = self.factors.get(reason, 1) * behind * _LEAD

    @property
    def is_on_named_code(self) -> bool:
        return [link.relation for link in self.via] == ["touches"]


def aptness(question: Question, card: Card) -> dict[str, float]:
    """The factors that say what it is worth as a seed. Its neighbour may have the author that it lacks."""
    suited = _SUITED_KIND.get((question.intent.name, card.kind), 1.0)
    return {
        "kind": (_ASKED_KIND if card.kind in question.intent.kinds else suited)
        * (_HISTORY if card.kind in HISTORICAL_KINDS else 1),
        "activity": _ACTIVITY if question.slights(card) else 1,
        "period": 1 + _TIMELY * question.timeliness(card),
        "superseded": 1 if card.status == "active" else _SUPERSEDED[question.intent.era],
    }


def fit(
    question: Question,
    corpus: Corpus,
    fused: Mapping[str, float],
    ranks: Mapping[str, Mapping[str, int]],
    matches: Matches,
    reached: Found | None,
) -> list[Candidate]:
    reached = reached or Found()
    both = {id: (matches.strength.get(id, 0.0), reached.scores.get(id, 0.0)) for id in fused}
    match = shares({id: max(pair) + _BOTH * min(pair) for id, pair in both.items()})
    sessions: dict[str, float] = defaultdict(float)
    for id, share in matches.strength.items():
        if (card := corpus.cards[id]).is_in_a_conversation:
            sessions[card.session] = max(sessions[card.session], share)
    found = []
    for id, score in fused.items():
        card = corpus.cards[id]
        via = reached.via.get(id, [])
        causes = [link.source for link in via if link.relation == "led_to"]
        is_cause = causes == [id] and both[id][0] < both[id][1]  # not the thing asked about
        factors = {
            "match": _WEAKEST_MATCH + (1 - _WEAKEST_MATCH) * match[id] ** 2,
            **aptness(question, card),
            "cause": 1 + _CAUSE * match[id] * (question.intent.name == "why" and is_cause),
            "author": _AUTHOR if card.author in question.authors else 1,
            "session": 1 - _SESSION * (1 - sessions[card.session])
            if card.is_in_a_conversation
            else 1,
        }
        own = {path: each[id] for path, each in ranks.items() if id in each}
        found.append(Candidate(id, score, own, via, match[id], factors))
    return found


def hits(
    candidates: Sequence[Candidate],
    memories: Mapping[str, Memory],
    topic: str | None,
    usage: Usage,
    settings: Settings,
) -> list[Hit]:
    """Adds the factors that need the whole record. `candidates` and the hits are best first."""
    for each in candidates:
        memory = memories[each.id]
        subjects = {name.casefold() for name in [memory.topic or "", *memory.tags]}
        each.factors |= {
            "severity": _SEVERITY[memory.severity],
            "confidence": 1 + _CONFIDENCE * (memory.confidence - DEFAULT_CONFIDENCE),
            "topic": _TOPIC if topic and topic.casefold() in subjects else 1,
            "pin": _PIN if memory.pinned and each.match >= _CLOSE else 1,
        }
    if len(candidates) > 1:
        _break_ties(candidates[:_TIED], memories, usage, settings)
    _settle_conflicts({each.id: each for each in candidates}, memories)
    _hold_back_the_overtaken(candidates, memories)
    return [
        Hit(
            memories[each.id],
            each.score,
            each.ranks,
            each.via,
            each.fused,
            {name: factor for name, factor in each.factors.items() if factor != 1},
        )
        for each in sorted(candidates, key=lambda each: -each.score)
    ]


def _break_ties(
    contenders: Sequence[Candidate],
    memories: Mapping[str, Memory],
    usage: Usage,
    settings: Settings,
) -> None:
    """Fusion goes by ranks, which part two that match nearly alike by more than a small factor could
    make up. So of such claims, one that a signal clearly favours takes the better place.
    """
    ids, moment, half_life = [each.id for each in contenders], now(), settings.decay_half_life_days
    uses, together = usage.of(ids), usage.companions(ids[0], ids)
    created = {id: to_microseconds(memories[id].created_at) for id in ids}
    present = {id: strength(created[id], uses.get(id, Use()), moment, half_life) for id in ids}
    boost = settings.decay_boost_on_access * settings.decay_enabled
    close = [each for each in contenders if each.match >= _CLOSE]
    for each in close if close[1:] else ():
        each.factors["use"] = 1 + boost * present[each.id] / (1 + present[each.id])

    def leads(one: str, other: str) -> dict[str, bool]:
        helped = [sum(e.what == "helpful" for e in memories[id].evidence) for id in (one, other)]
        paired = together.get(one, 0) - together.get(other, 0)
        return {
            "helpful": helped[0] > helped[1],
            "co_recall": bool(boost) and other != ids[0] and paired >= _CO_RECALLS_TO_COUNT,
            "use": bool(boost) and present[one] > _CLEARLY * present[other],
            "age": bool(boost) and created[one] - created[other] > _AGES * half_life * DAY,
        }

    claims = [each for each in contenders if memories[each.id].kind not in HISTORICAL_KINDS]
    merits = {each.id: each.merit for each in claims}
    for ahead, behind in combinations(sorted(claims, key=lambda each: -each.score), 2):
        if merits[behind.id] >= _NEAR_TIE * merits[ahead.id]:
            ours, theirs = leads(behind.id, ahead.id), leads(ahead.id, behind.id)
            name = next((name for name in ours if ours[name] or theirs[name]), None)
            if name and ours[name]:
                behind.pass_by(ahead, name)


def _hold_back_the_overtaken(
    candidates: Sequence[Candidate], memories: Mapping[str, Memory]
) -> None:
    """What was once said of a subject stays behind a later decision on it."""
    decisions = [each for each in candidates[:_TIED] if memories[each.id].kind == "decision"]
    for each in (each for each in candidates if memories[each.id].kind == "event"):
        event = memories[each.id]
        for rival in decisions:
            decision = memories[rival.id]
            is_later = decision.status == "active" and decision.created_at >= event.created_at
            if (
                is_later
                and each.score >= rival.score
                and share_a_subject(decision.text, event.text)
            ):
                each.factors["overtaken"] = (
                    each.factors.get("overtaken", 1) * rival.score / each.score * 0.999
                )


def _settle_conflicts(candidates: Mapping[str, Candidate], memories: Mapping[str, Memory]) -> None:
    """Of two that conflict, the one that the code bears out takes the better place. Else the newer
    does, unless it is the more doubted, or the question names the code of the older alone.
    """
    for one in sorted(memories.values(), key=lambda memory: memory.created_at):
        for other in (memories[id] for id in one.conflicts_with if id in memories):
            mine, theirs = candidates[one.id], candidates[other.id]
            is_newer = (
                other.created_at < one.created_at
                and other.id not in one.borne_out
                and one.confidence >= min(other.confidence, DEFAULT_CONFIDENCE)
                and _SEVERITY[one.severity] >= _SEVERITY[other.severity]
                and mine.is_on_named_code >= theirs.is_on_named_code
            )
            name = "borne_out" if one.id in other.borne_out else "newer" if is_newer else None
            if name:
                mine.pass_by(theirs, name)
