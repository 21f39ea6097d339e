"""Bounded adjustments after fusion: for what a memory is, rather than for what it says."""

from collections.abc import Sequence

from yaad.config.settings import Settings
from yaad.model.entry import DEFAULT_CONFIDENCE
from yaad.model.operations import now, to_microseconds
from yaad.model.records import Memory
from yaad.model.strength import Use, strength
from yaad.recall.ranking import Ranking
from yaad.store.usage import Usage

_FRESHNESS = {"fresh": 1.0, "suspect": 0.9, "stale": 0.7}
_CONFIDENCE = 0.5  # of its distance from the default
_TOPIC = 1.4
_PIN = 0.1
_CO_RECALL = 0.05
_CO_RECALLS_TO_COUNT = 3
_CLOSE = 0.85  # popularity only orders the memories this near to the best relevance


def adjust(
    usage: Usage,
    settings: Settings,
    ranking: Ranking,
    memories: Sequence[Memory],
    topic: str | None,
) -> dict[str, float]:
    """The final score of each memory. `memories` come best first."""
    popularity = _popularity(
        usage, settings, [m for m in memories if ranking.relevance[m.id] >= _CLOSE]
    )
    scores = {}
    for memory in memories:
        factor = _FRESHNESS[memory.freshness] * (1 + popularity.get(memory.id, 0.0))
        factor *= 1 + _CONFIDENCE * (memory.confidence - DEFAULT_CONFIDENCE)
        subjects = {each.casefold() for each in [memory.topic or "", *memory.tags]}
        factor *= _TOPIC if topic and topic.casefold() in subjects else 1
        scores[memory.id] = ranking.scores[memory.id] * factor
    _newer_first(scores, memories)
    return scores


def _popularity(usage: Usage, settings: Settings, contenders: Sequence[Memory]) -> dict[str, float]:
    gains = {memory.id: _PIN * memory.pinned for memory in contenders}
    if len(contenders) < 2 or not settings.decay_enabled:
        return gains
    uses = usage.of(gains)
    together = usage.companions(contenders[0].id, gains)
    moment = now()
    for memory in contenders:
        use = uses.get(memory.id, Use())
        created = to_microseconds(memory.created_at)
        present = strength(created, use, moment, settings.decay_half_life_days)
        gains[memory.id] += settings.decay_boost_on_access * present / (1 + present)
        if (count := together.get(memory.id, 0)) >= _CO_RECALLS_TO_COUNT:
            gains[memory.id] += _CO_RECALL * count / max(count, use.times)
    return gains


def _newer_first(scores: dict[str, float], memories: Sequence[Memory]) -> None:
    """Of two that conflict, the newer takes the better place, unless it is the more doubted."""
    by_id = {memory.id: memory for memory in memories}
    for newer in sorted(memories, key=lambda memory: memory.created_at):
        for older in (by_id[id] for id in newer.conflicts_with if id in by_id):
            trusted = newer.confidence >= min(older.confidence, DEFAULT_CONFIDENCE)
            is_behind = scores[newer.id] <= scores[older.id]
            if older.created_at < newer.created_at and trusted and is_behind:
                scores[newer.id] = scores[older.id] * 1.001
