"""What needs a person's or an agent's judgement."""

from collections.abc import Mapping

from yaad.curation.likeness import Group, duplicates, groups, under_one_key, unlinked
from yaad.freshness.assessor import Assessor
from yaad.freshness.selection import outrun
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.embedder import Embedder
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS, IN_DOUBT
from yaad.model.operations import to_datetime
from yaad.model.records import Concern
from yaad.model.strength import WEAK
from yaad.recall.decay import Decay
from yaad.text.descriptions import one_line, short
from yaad.text.outrun import by_cause

_KEEP = {
    "still true": "yaad confirm {0}",
    "reword": "yaad revise {0} TEXT",
    "forget": "yaad forget {0}",
}
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_QUOTE_CHARACTERS = 60


def review(
    projection: Projection, embedder: Embedder | None, assessor: Assessor, decay: Decay, limit: int
) -> list[Concern]:
    """The most pressing first. Of a group, the newest comes first."""
    limits.check_count("The limit", limit, limits.RESULTS)
    entries = projection.active(CLAIM_KINDS)
    proposed = {id: entries.pop(id) for id, entry in [*entries.items()] if entry.proposed}
    everything = entries | proposed
    found: list[tuple[str, str, Group]] = []
    pairs = {(id, o) for id, e in everything.items() for o in e.contradicts if o in everything}
    for ids in groups(everything, pairs, mutual=True):
        found.append(("conflict", _course(everything, ids), ids))
    keyed = projection.read(lambda view: unlinked(view, {*under_one_key(entries)} - pairs))
    for ids in groups(entries, keyed, mutual=True):
        found.append(("duplicate", "They were given the same key", ids))
    for memory in (m for ms in by_cause(outrun(projection, assessor)).values() for m in ms):
        # One that only rests on another is settled with that one.
        if memory.id in entries and assessor.judge(entries[memory.id]).severity in IN_DOUBT:
            found.append(("stale", memory.grounds[0].reason, (memory.id,)))
    least = decay.settings.decay_min_confidence
    for id, entry in entries.items():
        if entry.is_disputed or entry.confidence < least:
            last = entry.evidence[-1] if entry.evidence else {}
            said = ": ".join(filter(None, [last.get("what"), last.get("note")])) or "no evidence"
            found.append(("doubted", f"Confidence {entry.confidence:.2f} ({said})", (id,)))
    rivals = {id for pair in pairs for id in pair}
    for entry in sorted(proposed.values(), key=lambda each: (each.kind == "fact", -each.at)):
        if entry.id not in rivals:
            found.append(
                ("proposed", "It was said in a session. Is it meant to last?", (entry.id,))
            )
    alike = projection.read(lambda view: unlinked(view, duplicates(embedder, view, entries)))
    for ids in groups(entries, {*alike} - {*keyed} - pairs, mutual=False):
        found.append(("duplicate", "They seem to say the same", ids))
    raised = {id for _, _, ids in found for id in ids}
    # The brief shows rules without anyone asking, and the code vouches for what is anchored.
    quiet = [
        entry
        for entry in entries.values()
        if entry.kind not in ("convention", "preference") and entry.task_state != "done"
        if not entry.snapshots and entry.id not in raised
    ]
    weak = sorted((s, id) for id, s in decay.strengths(quiet).items() if s < WEAK)
    found += [("silent", "Not recalled or confirmed for months", (id,)) for _, id in weak]

    found = found[:limit]
    shown = {m.id: m for m in assessor.show([everything[id] for *_, ids in found for id in ids])}
    return [
        Concern(kind, reason, [shown[id] for id in ids], _remedies(kind, list(map(short, ids))))
        for kind, reason, ids in found
    ]


def _course(entries: Mapping[str, Entry], ids: Group) -> str:
    """Of one thing that was said to be first this and then that."""
    steps = (
        f'"{one_line(each.text, _QUOTE_CHARACTERS)}" ({to_datetime(each.at):%Y-%m-%d})'
        for each in (entries[id] for id in reversed(ids))
    )
    course = f": {', then '.join(steps)}" if len(ids) > 2 else ""
    return f"They seem to contradict each other{course}. The first below is the newer"


def _remedies(kind: str, ids: list[str]) -> dict[str, str]:
    first, *others = ids
    if not others:
        return {name: run.format(first) for name, run in _KEEP.items()}
    found = {
        f"keep the {place}": " ".join(["yaad merge", id, *(each for each in ids if each != id)])
        for place, id in zip(_PLACES, ids, strict=False)
    }
    if kind == "duplicate":
        holding = f"yaad link {first} relates_to {' '.join(others)}"
    else:
        runs = (f"{id} contradicts {' '.join(ids[at:])}" for at, id in enumerate(ids[:-1], 1))
        holding = " && ".join(f"yaad unlink {each}" for each in runs)
    return found | {"all hold" if others[1:] else "both hold": holding}
