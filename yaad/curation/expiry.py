"""Expiry and compaction. Both archive, and `restore` or `forget` undoes them."""

from collections import defaultdict
from collections.abc import Iterator

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.kinds import COMPACTED, KINDS
from yaad.model.operations import now, random_id, to_datetime
from yaad.model.records import Compaction
from yaad.model.strength import FADED, WEAK
from yaad.recall.decay import Decay
from yaad.text.descriptions import one_line
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import writing

_SMALLEST, _LARGEST = 3, 12
_QUOTE_CHARACTERS = 300


def expire(projection: Projection, decay: Decay, *, dry_run: bool) -> list[Entry]:
    """Archive the faded events that led to no claim, and the expired session-scope memories."""
    moment = now()
    oldest = moment - decay.settings.decay_session_hours * 3600 * 10**6
    active = [entry for entry in projection.active(KINDS).values() if not entry.pinned]
    strength = decay.strengths([entry for entry in active if entry.kind == "event"])
    causes = {id for e in active if not e.is_dated for id in {*e.rests_on} - {*e.derived_from}}

    def is_over(entry: Entry) -> bool:
        if entry.derived and "expires" in entry.metadata:
            return entry.has_expired(moment)
        if entry.scope == "session":
            return entry.updated_at < oldest
        return entry.kind == "event" and strength[entry.id] < FADED and entry.id not in causes

    expired = list(filter(is_over, active))
    for scope in {entry.scope for entry in expired} if not dry_run else ():
        with writing(projection.journals, scope) as ledger:
            for entry in (each for each in expired if each.scope == scope):
                ledger.add("forget", entry.id, reason="expired")
                entry.forgotten = True
        projection.settle()
    return expired


def compact(
    projection: Projection, assessor: Assessor, decay: Decay, *, dry_run: bool
) -> list[Compaction]:
    """Fold weak memories that nothing rests on into summaries that quote them."""
    groups = list(_weak_groups(projection, decay))
    made: list[tuple[str | None, str, list[Entry]]] = [(None, *group) for group in groups]
    if groups and not dry_run:
        made = []
        with writing(projection.journals, "project") as ledger:
            for text, members in groups:
                note = derived_note(
                    f"derived:{random_id()}", {"text": text, "kind": "summary"}, members
                )
                note.at = members[-1].at
                if summary := derive(ledger, note, members):
                    made.append((summary, text, members))
                    for entry in members:
                        ledger.add("forget", entry.id, reason=COMPACTED)
                        entry.forgotten = True
    with projection.cache().hold():
        return [Compaction(id, text, assessor.show(members)) for id, text, members in made]


def _weak_groups(projection: Projection, decay: Decay) -> Iterator[tuple[str, list[Entry]]]:
    active = projection.active(KINDS).values()
    supporting = {id for entry in active if not entry.derived for id in entry.rests_on}
    foldable = [entry for entry in active if _is_foldable(entry) and entry.id not in supporting]
    strength = decay.strengths(foldable)
    groups = defaultdict(list)
    for entry in sorted(foldable, key=lambda entry: (entry.at, entry.id)):
        if strength[entry.id] < WEAK:
            subject = entry.topic or next(iter(entry.tags), None) or f"{to_datetime(entry.at):%Y}"
            groups[entry.kind, subject, entry.private].append(entry)
    for (kind, subject, _), members in groups.items():
        for start in range(0, len(members), _LARGEST):
            if len(part := members[start : start + _LARGEST]) >= _SMALLEST:
                lines = (f"- {one_line(entry.text, _QUOTE_CHARACTERS)}" for entry in part)
                yield "\n".join([f"Older {kind} notes ({subject}):", *lines]), part


def _is_foldable(entry: Entry) -> bool:
    """Rules, decisions and whatever the code can check hold however seldom they are asked about."""
    is_history = entry.kind in ("fact", "bug") or entry.task_state == "done" or entry.is_handover
    is_held = entry.pinned or entry.snapshots or entry.key or entry.contradicts
    return is_history and entry.scope == "project" and not (is_held or entry.is_disputed)
