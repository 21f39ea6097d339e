"""Starting and ending sessions. The end is an extractive summary, which hands over to the next."""

from collections import Counter

from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.kinds import SUMMARY_SOURCE
from yaad.model.relations import Link
from yaad.sessions.recaps import Record, read_record
from yaad.store.journals import Journals
from yaad.store.usage import Usage
from yaad.text.descriptions import counted, one_line
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import writing

_QUOTE_CHARACTERS = 160
_FILES_NAMED = 8


def open_session(journals: Journals, projection: Projection, usage: Usage, session: str) -> None:
    """Close the others, which may have died. One that lives on opens again, and loses nothing."""
    for other, sitting in usage.sittings().items():
        if other != session and sitting.ended is None:
            end(journals, projection, usage, other)
    usage.note_session(session, ended=False)


def end(journals: Journals, projection: Projection, usage: Usage, session: str) -> None:
    record = read_record(projection, usage, session)
    if record.ended:
        return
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
    """What was learned is counted and not quoted, since a quotation would outlive its truth."""
    events = [event for event in record.events if event.status == "active"]
    turns = [event for event in events if not event.metadata.get("action")]
    asked = [event for event in turns if event.role == "user"]
    quotes = [("Asked", event) for event in asked[:1]] + [("Then", e) for e in asked[1:][-1:]]
    quotes += [("Last said", event) for event in turns if event.role != "user"][-1:]
    quotes += [("Still failing", event) for event in record.still_failing[-2:]]
    if not quotes:
        quotes = [("Last did", event) for event in events[-1:]]

    lines = [f"{label}: {one_line(event.text, _QUOTE_CHARACTERS)}" for label, event in quotes]
    if files := record.files:
        more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
        lines.append(f"Touched: {', '.join(files[:_FILES_NAMED])}{more}")
    kinds = Counter(
        "open task" if entry.task_state not in (None, "done") else entry.kind
        for entry in record.learned
    )
    if kinds:
        lines.append(f"Noted: {', '.join(counted(n, kind) for kind, n in kinds.items())}")
    return "\n".join(lines), [event for _, event in quotes]
