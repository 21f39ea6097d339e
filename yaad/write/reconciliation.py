"""Decides whether a note is new, a duplicate or a replacement, and journals that."""

from typing import Any

from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.operations import digest, key_handle, random_id, wording_handle
from yaad.model.relations import Link
from yaad.model.wording import wording
from yaad.write.ledger import Ledger
from yaad.write.notes import Note, guess_kind


class Purged(InvalidInput):
    """The note's source was purged, and must not bring the text back."""


def reconcile(
    ledger: Ledger, note: Note, *, is_distinct: bool = False, new_id: str = ""
) -> tuple[str, str]:
    """Returns the memory's id and the outcome. `note.supersedes` holds whole ids.

    One that `is_distinct` is no duplicate of another source's words.
    """
    memory_id = new_id or random_id()
    known = None
    if note.source:
        memory_id = id_of_source(ledger.workspace, note.source, note.scope)
        known = _from_source(ledger, memory_id, note)
    if known and wording(known.text) != wording(note.text):
        changes = _fields(note)
        if not note.about:
            changes["anchors"] += [
                s.to_fields() for s in known.snapshots if s.tie in ("exact", "area")
            ]
        ledger.add("revise", known.id, note.author, **changes)
        ledger.withdraw_summaries(known.id)
        if note.pinned and not known.pinned:
            ledger.add("pin", known.id, note.author)
        outcome = "replaced"
    elif known := known or (None if is_distinct else _duplicate(ledger, note)):
        _merge(ledger, known, note)
        memory_id, outcome = known.id, "duplicate"
    else:
        ledger.add("remember", memory_id, note.author, **_body(ledger, note))
        outcome = "added"
    if known and known.status != "active":  # a retired record, read again, retires nothing
        return memory_id, outcome
    for old in _replaced(ledger, note, memory_id):
        ledger.link(Link(memory_id, "supersedes", old), None if known else note.at)
        outcome = "replaced"
    for cause in dict.fromkeys(note.caused_by):
        if cause not in ledger.entry(memory_id).rests_on:
            ledger.link(Link(cause, "led_to", memory_id), None if known else note.at)
    return memory_id, outcome


def id_of_source(workspace: str, source: str, scope: str = "project") -> str:
    return digest(workspace, "user" if scope == "user" else "", source)


def _fields(note: Note) -> dict[str, Any]:
    """The fields of a new version. Those that the note leaves empty stay as they are."""
    optional = {
        name: getattr(note, name)
        for name in ("kind", "tags", "topic", "metadata", "private", "avoid")
    }
    return {
        "text": note.text,
        "entities": note.entities,
        **note.ties(),
        **{name: value for name, value in optional.items() if value},
    }


def _body(ledger: Ledger, note: Note) -> dict[str, Any]:
    names = ("key", "role", "session", "source", "pinned", "derived", "proposed")
    fixed = {name: getattr(note, name) for name in names}
    body = {"kind": guess_kind(note.text), **_fields(note), **fixed}
    body |= {"workspace": ledger.workspace, "scope": note.scope}
    given = {name: value for name, value in body.items() if value or name == "basis"}
    return given if note.at is None else {**given, "at": note.at}


def _from_source(ledger: Ledger, memory_id: str, note: Note) -> Entry | None:
    state = ledger.state(memory_id)
    if memory_id in state.purged:
        raise Purged(f"The memory from {note.source!r} was purged. Give another source, or none.")
    return state.entries.get(memory_id)


def _duplicate(ledger: Ledger, note: Note) -> Entry | None:
    if note.kind == "event" or note.derived:
        return None
    for entry in ledger.active_under(wording_handle(note.text)):
        same_kind = entry.kind == note.kind if note.kind else entry.kind != "event"
        if same_kind and _same_slot(entry, note) and wording(entry.text) == wording(note.text):
            return entry
    return None


def _same_slot(entry: Entry, note: Note) -> bool:
    same_session = note.scope != "session" or entry.session == note.session
    return (entry.scope, entry.key) == (note.scope, note.key) and same_session


def _merge(ledger: Ledger, known: Entry, note: Note) -> None:
    """Journal only what is new, so that saying a thing again adds nothing."""
    accepted = {(s.anchor, s.tie, s.fingerprint) for s in known.snapshots}
    additions = {
        "tags": [tag for tag in note.tags if tag not in known.tags],
        "avoid": [each for each in note.avoid if each not in known.avoid],
        "pinned": note.pinned and not known.pinned,
        "private": note.private and not known.private,
        "anchors": [
            each.to_fields()
            for each in note.snapshots
            if (each.anchor, each.tie, each.fingerprint) not in accepted
        ],
    }
    news = {name: value for name, value in additions.items() if value}
    if "anchors" in news and note.basis:
        news["basis"] = [each.to_fields() for each in [*(known.basis or ()), *note.basis]]
    if news or (known.awaits_adoption and not note.derived):
        ledger.add("repeat", known.id, note.author, **news)
    echo(ledger, known, note.role)


def echo(ledger: Ledger, known: Entry, role: str | None) -> None:
    """The user and the agent have each said it. That counts once."""
    is_other_voice = role and known.role and role != known.role
    if is_other_voice and all(each["what"] != "echoed" for each in known.evidence):
        ledger.add("feedback", known.id, verdict="echoed", note=f"by the {role}")


def _replaced(ledger: Ledger, note: Note, memory_id: str) -> list[str]:
    old = [ledger.entry(each) for each in note.supersedes]
    if note.key and not note.derived:  # `renew` has archived the last holder, of very many
        old += [e for e in ledger.active_under(key_handle(note.key)) if _same_slot(e, note)]
    old = [entry for entry in old if memory_id not in (entry.id, *entry.superseded_by)]
    return list(dict.fromkeys(entry.id for entry in old))
