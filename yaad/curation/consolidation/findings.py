"""Events into decisions, conventions, bugs and facts: add, propose, update, retire or nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from yaad.code.workbench import Workbench
from yaad.curation.consolidation.news import News, Plan
from yaad.curation.topics import topic_for
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.errors import CycleError, InvalidInput
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.operations import digest, wording_handle
from yaad.model.relations import Link
from yaad.model.wording import wording
from yaad.store.search_index import Filter
from yaad.text.assertions import assertions, is_plain_fact
from yaad.text.contradictions import contradicts
from yaad.text.descriptions import one_line
from yaad.text.failures import names_a_cause
from yaad.text.subjects import gist, overtakes, say_the_same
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
_CHOICES = ("decision", "convention", "preference")


@dataclass
class Finding:
    text: str
    kind: str | None
    origins: list[Entry]
    model: str | None = None
    is_sure: bool = True


def plan(projection: Projection, bench: Workbench, news: News, mended: set[str]) -> list[Plan]:
    """`mended` are the failures that a command was seen to cure."""
    found = [
        Finding(each.text, each.kind, [event], is_sure=each.is_sure)
        for event in news.events
        if not event.metadata.get("action")
        for each in assertions(event.text, event.role)
    ]
    stated = {finding.origins[0].id for finding in found}
    stated |= mended
    others = [event for event in news.events if event.id not in stated]
    found += projection.read(lambda view: list(_recurring(view, others)))
    written = [each for each in news.claims if not each.derived]
    guesses = projection.read(lambda view: _guesses_near(view, [e.text for e in written]))
    retiring = [partial(_retire, *pair) for pair in zip(written, guesses, strict=True) if pair[1]]
    return [*plan_findings(projection, bench, found), *retiring]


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
        note.at, note.proposed = last.at, not finding.is_sure
        note.metadata = {"model": finding.model} if finding.model else {}
        notes.append((note, finding.origins))
    if not notes:
        return []
    ground([note for note, _ in notes], bench)

    def look(view: View) -> list[tuple[list[str], list[str]]]:
        for note, _ in notes:
            note.topic = topic_for(view, note.text, note.entities)
        return [neighbours(view, note) for note, _ in notes]

    near, guesses = projection.read(
        lambda view: (look(view), _guesses_near(view, [note.text for note, _ in notes]))
    )
    kept: list[str] = []
    return [
        partial(_keep, *note, [*similar, *guessed], opposed, kept)
        for note, (similar, opposed), guessed in zip(notes, near, guesses, strict=True)
    ]


def _guesses_near(view: View, texts: list[str]) -> list[list[str]]:
    """For each text, what yaad derived that has words of it."""
    only = Filter(view.workspace, kinds=CLAIM_KINDS, authors=["yaad"])
    if not view.search.newest(only, 1):
        return [[] for _ in texts]
    words = (
        view.search.telling([*gist(text).terms, *gist(text).abandoned], least=1) for text in texts
    )
    return [[card.id for card, _ in view.search.matching(w, only, _COMPARED)] for w in words]


def _retire(claim: Entry, guesses: list[str], ledger: Ledger) -> None:
    """What someone has written replaces yaad's own wording of it, and what it overtakes."""
    entries = ledger.state(claim.id, *guesses).entries
    for old in (entries[id] for id in guesses if id in entries and claim.id in entries):
        is_open = old.is_unvouched and old.status == entries[claim.id].status == "active"
        if is_open and old.at <= claim.at and not are_apart(claim.snapshots, old.snapshots):
            is_reworded = old.proposed and _covers(claim.text, old.text)
            if is_reworded or _goes_against(claim.text, claim.kind, old):
                with suppress(CycleError):
                    ledger.link(Link(claim.id, "supersedes", old.id))


def _covers(text: str, proposal: str) -> bool:
    wanted = gist(proposal).subject
    return len(wanted & gist(text).terms) >= _KNOWN * len(wanted) > 0


def _goes_against(text: str, kind: str | None, old: Entry) -> bool:
    is_a_choice = kind in _CHOICES and old.kind in _CHOICES
    return contradicts(text, old.text) or (is_a_choice and overtakes(text, old.text))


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
    ids = {*similar, *opposed, *kept[-_COMPARED:], *worded}
    known = [e for id, e in ledger.state(*ids).entries.items() if id in ids and e.kind != "event"]
    known = [entry for entry in known if entry.workspace == ledger.workspace]
    if any(e.id in worded and e.is_turned_down for e in known):
        return  # a person has turned this down
    earlier = (each for event in origins if note.metadata for each in ledger.derivatives(event.id))
    if any(each.is_turned_down and each.kind != "summary" for each in earlier):
        return  # and a model must not bring it back in other words
    known = [entry for entry in known if entry.status == "active"]
    known = [entry for entry in known if not are_apart(note.snapshots, entry.snapshots)]
    against = [entry for entry in known if _goes_against(note.text, note.kind, entry)]
    for entry in (each for each in known if each not in against):
        is_covered = (note.proposed and _covers(entry.text, note.text)) or (
            entry.proposed and _covers(note.text, entry.text)
        )
        if (
            is_covered
            or overlap(entry.text, note.text) >= _KNOWN
            or say_the_same(entry.text, note.text)
        ):
            if entry.proposed and (entry.session != note.session or not note.proposed):
                ledger.add("feedback", entry.id, "yaad", verdict="repeated")
            elif entry.id in worded:
                echo(ledger, entry, note.role)
            return
    replaced = [old for old in against if old.is_unvouched and old.at <= origins[-1].at]
    if note.kind == "decision" and any(not old.proposed for old in replaced):
        note.proposed = False  # or the brief would have neither
    if memory_id := derive(ledger, note, origins):
        kept.append(memory_id)
        for old in replaced:
            ledger.link(Link(memory_id, "supersedes", old.id))
        link_conflicts(ledger, memory_id, [entry.id for entry in against])


def _recurring(view: View, events: list[Entry]) -> Iterator[Finding]:
    """What was stated three times is a fact, and a failure seen in three sessions may be a bug."""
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
            yield Finding(said, kind, cited, is_sure=kind == "fact")


def _could_recur(event: Entry) -> str | None:
    """The kind that it would become."""
    if event.metadata.get("outcome") == "failure":
        # A command alone says nothing of what is wrong, and tests fail in the course of any work.
        return "bug" if names_a_cause(event.text) else None
    return "fact" if not event.metadata.get("action") and is_plain_fact(event.text) else None
