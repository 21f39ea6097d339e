"""Operations on memories that already exist."""

from collections.abc import Sequence

from yaad.code.workbench import Workbench
from yaad.freshness.assessment import Assessment
from yaad.freshness.basis import basis_today
from yaad.freshness.judge import Judge
from yaad.graph.projection import Projection
from yaad.model.arguments import check_text, check_weight
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound, one_of
from yaad.model.kinds import VERDICTS
from yaad.model.operations import key_handle
from yaad.model.relations import Link, make_link
from yaad.store.journals import Journals
from yaad.text.descriptions import short
from yaad.text.redaction import Redactor
from yaad.write.ledger import Ledger, writing
from yaad.write.merges import give_back


def switch(journals: Journals, given: str, operation: str, seen: Sequence[Entry] = ()) -> str:
    """Pin, unpin, forget or restore. Returns the whole id."""
    entry = journals.find(given)
    with writing(journals, entry.scope, seen) as ledger:
        entry = ledger.entry(entry.id)
        if operation == "restore":
            _check_restorable(ledger, entry)
        is_done = {
            "pin": entry.pinned,
            "unpin": not entry.pinned,
            "forget": entry.is_turned_down,
            "restore": not entry.forgotten,
        }
        if not is_done[operation]:
            ledger.add(operation, entry.id)
            if operation == "forget":
                ledger.withdraw_summaries(entry.id)
                ledger.unfold(entry)
                for each in ledger.links_of(entry.id) if entry.proposed else ():
                    if (each.source, each.relation) == (entry.id, "supersedes"):
                        ledger.unlink(each)  # it was no change of mind after all
    return entry.id


def advance(journals: Journals, given: str, state: str) -> str:
    """Change a task's state. Returns the whole id."""
    entry = journals.find(given)
    if entry.kind != "task":
        raise InvalidInput(
            f"{short(entry.id)} is no task: its kind is {entry.kind}. Give a task's id."
        )
    with writing(journals, entry.scope) as ledger:
        if ledger.entry(entry.id).state != state:
            ledger.add("advance", entry.id, state=state)
            if state == "done":
                ledger.withdraw_summaries(entry.id)
    return entry.id


def feedback(journals: Journals, given: str, verdict: str, note: str | None) -> str:
    """Returns the whole id."""
    verdict = one_of("verdict", verdict, VERDICTS)
    why = {} if note is None else {"note": Redactor().text(check_text("note", note))}
    entry = journals.find(given)
    with writing(journals, entry.scope) as ledger:
        ledger.add("feedback", entry.id, verdict=verdict, **why)
        if verdict != "helpful":
            ledger.withdraw_summaries(entry.id)
    return entry.id


def _check_restorable(ledger: Ledger, entry: Entry) -> None:
    if entry.status == "superseded":
        successor = entry.superseded_by[0]
        remedy = f"run `yaad unlink {short(successor)} supersedes {short(entry.id)}`"
        if successor in ledger.state(successor).purged:
            remedy = "remember it again"
        raise InvalidInput(
            f"{short(entry.id)} was superseded, not forgotten. To bring it back, {remedy}."
        )
    for other in (
        ledger.active_under(key_handle(entry.key)) if entry.key and not entry.superseded_by else ()
    ):
        if other.id != entry.id and other.scope == entry.scope != "session":
            raise InvalidInput(
                f"{short(other.id)} now has the key {entry.key!r}. Forget that one first."
            )


def confirm(
    journals: Journals,
    projection: Projection,
    bench: Workbench,
    given: str,
    seen: Sequence[Entry] = (),
) -> str:
    """Accept today's code for each anchor, and dismiss today's doubts."""
    entry = journals.find(given)
    if entry.status != "active":
        raise InvalidInput(
            f"{short(entry.id)} is {entry.status}. Only an active memory can be confirmed."
        )
    entries = projection.read(lambda view: view.with_surroundings({entry.id: entry}))
    assessment = Assessment(entries, Judge(bench))
    standing, vouched = assessment.standing(entry), entry.anchors()
    ties = {}
    if standing.entry.version == entry.version:  # an earlier one is shown only where it holds
        snapshots = [
            bench.snapshot(vouched[name][-1].tie, anchor.path, anchor.symbol, name)
            for name, anchor in standing.anchors.items()
            if anchor.state != "elsewhere"  # that code is not here to vouch for
        ]
        ties["anchors"] = [each.to_fields() for each in snapshots]
        if entry.is_refutable and len(snapshots) == len(vouched):
            ties["basis"] = [each.to_fields() for each in basis_today(bench, entry.text, snapshots)]
    with writing(journals, entry.scope, seen) as ledger:
        ledger.add("confirm", entry.id, doubts=list(assessment.doubts(entry).values()), **ties)
    return entry.id


def link(
    journals: Journals,
    source: str,
    relation: str,
    target: str,
    weight: float,
    seen: Sequence[Entry] = (),
) -> Link:
    scope, wanted = _read_link(journals, source, relation, target, check_weight(weight))
    with writing(journals, scope, seen) as ledger:
        if wanted not in ledger.state(wanted.source).links:
            ledger.link(wanted)
    return wanted


def unlink(
    journals: Journals, source: str, relation: str, target: str, seen: Sequence[Entry] = ()
) -> Link:
    scope, wanted = _read_link(journals, source, relation, target, 1.0)
    with writing(journals, scope, seen) as ledger:
        state = ledger.state(wanted.source, wanted.target)
        links = list(state.links)
        if wanted.target in state.entries[wanted.source].contradicts:
            # Rival successors conflict with no link between them.
            links.append(Link(wanted.source, "contradicts", wanted.target))
        for each in links:
            if _identity(each) == _identity(wanted):
                if each.relation == "supersedes":
                    give_back(ledger, each.source, each.target)
                ledger.unlink(each)
                return each
    raise NotFound(
        f"There is no such link. `yaad subgraph {short(wanted.source)}` shows those there are."
    )


def _identity(link: Link) -> tuple[str, ...]:
    """A contradiction has no direction."""
    ends = [link.source, link.target]
    return link.relation, link.label, *(sorted(ends) if link.relation == "contradicts" else ends)


def _read_link(
    journals: Journals, source: str, relation: str, target: str, weight: float
) -> tuple[str, Link]:
    name = Redactor().text(check_text("relation", relation))
    one, other = journals.find(source), journals.find(target)
    if (one.scope == "user") != (other.scope == "user"):
        raise InvalidInput(
            "User and project memories cannot be linked. Give two of the same scope."
        )
    return one.scope, make_link(one.id, name, other.id, weight)
