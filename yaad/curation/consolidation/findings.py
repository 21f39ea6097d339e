"""Events into decisions, conventions, bugs and facts: add, update, retire or nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from yaad.code.workbench import Workbench
from yaad.curation.consolidation.news import News, Plan
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.operations import digest, wording_handle
from yaad.model.relations import Link
from yaad.model.wording import wording
from yaad.store.search_index import Filter
from yaad.text.assertions import is_assertion, names_a_cause, sentences, statements
from yaad.text.contradictions import contradicts
from yaad.text.descriptions import one_line
from yaad.text.tokenizer import content_terms, overlap
from yaad.write.anchors import ground
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import Ledger
from yaad.write.neighbours import are_apart, link_conflicts, neighbours
from yaad.write.notes import Note
from yaad.write.reconciliation import echo

_RECURS = 3
# Shares of terms in common.
_RESTATED = 0.5
_KNOWN = 0.7
_SAME_FAILURE = 0.8
_COMPARED = 20
_FEWEST_TERMS = 3


@dataclass
class Finding:
    text: str
    kind: str | None
    origins: list[Entry]
    model: str | None = None


def plan(projection: Projection, bench: Workbench, news: News) -> list[Plan]:
    found = [
        Finding(text, kind, [event])
        for event in news.events
        if not event.metadata.get("action")
        for kind, text in statements(event.text, event.role)
    ]
    stated = {finding.origins[0].id for finding in found}
    others = [event for event in news.events if event.id not in stated]
    found += projection.read(lambda view: list(_recurring(view, others)))
    return plan_findings(projection, bench, found)


def plan_findings(projection: Projection, bench: Workbench, findings: list[Finding]) -> list[Plan]:
    notes: list[tuple[Note, list[Entry]]] = []
    for finding in findings:
        last = finding.origins[-1]
        given = {"text": finding.text, "kind": finding.kind, "role": last.role}
        source = f"derived:{digest(finding.origins[0].id, wording(finding.text))}"
        try:
            note = derived_note(source, {**given, "session": last.session}, finding.origins)
        except InvalidInput:  # nothing of it is left after redaction
            continue
        note.at = last.at
        note.metadata = {"model": finding.model} if finding.model else {}
        notes.append((note, finding.origins))
    if not notes:
        return []
    ground([note for note, _ in notes], bench)
    near = projection.read(lambda view: [neighbours(view, note) for note, _ in notes])
    kept: list[str] = []
    return [partial(_keep, *note, *each, kept) for note, each in zip(notes, near, strict=True)]


def _keep(
    note: Note,
    origins: list[Entry],
    similar: list[str],
    opposed: list[str],
    kept: list[str],
    ledger: Ledger,
) -> None:
    """`kept` gathers this batch's additions, which the search index has yet to see."""
    worded = {op.memory for op in ledger.writer.under([wording_handle(note.text)])}
    ids = {*similar, *opposed, *kept, *worded}
    known = [e for id, e in ledger.state(*ids).entries.items() if id in ids and e.kind != "event"]
    known = [entry for entry in known if entry.workspace == ledger.workspace]
    if any(e.id in worded and e.is_turned_down for e in known):
        return  # a person has turned this down
    earlier = (each for event in origins if note.metadata for each in ledger.derivatives(event.id))
    if any(each.is_turned_down and each.kind != "summary" for each in earlier):
        return  # and a model must not bring it back in other words
    known = [entry for entry in known if entry.status == "active"]
    known = [entry for entry in known if not are_apart(note.snapshots, entry.snapshots)]
    against = [entry for entry in known if contradicts(note.text, entry.text)]
    for entry in known:
        if entry not in against and overlap(entry.text, note.text) >= _KNOWN:
            if entry.id in worded:
                echo(ledger, entry, note.role)
            return
    if memory_id := derive(ledger, note, origins):
        kept.append(memory_id)
        for old in against:
            if old.is_unvouched and old.at <= origins[-1].at:
                ledger.link(Link(memory_id, "supersedes", old.id))
        link_conflicts(ledger, memory_id, [entry.id for entry in against])


def _recurring(view: View, events: list[Entry]) -> Iterator[Finding]:
    """What was stated three times is a fact, and a failure seen in three sessions is a bug."""
    only = Filter(view.workspace, kinds=["event"], scopes=["project"])
    settled: set[str] = set()
    for event in events:
        if event.id in settled or not (kind := _could_recur(event)):
            continue
        words = content_terms(event.text)[: limits.QUERY_TERMS]
        cards = view.search.matching(words, only, _COMPARED)
        others = view.entries(card.id for card, _ in cards).values()
        least = _RESTATED if kind == "fact" else _SAME_FAILURE
        alike = [
            e for e in others if _could_recur(e) == kind and overlap(e.text, event.text) >= least
        ]
        alike.sort(key=lambda entry: (entry.at, entry.id))
        occasions = {entry.session if kind == "bug" else entry.id for entry in alike}
        if len(occasions) >= _RECURS:
            settled |= {entry.id for entry in alike}
            cited = alike[:_RECURS]  # it may quote only these, or a purge would miss it
            text = max(cited, key=lambda e: sum(overlap(e.text, o.text) for o in alike)).text
            said = text if kind == "fact" else f"Fails repeatedly: {one_line(text, 280)}"
            yield Finding(said, kind, cited)


def _could_recur(event: Entry) -> str | None:
    """The kind that it would become."""
    if event.metadata.get("outcome") == "failure":
        # A command alone says nothing of what is wrong, and tests fail in the course of any work.
        return "bug" if names_a_cause(event.text) else None
    is_sentence = list(sentences(event.text)) == [event.text]
    is_telling = len(content_terms(event.text)) >= _FEWEST_TERMS and is_assertion(event.text)
    return "fact" if is_sentence and is_telling and not event.metadata.get("action") else None
