"""The decisions, conventions, bugs and facts that events state, or show by recurring."""

from collections.abc import Iterator

from yaad.code.workbench import Workbench
from yaad.curation.consolidation.findings import Finding, plan_findings, plan_retirements
from yaad.curation.consolidation.news import News, Plan
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.store.search_index import Filter
from yaad.text.assertions import assertions, is_plain_fact
from yaad.text.descriptions import one_line
from yaad.text.failures import names_a_cause
from yaad.text.tokenizer import content_terms, overlap

_RECURS = 3
_RESTATED, _SAME_FAILURE = 0.5, 0.8  # shares of terms in common
_COMPARED = 20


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
    return plan_findings(projection, bench, found) + plan_retirements(projection, written)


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
