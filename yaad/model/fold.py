"""State is a pure function of a set of operations: their order and repetition do not matter."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from yaad.model.entry import DEFAULT_CONFIDENCE, DERIVED_CONFIDENCE, Entry, Snapshot
from yaad.model.operations import ID_LENGTH, Operation, in_order
from yaad.model.relations import RELATIONS, Link

FIXED_FIELDS = ("workspace", "scope", "key", "role", "session", "source", "pinned", "derived")
REVISABLE_FIELDS = ("kind", "text", "tags", "topic", "metadata", "private", "entities", "avoid")
# What each piece of evidence makes of the confidence.
BELIEF: dict[str, Callable[[float], float]] = {
    "confirmed": lambda was: max(was + 0.1, DEFAULT_CONFIDENCE),
    "revised": lambda was: max(was, DEFAULT_CONFIDENCE),
    "echoed": lambda was: was + 0.1,
    "helpful": lambda was: was + 0.05,
    "contested": lambda was: was - 0.15,
    "outdated": lambda was: was * 0.5,
    "wrong": lambda was: was * 0.1,
}
_EVIDENCE_KEPT = 20
_FORMER_KEPT = 3


@dataclass
class State:
    """`earlier` holds the versions that a revision replaced, oldest first."""

    entries: dict[str, Entry] = field(default_factory=dict)
    earlier: dict[str, list[Entry]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    purged: set[str] = field(default_factory=set)


def fold(operations: Iterable[Operation], start: State | None = None) -> State:
    """Replay `operations`. Nothing is refused: what cannot apply yet has no effect.

    `start` is the fold of some memories' earlier operations, links aside. It is left as it is.
    """
    ordered, start = in_order(operations), start or State()
    state = State(
        {id: entry.copy() for id, entry in start.entries.items()},
        {id: list(versions) for id, versions in start.earlier.items()},
        purged=start.purged | {op.memory for op in ordered if op.type == "purge"},
    )
    changes = []
    for op in ordered:
        if op.type == "remember" and op.memory not in state.entries:
            if op.memory not in state.purged:
                state.entries[op.memory] = _create(op)
        elif not op.is_link:
            changes.append(op)
    for op in changes:
        if entry := state.entries.get(op.memory):
            _change(entry, op, state)
    for entry in state.entries.values():
        if entry.avoid and entry.basis:
            entry.basis = [each for each in entry.basis if not _is_avoided(each, entry.avoid)]
    _connect(state, _standing_links(ordered, state))
    _oppose_rival_successors(state, ordered)
    return state


def find_path(successors: Mapping[str, Iterable[str]], start: str, goal: str) -> list[str]:
    """The shortest chain from `start` to `goal`, both included; empty when there is none."""
    came_from = {start: start}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        if here == goal:
            path = [goal]
            while path[-1] != start:
                path.append(came_from[path[-1]])
            return path[::-1]
        for following in successors.get(here, ()):
            if following not in came_from:
                came_from[following] = here
                queue.append(following)
    return []


def _create(op: Operation) -> Entry:
    given = {name: op.body[name] for name in FIXED_FIELDS + REVISABLE_FIELDS if name in op.body}
    entry = Entry(id=op.memory, at=op.at, updated_at=op.at, author=op.author, **given)
    entry.origin = _origin(op)
    if entry.derived:
        entry.confidence = DERIVED_CONFIDENCE
        entry.adopted = bool(op.channel) or entry.pinned
        entry.proposed = op.body.get("proposed") is True and not entry.adopted
    _accept(entry, op)
    return entry


def _adopts(op: Operation) -> bool:
    is_rewording = op.type == "revise" and ("text" in op.body or op.body.get("private") is False)
    return op.author != "yaad" and (is_rewording or op.type in ("confirm", "pin", "repeat"))


def _change(entry: Entry, op: Operation, state: State) -> None:
    entry.adopted |= entry.derived and _adopts(op)
    is_taken_up = op.type == "feedback" and op.body["verdict"] in ("repeated", "echoed", "helpful")
    entry.proposed &= not (entry.adopted or is_taken_up)
    match op.type:
        case "revise":
            _revise(entry, op, state)
        case "remember" if all(
            op.body["text"] != known.text for known in [entry, *state.earlier.get(entry.id, ())]
        ):
            # Two people recorded one source, and the later saw a newer text.
            _revise(entry, op, state)
        case "remember" | "repeat":
            entry.tags = list(dict.fromkeys([*entry.tags, *op.body.get("tags", ())]))
            entry.avoid = list(dict.fromkeys([*entry.avoid, *op.body.get("avoid", ())]))
            entry.pinned |= op.body.get("pinned", False)
            entry.private |= op.body.get("private", False)
            _accept(entry, op)
        case "confirm":
            _weigh(entry, "confirmed", op)
            entry.dismissed_doubts = sorted({*entry.dismissed_doubts, *op.body.get("doubts", ())})
            _accept(entry, op)
        case "pin" | "unpin":
            entry.pinned = op.type == "pin"
        # A reason marks yaad's own doing, which never overrules a person who forgot it.
        case "forget" | "restore" if not (entry.is_turned_down and op.body.get("reason")):
            entry.forgotten = op.type == "forget"
            entry.retired_because = op.body.get("reason", "") if entry.forgotten else ""
        case "feedback" if op.body["verdict"] in BELIEF:
            _weigh(entry, op.body["verdict"], op, op.body.get("note"))
        case "advance":
            entry.state = op.body["state"]


def _revise(entry: Entry, op: Operation, state: State) -> None:
    was = entry.copy()
    was.former = []
    state.earlier.setdefault(entry.id, []).append(was)
    for name in REVISABLE_FIELDS:
        if name in op.body:
            setattr(entry, name, op.body[name])
    if "anchors" in op.body:
        entry.snapshots, entry.basis = [], None
        _accept(entry, op)
        if was.snapshots and was.text != entry.text and _code(was) != _code(entry):
            kept = Entry(was.id, text=was.text, version=was.version, updated_at=was.updated_at)
            kept.snapshots, kept.basis = was.snapshots, was.basis
            entry.former = [*entry.former[1 - _FORMER_KEPT :], kept]
    if "text" in op.body:
        entry.origin = _origin(op)
    if "text" in op.body and entry.is_disputed:
        _weigh(entry, "revised", op)
    entry.version += 1
    entry.updated_at = op.clock


def _origin(op: Operation) -> str | None:
    return f"{op.author or 'someone'} via {op.channel.partition(':')[0]}" if op.channel else None


def _weigh(entry: Entry, what: str, op: Operation, note: str | None = None) -> None:
    piece = {"what": what, "at": op.clock, "author": op.author, "note": note}
    if piece in entry.evidence[-1:]:
        return  # the doctor's copy of a lost operation, which a teammate has since brought back
    entry.confidence = min(1.0, max(0.01, round(BELIEF[what](entry.confidence), 3)))
    entry.evidence = [*entry.evidence[1 - _EVIDENCE_KEPT :], piece]


def _accept(entry: Entry, op: Operation) -> None:
    def joined(kept: list[Snapshot], name: str) -> list[Snapshot]:
        news = [Snapshot.from_fields(each, op.clock, op.origin) for each in op.body.get(name, ())]
        return [*(each for each in kept if each not in news), *dict.fromkeys(news)]

    entry.snapshots = joined(entry.snapshots, "anchors")
    if "basis" in op.body:
        named = {each["anchor"] for each in op.body["basis"]}
        entry.basis = joined([each for each in entry.basis or () if each.anchor in named], "basis")


def _is_avoided(snapshot: Snapshot, avoid: list[str]) -> bool:
    """A rule does not rest on what it quotes in order to forbid: removing the last use obeys it."""
    quoted = set(re.findall(r"\w+", snapshot.anchor))
    pieces = (set(re.findall(r"\w+", code)) for code in avoid)
    return snapshot.tie == "quoted" and any(p and (p <= quoted or quoted <= p) for p in pieces)


def _code(entry: Entry) -> set[str]:
    return {each.fingerprint for each in [*entry.snapshots, *(entry.basis or ())]}


def _standing_links(ordered: list[Operation], state: State) -> list[tuple[Link, Operation]]:
    """The links not withdrawn, oldest first. A conflict rests while one side supersedes the other."""
    standing: dict[tuple[str, str, str, str], tuple[Link, Operation]] = {}
    for op in ordered:
        if not op.is_link or op.body["relation"] not in RELATIONS:
            continue
        source, target = op.ends
        relation, label = op.body["relation"], op.body.get("label", "")
        if op.type == "unlink":
            standing.pop((source, relation, target, label), None)
        # A purged successor goes on retiring what it replaced.
        elif target in state.entries and (
            source in state.entries or (relation == "supersedes" and source in state.purged)
        ):
            weight, inferred = float(op.body.get("weight", 1)), op.body.get("inferred", False)
            link = Link(source, relation, target, weight, label, inferred)
            standing[source, relation, target, label] = link, op
    settled = {
        frozenset(op.ends) for link, op in standing.values() if link.relation == "supersedes"
    }
    return [
        (link, op)
        for link, op in standing.values()
        if link.relation != "contradicts" or frozenset(op.ends) not in settled
    ]


def _connect(state: State, links: list[tuple[Link, Operation]]) -> None:
    successors: dict[str, dict[str, list[str]]] = {name: {} for name in RELATIONS}
    contests = []
    for link, op in links:
        relation = RELATIONS[link.relation]
        if relation.acyclic:
            if find_path(successors[link.relation], link.target, link.source):
                continue
            successors[link.relation].setdefault(link.source, []).append(link.target)
        source, target = state.entries.get(link.source), state.entries[link.target]
        if source and source.workspace != target.workspace:
            continue
        if link.relation == "supersedes":
            target.superseded_by.append(link.source)
        if source is None:
            continue
        state.links.append(link)
        if link.inferred:  # doubt does not travel along a guess
            continue
        if link.relation in ("depends_on", "derived_from"):
            getattr(source, link.relation).append(target.id)
        if relation.dependant == "source":
            source.rests_on.append(target.id)
        elif relation.dependant == "target":
            target.rests_on.append(source.id)
        elif link.relation == "contradicts":
            _oppose(source, target)
            contests.append((source, target, op))
    for source, target, op in contests:
        if source.status == "active":
            _weigh(target, "contested", op, f"by {source.id[:ID_LENGTH]}")


def _oppose_rival_successors(state: State, ordered: list[Operation]) -> None:
    """Two that replaced one memory unaware of each other conflict, until someone says not."""
    denials = (op for op in ordered if op.type == "unlink" and op.body["relation"] == "contradicts")
    settled = {frozenset(op.ends) for op in denials}
    for entry in state.entries.values():
        rivals = [state.entries[each] for each in entry.superseded_by if each in state.entries]
        for one, other in combinations(rivals, 2):
            if frozenset((one.id, other.id)) not in settled:
                _oppose(one, other)


def _oppose(one: Entry, other: Entry) -> None:
    one.contradicts = sorted({*one.contradicts, other.id})
    other.contradicts = sorted({*other.contradicts, one.id})
