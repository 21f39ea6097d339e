"""What may leave this machine, and what may enter it."""

from collections.abc import Callable, Collection

from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.fold import State, fold
from yaad.model.kinds import COMPACTED
from yaad.model.operations import Operation, in_order
from yaad.store.transactions import Reader

_HOUSEKEEPING = (COMPACTED, "expired")  # it follows this machine's use
_OPENING = ("remember", "confirm", "pin", "repeat")


def shareable(
    reader: Reader,
    operations: Collection[Operation],
    already_shared: Callable[[set[str]], set[str]] = lambda ids: set(),
) -> list[Operation]:
    """Those that concern only shareable memories, or shared ones that were purged.

    yaad 0.1 shared what it derived. What the team has of that goes on being kept in step.
    """
    everything = reader.about({end for op in operations for end in op.ends})
    history = in_order(op for op in everything if not op.is_link)
    entries = fold(history).entries
    allowed = {id for id, entry in entries.items() if entry.is_shareable}
    if waiting := {id for id in allowed if entries[id].awaits_adoption}:
        allowed -= waiting - already_shared(waiting)
    # Only a word spoken here makes public what was made private here.
    own = {
        op.memory: op.body["private"] for op in history if "private" in op.body and not op.channel
    }
    allowed -= {id for id, private in own.items() if private}
    allowed |= {op.memory for op in history if op.type == "purge" and op.body.get("shared")}
    return [
        op
        for op in operations
        if allowed.issuperset(op.ends)
        and op.type != "blank"
        and not op.body.get("local")
        and not (op.type == "forget" and op.body.get("reason") in _HOUSEKEEPING)
    ]


def with_history(reader: Reader, news: Collection[Operation]) -> list[Operation]:
    """The news, and the past of each memory that the news may have made shareable."""
    opening = {
        op.memory
        for op in news
        if op.type in _OPENING or {"private", "kind", "text"} & op.body.keys()
    }
    return in_order([*news, *reader.about(opening)])


def check_incoming(op: Operation, known: State) -> None:
    """Raises InvalidInput for one that reaches beyond the memories that a team shares."""
    claimed = Entry(
        "", **{name: op.body[name] for name in ("workspace", "scope") if name in op.body}
    )
    for entry in [claimed, *(known.entries[end] for end in op.ends if end in known.entries)]:
        if entry.workspace or entry.scope != "project" or entry.kind == "event":
            raise InvalidInput(
                "It concerns a workspace, a session or an event, which are never shared."
            )
    kind = op.body.get("kind")
    if kind == "event" or (kind == "summary" and op.body.get("derived")):
        raise InvalidInput("It is an event or one of yaad's summaries, which are never shared.")
