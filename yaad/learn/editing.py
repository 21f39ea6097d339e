"""Operations on memories that already exist."""

from yaad.learn.deriving import withdraw_summaries
from yaad.learn.ledger import Ledger, find, writing
from yaad.learn.redaction import Redactor
from yaad.model.checks import check_text, check_weight
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.kinds import KINDS
from yaad.model.operations import key_handle, now
from yaad.model.relations import Link, make_link
from yaad.projection.freshness import Assessment
from yaad.projection.store import Store


def switch(store: Store, given: str, operation: str) -> str:
    """Pin, unpin, forget or restore. Returns the whole id."""
    entry = find(store, given)
    with writing(store, entry.scope) as ledger:
        entry = ledger.entry(entry.id)
        if operation == "restore":
            _check_restorable(ledger, entry)
        is_on = entry.pinned if operation in ("pin", "unpin") else entry.forgotten
        if is_on != (operation in ("pin", "forget")):
            ledger.add(operation, entry.id)
            if operation == "forget":
                withdraw_summaries(ledger, entry.id)
    return entry.id


def advance(store: Store, given: str, state: str) -> str:
    """Change a task's state. Returns the whole id."""
    entry = find(store, given)
    if entry.kind != "task":
        raise InvalidInput(
            f"{entry.id[:8]} is no task: its kind is {entry.kind}. Give a task's id."
        )
    with writing(store, entry.scope) as ledger:
        if ledger.entry(entry.id).state != state:
            ledger.add("advance", entry.id, state=state)
    return entry.id


def _check_restorable(ledger: Ledger, entry: Entry) -> None:
    if entry.status == "superseded":
        successor = entry.superseded_by[0]
        remedy = f"run `yaad unlink {successor[:8]} supersedes {entry.id[:8]}`"
        if successor in ledger.state(successor).purged:
            remedy = "remember it again"
        raise InvalidInput(
            f"{entry.id[:8]} was superseded, not forgotten. To bring it back, {remedy}."
        )
    for other in (
        ledger.active_under(key_handle(entry.key)) if entry.key and not entry.superseded_by else ()
    ):
        if other.id != entry.id and other.scope == entry.scope != "session":
            raise InvalidInput(
                f"{other.id[:8]} now has the key {entry.key!r}. Forget that one first."
            )


def confirm(store: Store, given: str) -> str:
    """Accept today's code for each anchor, and dismiss today's doubts."""
    entry = find(store, given)
    if entry.status != "active":
        raise InvalidInput(
            f"{entry.id[:8]} is {entry.status}. Only an active memory can be confirmed."
        )
    entries = store.read(lambda view: view.with_surroundings({entry.id: entry}))
    with store.bench() as bench:
        assessment = Assessment(entries, bench)
        anchors = entry.anchors()
        snapshots = [
            bench.snapshot(anchors[name][-1].tie, verdict.anchor.path, verdict.anchor.symbol, name)
            for name, verdict in assessment.verdicts(entry).items()
            if verdict.anchor.state != "elsewhere"  # that code is not here to vouch for
        ]
        doubts = list(assessment.doubts(entry).values())
    with writing(store, entry.scope) as ledger:
        ledger.add(
            "confirm", entry.id, anchors=[each.to_fields() for each in snapshots], doubts=doubts
        )
    return entry.id


def link(store: Store, source: str, relation: str, target: str, weight: float) -> Link:
    scope, wanted = _read_link(store, source, relation, target, check_weight(weight))
    with writing(store, scope) as ledger:
        if wanted not in ledger.state(wanted.source).links:
            ledger.link(wanted)
    store.settle()
    return wanted


def unlink(store: Store, source: str, relation: str, target: str) -> Link:
    scope, wanted = _read_link(store, source, relation, target, 1.0)
    with writing(store, scope) as ledger:
        for each in ledger.state(wanted.source, wanted.target).links:
            # A contradiction has no direction.
            ends = {(each.source, each.target)}
            ends |= {(each.target, each.source)} if each.relation == "contradicts" else set()
            if (each.relation, each.label) == (wanted.relation, wanted.label) and (
                wanted.source,
                wanted.target,
            ) in ends:
                ledger.add(
                    "unlink",
                    each.source,
                    relation=each.relation,
                    target=each.target,
                    label=each.label,
                )
                break
        else:
            raise NotFound(
                f"There is no such link. `yaad subgraph {wanted.source[:8]}` shows those there are."
            )
    store.settle()
    return each


def expire(store: Store, *, dry_run: bool) -> list[Entry]:
    """Archive the session-scope memories that have had their time. Pins are spared."""
    oldest = now() - store.settings.decay_session_hours * 3600 * 10**6
    active = store.read(lambda view: view.listing(store.workspace, ["active"], KINDS)).values()
    expired = [e for e in active if e.scope == "session" and e.updated_at < oldest and not e.pinned]
    if expired and not dry_run:
        with writing(store, "session") as ledger:
            for entry in expired:
                ledger.add("forget", entry.id, reason="expired")
                entry.forgotten = True
        store.settle()
    return expired


def _read_link(
    store: Store, source: str, relation: str, target: str, weight: float
) -> tuple[str, Link]:
    name = Redactor().text(check_text("relation", relation))
    one, other = find(store, source), find(store, target)
    if (one.scope == "user") != (other.scope == "user"):
        raise InvalidInput(
            "User and project memories cannot be linked. Give two of the same scope."
        )
    return one.scope, make_link(one.id, name, other.id, weight)
