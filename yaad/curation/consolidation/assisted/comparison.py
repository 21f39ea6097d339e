"""Weighs each memory that yaad drew from events against those like it: add, update, retire or nothing."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import BaseModel

from yaad.curation.consolidation.assisted.backlog import Run, Step
from yaad.curation.consolidation.news import News, Plan
from yaad.curation.replies import Statement, cited, consult
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.relations import Link
from yaad.providers.failures import Unusable
from yaad.store.search_index import Filter
from yaad.text.tokenizer import content_terms
from yaad.write.anchors import ground
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import Ledger
from yaad.write.notes import Note

_COMPARED = 6
_MERGED = "derived:merged:"
_TASK = """The first record is a new memory about a software project. The others are already known.
Choose one action, and "add" if in doubt:
"add": it is about something else, or all of them can hold.
"nothing": the target already says all of it.
"update": it adds detail to the target. Give as "text" one sentence that says both.
"retire": it shows that the target is no longer true.
Reply as {"action": "add", "target": "id, or null for add", "text": null}."""


class _Verdict(BaseModel):
    action: Literal["add", "nothing", "update", "retire"]
    target: str | None = None
    text: Statement | Literal[""] | None = None


def _wants(news: News) -> list[Entry]:
    drawn = (entry for entry in news.claims if entry.is_unvouched and entry.kind != "skill")
    return [entry for entry in drawn if not (entry.source or "").startswith(_MERGED)]


def _think(run: Run, entries: list[Entry]) -> list[Plan]:
    (new,) = entries
    known = run.projection.read(partial(_alike, new))
    private = run.withheld(entry.id for entry in known)
    known = [entry for entry in known if entry.id not in private and entry.private == new.private]
    if not (known and new.is_unvouched and (model := run.models.choose("consolidation"))):
        return []
    verdict = consult(model, _TASK, [new, *known], _Verdict)
    if verdict.action == "add":
        return []
    old = cited(model, [verdict.target or ""], known)[0]
    if verdict.action != "nothing" and old.at > new.at:
        return []  # the past never retires the present
    merged = None
    if verdict.action == "update":
        if not verdict.text:
            raise Unusable(f"The reply of {model.name} gives no text. Try another model.")
        given = {"text": verdict.text, "kind": new.kind, "metadata": {"model": model.name}}
        merged = replace(derived_note(_MERGED + new.id, given, [new, old]), at=new.at)
        ground([merged], run.bench)
    return [partial(_act, verdict.action, new, old, merged)]


def _alike(new: Entry, view: View) -> list[Entry]:
    only = Filter(view.workspace, kinds=CLAIM_KINDS, scopes=["project"])
    cards = view.search.matching(content_terms(new.text)[: limits.QUERY_TERMS], only, _COMPARED)
    return list(view.entries(card.id for card, _ in cards if card.id != new.id).values())


def _act(action: str, new: Entry, old: Entry, merged: Note | None, ledger: Ledger) -> None:
    today = ledger.state(new.id, old.id).entries
    for read in (new, old):  # a person may have been at them while the model thought
        if not (entry := today.get(read.id)) or (entry.status, entry.text) != ("active", read.text):
            return
    new, old = today[new.id], today[old.id]
    if not new.is_unvouched:
        return
    if action == "nothing":
        ledger.add("forget", new.id, reason="already known")
        ledger.withdraw_summaries(new.id)
        return
    successor = new.id
    if merged:
        events = [today[id] for id in new.derived_from if id in today]
        if not (made := derive(ledger, merged, [*events, new, old])):
            return
        ledger.link(Link(successor := made, "supersedes", new.id))
    if old.is_unvouched:
        ledger.link(Link(successor, "supersedes", old.id))
    elif not _were_in_conflict(ledger, successor, old.id):
        ledger.link(Link(successor, "contradicts", old.id))  # which is what `review` raises


def _were_in_conflict(ledger: Ledger, *pair: str) -> bool:
    """Then it is in review already, or a person has settled it."""
    links = (op for op in ledger.writer.about(pair) if op.is_link)
    return any(op.body["relation"] == "contradicts" and {*op.ends} == {*pair} for op in links)


STEP = Step("consolidation", _wants, _think, 1)
