"""Making one memory stand for two, and taking that back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from yaad.code.workbench import Workbench
from yaad.freshness.verdicts import judge
from yaad.model.entry import Entry, Snapshot
from yaad.model.errors import CycleError, InvalidInput
from yaad.model.relations import Link
from yaad.store.journals import Journals
from yaad.write.ledger import Ledger, writing


def merge(
    journals: Journals, bench: Workbench, keep: str, other: str, seen: Sequence[Entry] = ()
) -> str:
    """`keep` supersedes `other`, and gains its tags, anchors and pin. Returns the whole id.

    Of a duplicate it also gains the links and `avoid`. Those of a rival are about the opposite claim.
    """
    kept, merged = journals.find(keep), journals.find(other)
    is_rival = merged.id in kept.contradicts
    if {kept.status, merged.status} != {"active"} or not (is_rival or kept.scope == merged.scope):
        raise InvalidInput("Only active memories of one scope can be merged. Give two such.")
    if kept.private != merged.private and not is_rival:
        raise InvalidInput(
            "One is private and the other shared. Revise one with --private or --shared first."
        )
    anchors = _anchors_today(bench, kept, merged) if is_rival else merged.snapshots
    gains: dict[str, Any] = {
        "tags": [tag for tag in merged.tags if tag not in kept.tags],
        "anchors": [each.to_fields() for each in anchors if each not in kept.snapshots],
        "pinned": merged.pinned and not kept.pinned,
    }
    if avoid := [each for each in merged.avoid if each not in kept.avoid and not is_rival]:
        gains["avoid"] = avoid
    with writing(journals, kept.scope, seen) as ledger:
        ledger.link(Link(kept.id, "supersedes", merged.id))
        if kept.private or not merged.private:
            ledger.add("repeat", kept.id, merged=merged.id, **gains)
        own = ledger.links_of(kept.id)
        for link in () if is_rival else ledger.links_of(merged.id):
            ends = [kept.id if end == merged.id else end for end in (link.source, link.target)]
            moved = replace(link, source=ends[0], target=ends[1])
            if link.relation not in ("supersedes", "derived_from") and moved not in own:
                with suppress(CycleError):
                    ledger.link(moved, merged=merged.id)
    return kept.id


def give_back(ledger: Ledger, keep: str, other: str) -> None:
    """Take from `keep` what it gained by superseding `other`, before that link goes."""
    operations = sorted(ledger.writer.about([keep]), key=lambda op: op.clock)
    links = (op for op in operations if op.is_link and op.ends == (keep, other))
    since = max(op.clock for op in links if op.body["relation"] == "supersedes")
    for op in (op for op in operations if op.clock > since and op.body.get("merged") == other):
        if op.is_link:
            source, target = op.ends
            ledger.unlink(Link(source, op.body["relation"], target, 1, op.body.get("label", "")))
            continue
        kept, gained = ledger.entry(keep), op.body
        if gained.get("pinned") and kept.pinned:
            ledger.add("unpin", keep)
        if gained.get("avoid"):
            ledger.add("revise", keep, avoid=[x for x in kept.avoid if x not in gained["avoid"]])
        if gained.get("tags") or gained.get("anchors"):
            anchors = [each.to_fields() for each in kept.snapshots]
            basis = {} if kept.basis is None else {"basis": [e.to_fields() for e in kept.basis]}
            ledger.add(
                "revise",
                keep,
                tags=[tag for tag in kept.tags if tag not in gained.get("tags", ())],
                anchors=[each for each in anchors if each not in gained.get("anchors", ())],
                **basis,
            )


def _anchors_today(bench: Workbench, winner: Entry, loser: Entry) -> list[Snapshot]:
    """The loser vouched for code that the winner may never have been true of."""
    taken = {(each.path, each.symbol) for each in winner.snapshots}
    verdicts = (judge(bench, accepted) for accepted in loser.anchors().values())
    return [
        bench.snapshot(each.accepted[-1].tie, each.anchor.path, each.anchor.symbol)
        for each in verdicts
        if each.anchor.state not in ("gone", "elsewhere")
        and (each.anchor.path, each.anchor.symbol) not in taken
    ]
