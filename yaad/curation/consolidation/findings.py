"""What becomes of a finding beside what is known: add, propose, update, retire or nothing."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from yaad.code.workbench import Workbench
from yaad.curation.consolidation.news import Plan
from yaad.curation.topics import topic_for
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import CycleError, InvalidInput
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.operations import digest, wording_handle
from yaad.model.relations import Link
from yaad.model.wording import wording
from yaad.store.search_index import Filter
from yaad.text.contradictions import contradicts
from yaad.text.subjects import gist, overtakes, say_the_same
from yaad.text.tokenizer import overlap
from yaad.write.anchors import ground
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import Ledger
from yaad.write.neighbours import are_apart, link_conflicts, neighbours
from yaad.write.notes import Note
from yaad.write.reconciliation import echo

_KNOWN = 0.7  # the share of terms in common
_COMPARED = 20
_CHOICES = ("decision", "convention", "preference")


@dataclass
class Finding:
    text: str
    kind: str | None
    origins: list[Entry]
    model: str | None = None
    is_sure: bool = True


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


def plan_retirements(projection: Projection, written: list[Entry]) -> list[Plan]:
    guesses = projection.read(lambda view: _guesses_near(view, [e.text for e in written]))
    return [partial(_retire, *pair) for pair in zip(written, guesses, strict=True) if pair[1]]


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
