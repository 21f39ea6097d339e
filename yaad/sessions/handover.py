"""Starting and ending sessions. The end is an extractive summary, which hands over to the next."""

import re
from collections import Counter

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.kinds import SUMMARY_SOURCE
from yaad.model.relations import Link
from yaad.sessions.record import Record, read_record
from yaad.store.journals import Journals
from yaad.store.usage import Usage
from yaad.text.assertions import assertions, sentences
from yaad.text.descriptions import counted, one_line
from yaad.text.subjects import share_a_subject
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import writing

_QUOTE_CHARACTERS = 160
_FILES_NAMED = 8
_TURNS = 3
_LEFT = re.compile(
    r"\b(?:still|remain\w*|left to|not yet|yet to|to-?do|next|haven't|have not|didn't|did not|couldn't"
    r"|could not|not done|follow-up|outstanding)\b|^left\b",
    re.IGNORECASE,
)


def open_session(journals: Journals, projection: Projection, usage: Usage, session: str) -> None:
    """Close the others, which may have died. One that lives on opens again, and loses nothing."""
    for other, sitting in usage.sittings().items():
        if other != session and sitting.ended is None:
            end(journals, usage, read_record(projection, usage, other, View.recorded_in))
    usage.note_session(session, ended=False)


def end(journals: Journals, usage: Usage, record: Record) -> None:
    if record.ended:
        return
    session = record.id
    text, quoted = _summarise(record)
    if text:
        with writing(journals, "project") as ledger:
            given = {"text": text, "kind": "summary", "session": session}
            note = derived_note(SUMMARY_SOURCE + session, given, quoted)
            if summary := derive(ledger, note, quoted):
                linked = {link.target for link in ledger.state(summary).links}
                for entry in record.learned:
                    if entry.id not in linked and entry.scope != "user":
                        ledger.link(Link(summary, "mentions", entry.id))
    usage.note_session(session, ended=True, started=record.started)


def _summarise(record: Record) -> tuple[str, list[Entry]]:
    """What was asked, done, decided and left. It is withdrawn if a memory that it quotes changes."""
    events = [event for event in record.events if event.status == "active"]
    turns = [event for event in events if not event.metadata.get("action")]
    asked = [event for event in turns if event.role == "user"]
    replies = [event for event in turns if event.role != "user"]
    quotes = [("Asked", e.text, e) for e in asked[:1]] + [
        ("Then", e.text, e) for e in asked[1:][-1:]
    ]
    quotes += [("Done", said, e) for e in replies if (said := _sentences(e, left=False))][-_TURNS:]
    quotes += [("Decided", *each) for each in _decisions(record, turns)]
    quotes += [("Left", said, e) for e in replies[-1:] if (said := _sentences(e, left=True))]
    quotes += [("Still failing", event.text, event) for event in record.still_failing[-2:]]
    quotes = quotes or [("Last did", event.text, event) for event in events[-1:]]

    lines = [f"{label}: {one_line(text, _QUOTE_CHARACTERS)}" for label, text, _ in quotes]
    if files := record.files:
        more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
        lines.append(f"Touched: {', '.join(files[:_FILES_NAMED])}{more}")
    kinds = Counter(
        "open task" if entry.task_state not in (None, "done") else entry.kind
        for entry in record.learned
    )
    if kinds:
        lines.append(f"Noted: {', '.join(counted(n, kind) for kind, n in kinds.items())}")
    return "\n".join(lines), [event for *_, event in quotes]


def _sentences(reply: Entry, *, left: bool) -> str:
    """Those on what is left to do; or the others."""
    telling = (each for each in sentences(reply.text) if len(each.split()) > 1 and each[0] != "#")
    return " ".join(each for each in telling if bool(_LEFT.search(each)) == left)


def _decisions(record: Record, turns: list[Entry]) -> list[tuple[str, Entry]]:
    """Those that were remembered, or else those that were spoken; and not since overtaken."""
    made = [(e.text, e) for e in record.learned if e.kind == "decision" and e.is_shareable] or [
        (each.text, turn)
        for turn in turns
        for each in assertions(turn.text, turn.role)
        if each.kind == "decision"
    ]
    last = made[-_TURNS:]
    return [
        e
        for at, e in enumerate(last)
        if not any(share_a_subject(t, e[0]) for t, _ in last[at + 1 :])
    ]
