"""Topics: a view of the memories by their topic, and by their tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound, suggestion
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.operations import now
from yaad.model.records import Topic
from yaad.model.strength import DAY, WEAK
from yaad.recall.decay import Decay
from yaad.recall.listings import is_of_topic
from yaad.store.search_index import Filter
from yaad.text.subjects import gist
from yaad.text.tokenizer import content_terms

_RELATED = 8
_COMPARED = 20


def topics(
    projection: Projection, assessor: Assessor, decay: Decay, *, silent: bool, days: float | None
) -> list[Topic]:
    if days is not None and (
        isinstance(days, bool) or not isinstance(days, int | float) or not days >= 0
    ):
        raise InvalidInput(f"`days` is {days!r:.40}. Give a number, 0 or more.")
    found = _snapshots(assessor, decay, _members(projection), days)
    chosen = [each for each in found if each.silent or not (silent or days is not None)]
    return sorted(chosen, key=lambda each: (-each.strength, each.name))


def topic(projection: Projection, assessor: Assessor, decay: Decay, name: str) -> Topic:
    """Any library or name that memories mention will do as well."""
    wanted = check_text("topic", name).casefold()
    members = _members(projection, entity=wanted)
    if wanted not in members:
        raise NotFound(
            f"No memory has the topic {name!r:.60}.{suggestion(wanted, members)} "
            "`yaad topics` lists them."
        )
    return _snapshots(assessor, decay, {wanted: members[wanted]})[0]


def topic_for(view: View, text: str, entities: Iterable[str]) -> str | None:
    """For a derived memory: that of a like one, if it names it; else its most spoken-of word."""
    own, only = gist(text).subject, Filter(view.workspace, kinds=[*CLAIM_KINDS, "event"])
    near = view.search.matching(sorted(own), replace(only, kinds=CLAIM_KINDS), _COMPARED)
    labels = (
        name for e in view.entries(c.id for c, _ in near).values() for name in sorted(_labels(e))
    )
    if known := next((name for name in labels if own >= {*content_terms(name)} != set()), None):
        return known
    words = [*entities, *re.findall(r"[^\W\d_]{3,30}", text)[:_COMPARED]]
    counts = {
        word.casefold(): len(view.search.matching(terms, only, _COMPARED))
        for word in words
        if len(terms := content_terms(word)) == 1 and terms[0] in own
    }
    return max(counts, key=counts.__getitem__, default=None)


def _labels(entry: Entry) -> set[str]:
    return {label.casefold() for label in [*entry.tags, entry.topic] if label}


def _members(projection: Projection, entity: str | None = None) -> dict[str, list[Entry]]:
    kinds = [*CLAIM_KINDS, "event"]
    members = defaultdict(list)
    active = projection.active(kinds).values()
    by_term = defaultdict(list)
    for label in {label for entry in active for label in _labels(entry)}:
        by_term[next(iter(content_terms(label)), None)].append(label)
    for entry in active:
        terms = content_terms(entry.text) if entry.derived or entry.kind == "event" else ()
        named = {each for term in terms for each in by_term[term] if is_of_topic(entry, each)}
        for label in _labels(entry) | named | (entry.entities.keys() & {entity or ""}):
            members[label].append(entry)
    return members


def _snapshots(
    assessor: Assessor, decay: Decay, members: dict[str, list[Entry]], days: float | None = None
) -> list[Topic]:
    entries = [entry for own in members.values() for entry in own]
    strength, uses = decay.strengths(entries), decay.uses(entries)

    def is_silent(entry: Entry) -> bool:
        if days is None:
            return strength[entry.id] < WEAK
        return now() - max(entry.at, uses[entry.id].last) >= days * DAY

    centres = assessor.show(
        [_centre([e for e in own if e.kind != "event"] or own) for own in members.values()]
    )
    found = []
    for (name, own), central in zip(members.items(), centres, strict=True):
        roles = Counter(entry.role for entry in own if entry.role)
        beside = Counter(c for e in own for c in sorted({*_labels(e), *e.entities} - {name}))
        found.append(
            Topic(
                name=name,
                size=len(own),
                strength=round(sum(strength[entry.id] for entry in own), 3),
                user_share=roles["user"] / roles.total() if roles else None,
                central=central,
                silent=all(map(is_silent, own)),
                related=[concept for concept, _ in beside.most_common(_RELATED)],
            )
        )
    return found


def _centre(entries: list[Entry]) -> Entry:
    """The one whose words the others use most, and that most of them rest on."""
    words = {entry.id: content_terms(entry.text) for entry in entries}
    counts = Counter(term for own in words.values() for term in own)
    supports = Counter(id for entry in entries for id in entry.rests_on)

    def centrality(entry: Entry) -> tuple[float, int]:
        shared = sum(counts[term] - 1 for term in words[entry.id])
        return shared / max(1, len(words[entry.id])) ** 0.5 + supports[entry.id], entry.at

    return max(entries, key=centrality)
