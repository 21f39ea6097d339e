"""The attention gate, which picks the events worth learning from; and extraction from those."""

from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from yaad.curation.consolidation.assisted.backlog import Run, Step
from yaad.curation.consolidation.findings import Finding, plan_findings
from yaad.curation.consolidation.news import News, Plan
from yaad.curation.replies import Statement, cited, consult
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS
from yaad.providers.language.chat import LanguageModel
from yaad.write.ledger import Ledger

_EVENTS = 16
_GATE = """These are turns and tool events from work on a software project.
Pick those that hold something which will still matter in a month: a decision, a rule, a preference,
the cause of a bug, a lasting fact. Leave out chatter, routine commands and reports of progress.
Reply as {"keep": ["id"]}."""
_EXTRACTION = """These are turns and tool events from work on a software project.
State what they establish that will still matter in a month. Most events establish nothing.
Write each memory as one sentence that stands alone, with the names of files and symbols as given,
and with the reason if one was given. Leave out guesses, questions, plans and reports of progress.
Its kind is decision, convention, preference, bug or fact. Cite the events that say it.
Reply as {"memories": [{"text": "…", "kind": "decision", "events": ["id"]}]}."""


class _Kept(BaseModel):
    keep: list[str]


class _Found(BaseModel):
    text: Statement
    kind: Literal["decision", "convention", "preference", "bug", "fact"]
    events: list[str] = Field(min_length=1)


class _Extracted(BaseModel):
    memories: list[_Found] = Field(max_length=2 * _EVENTS)


def _wants(news: News) -> list[Entry]:
    return [event for event in news.events if event.status == "active"]


def _think(run: Run, events: list[Entry]) -> list[Plan]:
    plans: list[Plan] = []
    if gate := run.models.choose("gate"):
        kept = cited(gate, consult(gate, _GATE, events, _Kept).keep, events)
        plans.append(partial(_unlearn, {event.id for event in events if event not in kept}))
        events = kept
    findings = []
    if model := run.models.choose("extraction"):
        for private in (False, True):  # apart, or a memory fit to share could tell of a private one
            if shown := [event for event in events if event.private == private]:
                reply = consult(model, _EXTRACTION, shown, _Extracted)
                findings += [_finding(model, found, shown) for found in reply.memories]
    return plans + plan_findings(run.projection, run.bench, findings)


def _finding(model: LanguageModel, found: _Found, shown: list[Entry]) -> Finding:
    origins = cited(model, found.events, shown)
    # Every brief shows the rules, so a tool's output or an agent's remark must not become one.
    is_rule = found.kind in ("convention", "preference")
    has_say = any(e.role != "agent" and not e.metadata.get("action") for e in origins)
    return Finding(
        found.text, "fact" if is_rule and not has_say else found.kind, origins, model.name
    )


def _unlearn(noise: set[str], ledger: Ledger) -> None:
    """Archive what the model-free cues made of nothing but noise. The events themselves stay."""
    for event in sorted(noise):
        for entry in ledger.derivatives(event):
            is_guess = entry.is_unvouched and entry.kind in CLAIM_KINDS and entry.kind != "skill"
            if is_guess and entry.status == "active" and noise.issuperset(entry.derived_from):
                ledger.add("forget", entry.id, reason="noise")
                ledger.withdraw_summaries(entry.id)


STEP = Step("extraction", _wants, _think, _EVENTS)
