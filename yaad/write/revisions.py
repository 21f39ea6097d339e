"""New versions of a memory."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from yaad.code.workbench import Workbench
from yaad.freshness.basis import basis_today
from yaad.freshness.verdicts import judge
from yaad.graph.projection import Projection
from yaad.model.entry import Entry, Snapshot
from yaad.model.errors import InvalidInput, StoreError
from yaad.model.fold import REVISABLE_FIELDS
from yaad.model.limits import check_count
from yaad.text.contradictions import contradicts
from yaad.write.anchors import ground
from yaad.write.ledger import Ledger, writing
from yaad.write.neighbours import link_conflicts, neighbours
from yaad.write.notes import Note, make_note
from yaad.write.pipeline import Pipeline


def revise(
    pipeline: Pipeline, given_id: str, arguments: Mapping[str, Any], seen: Sequence[Entry] = ()
) -> str:
    """`arguments` that are None stay as they are. Returns the whole id."""
    entry = pipeline.journals.find(given_id)
    given = {name: value for name, value in arguments.items() if value is not None}
    if not given:
        raise InvalidInput(
            "Nothing to revise. Give a new text, kind, anchors or tags, or a version."
        )
    if "version" in given and len(given) > 1:
        raise InvalidInput("A roll-back takes no other change. Roll back first, then revise.")
    changes = {} if "version" in given else _changes(pipeline.assessor.bench, entry, given)
    opposed = _opposed(pipeline.projection, entry, changes) if "text" in changes else []
    with writing(pipeline.journals, entry.scope, seen) as ledger:
        state = ledger.state(entry.id)
        current = ledger.entry(entry.id)
        if "version" in given:
            versions = [*state.earlier.get(entry.id, ()), current]
            changes = _fields(
                versions[check_count("The version", given["version"], len(versions)) - 1]
            )
            del changes["private"]  # rolling back a text must not publish it
        is_shared_now = current.awaits_adoption and changes.get("private") is False
        if is_shared_now or any(
            value != _fields(current).get(name, value) for name, value in changes.items()
        ):
            ledger.add("revise", entry.id, **changes)
            if "text" in changes or changes.get("private"):
                ledger.withdraw_summaries(entry.id)
            if "text" in changes:
                _unlink_settled_conflicts(ledger, current, changes["text"])
                link_conflicts(ledger, entry.id, opposed)
    return entry.id


def _opposed(projection: Projection, entry: Entry, changes: Mapping[str, Any]) -> list[str]:
    note = make_note({"text": changes["text"], "kind": entry.kind, "scope": entry.scope})
    note.snapshots = list(map(Snapshot.from_fields, changes["anchors"]))
    with suppress(StoreError):
        _, opposed = projection.read(lambda view: neighbours(view, note))
        return [id for id in opposed if id not in entry.contradicts]
    return []


def _unlink_settled_conflicts(ledger: Ledger, entry: Entry, text: str) -> None:
    """Drop the contradictions that the old words explain and the new ones do not."""
    state = ledger.state(entry.id, *entry.contradicts)
    for link in state.links:
        if link.relation == "contradicts" and entry.id in (link.source, link.target):
            other = state.entries[link.target if link.source == entry.id else link.source].text
            if contradicts(entry.text, other) and not contradicts(text, other):
                ledger.unlink(link)


def _fields(entry: Entry) -> dict[str, Any]:
    fields = {name: getattr(entry, name) for name in REVISABLE_FIELDS}
    fields["anchors"] = [snapshot.to_fields() for snapshot in entry.snapshots]
    if entry.basis is not None:
        fields["basis"] = [snapshot.to_fields() for snapshot in entry.basis]
    return fields


def _changes(bench: Workbench, entry: Entry, given: dict[str, Any]) -> dict[str, Any]:
    note = make_note({"text": entry.text, "scope": entry.scope, **given})
    changes = {name: getattr(note, name) for name in given if name != "about"}
    if "text" in given or "about" in given:
        ground([note], bench)
        kept = [] if "about" in given else _anchors_today(entry, note, bench)
        taken = {(snapshot.path, snapshot.symbol) for snapshot in kept}
        note.snapshots = kept + [s for s in note.snapshots if (s.path, s.symbol) not in taken]
        if kept and note.basis is not None:
            note.basis = basis_today(bench, note.text, note.snapshots)
        changes |= {"entities": note.entities, **note.ties()}
    return changes


def _anchors_today(entry: Entry, note: Note, bench: Workbench) -> list[Snapshot]:
    """Those that new words keep, as they stand now.

    One that the old text gave stays too, unless it is gone or the new text names other code.
    """
    known = {(each.path, each.symbol) for each in entry.snapshots}
    has_moved_on = any((each.path, each.symbol) not in known for each in note.snapshots)
    kept = []
    for accepted in entry.anchors().values():
        given = [each.tie for each in accepted if each.tie in ("exact", "area")]
        anchor = judge(bench, accepted).anchor
        if not given and (has_moved_on or anchor.state == "gone"):
            continue
        if anchor.state == "elsewhere":
            kept += accepted
        else:
            kept.append(
                bench.snapshot((given or [accepted[-1].tie])[-1], anchor.path, anchor.symbol)
            )
    return kept
