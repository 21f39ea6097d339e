"""Topics: a view of the memories by their topic, and by their tags."""

from collections import Counter, defaultdict

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.errors import NotFound, suggestion
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.records import Topic
from yaad.model.strength import WEAK
from yaad.recall.decay import Decay
from yaad.text.tokenizer import content_terms

_RELATED = 8


def topics(
    projection: Projection, assessor: Assessor, decay: Decay, *, silent: bool
) -> list[Topic]:
    found = _snapshots(assessor, decay, _members(projection))
    chosen = [each for each in found if each.silent or not silent]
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


def _labels(entry: Entry) -> set[str]:
    return {label.casefold() for label in [*entry.tags, entry.topic] if label}


def _members(projection: Projection, entity: str | None = None) -> dict[str, list[Entry]]:
    kinds = [*CLAIM_KINDS, "event"]
    members = defaultdict(list)
    for entry in projection.active(kinds).values():
        for label in _labels(entry) | (entry.entities.keys() & {entity or ""}):
            members[label].append(entry)
    return members


def _snapshots(assessor: Assessor, decay: Decay, members: dict[str, list[Entry]]) -> list[Topic]:
    strength = decay.strengths([entry for own in members.values() for entry in own])
    centres = assessor.show([_centre(own) for own in members.values()])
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
                silent=all(strength[entry.id] < WEAK for entry in own),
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
