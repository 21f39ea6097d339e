"""Operations from outside are validated and redacted, like any other write."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from yaad.model import limits
from yaad.model.arguments import check_avoid, check_metadata, check_tags, check_text, check_weight
from yaad.model.entry import Snapshot
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import KINDS, ROLES, SCOPES, TASK_STATES
from yaad.model.operations import VERSION, Operation, horizon, to_datetime
from yaad.text.descriptions import counted
from yaad.text.redaction import Redactor
from yaad.write.ledger import Ledger
from yaad.write.purge import erase_traces, texts_of

_Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
_String = Annotated[str, Field(pattern=r"^[^\x00]*$")]
# Microseconds, in the years 1 to 9999.
_Time = Annotated[int, Field(ge=-62_135_596_800 * 10**6, lt=253_402_300_800 * 10**6)]
_REQUIRED = {
    "remember": ("memory", "text"),
    "advance": ("memory", "state"),
    "feedback": ("memory", "verdict"),
    "link": ("memory", "relation", "target"),
    "unlink": ("memory", "relation", "target"),
    **dict.fromkeys(
        ("revise", "repeat", "confirm", "pin", "unpin", "forget", "restore", "purge", "blank"),
        ("memory",),
    ),
}


class NewerVersion(InvalidInput):
    """A later yaad will be able to read it."""


def read_line(line: str, redactor: Redactor) -> Operation:
    """Raises InvalidInput."""
    limits.check_size("characters", len(line), limits.OPERATION_BYTES, "Remove it")
    try:
        op = _read_operation(json.loads(line), redactor)
        op.to_json().encode()  # JSON can spell a lone surrogate, which cannot be stored
    except (ValueError, RecursionError) as error:
        raise (
            error if isinstance(error, InvalidInput) else InvalidInput("It is not valid JSON.")
        ) from None
    return op


def is_from_the_future(op: Operation) -> bool:
    return op.clock > horizon()


def misdated(operations: Sequence[Operation]) -> list[str]:
    """A note for whoever holds these, if any is dated in the future."""
    if not (ahead := [op.clock for op in operations if is_from_the_future(op)]):
        return []
    return [
        f"{counted(len(ahead), 'operation')} here dated in the future, up to "
        f"{to_datetime(max(ahead)):%Y-%m-%d}, will be held back by teammates and by `yaad import`. "
        "Check this machine's clock; once it is right, `yaad doctor --fix` dates them anew."
    ]


def accept(ledger: Ledger, operations: Sequence[Operation]) -> list[Operation]:
    """Store the new ones and return them. What was derived here follows its sources' fate."""
    known = {op.id for op in ledger.writer.about({op.memory for op in operations})}
    news = [op for op in operations if op.id not in known]
    if purged := list({op.memory: None for op in news if op.type == "purge"}):
        erase_traces(ledger, purged, texts_of(ledger, purged))
    added = ledger.writer.merge(news)
    # A summary that arrives with them was made in their light.
    arrived = {op.memory for op in news if op.type == "remember"}
    for id in {op.ends[-1]: None for op in news if _retires(op, ledger)}:
        ledger.withdraw_summaries(id, sparing=arrived)
    return added


def _retires(op: Operation, ledger: Ledger) -> bool:
    """Whether the memory at its far end no longer holds as it was worded."""
    if op.is_link:
        return op.type == "link" and op.body["relation"] == "supersedes"
    if op.type == "advance":
        return bool(op.body["state"] == "done")
    if op.type == "remember":  # a second reading of one source may be a new version
        quoted = op.body.get("source") and ledger.derivatives(op.memory)
        return bool(quoted) and ledger.entry(op.memory).updated_at == op.clock
    is_doubt = op.type == "feedback" and op.body["verdict"] != "helpful"
    return is_doubt or (op.type == "revise" and "text" in op.body) or op.type == "forget"


def _read_operation(fields: Any, redactor: Redactor) -> Operation:
    """Raises InvalidInput. Unknown types and fields are kept, with their strings redacted."""
    version = fields.get("v") if isinstance(fields, dict) else None
    if type(version) is int and version > VERSION:
        raise NewerVersion(
            f"It has version {version!r:.20}, from a newer yaad. Upgrade yaad-memory."
        )
    try:
        op = Operation.from_fields(fields)
    except (KeyError, AttributeError):
        raise InvalidInput("It is not an operation.") from None
    _require("version", op.v == VERSION)
    _require("id", _is_id(op.id))
    _require("clock", _is_time(op.clock))
    _require("body", isinstance(op.body, dict))
    check_text("type", op.type)
    origin = redactor.text(check_text("origin", op.origin))
    for name in _REQUIRED.get(op.type, ()):
        _require(name, name in op.body)
    body = {name: _field(op.type, name, value, redactor) for name, value in op.body.items()}
    author = None if op.author is None else redactor.name(check_text("author", op.author))
    return replace(
        op,
        origin=origin,
        body=body,
        author=author,
        unknown=redactor.data(check_metadata(op.unknown)),
    )


def _field(type: str, name: str, value: Any, redactor: Redactor) -> Any:
    if type in _REQUIRED or name in ("memory", "workspace"):
        if name in _SHAPES:
            _require(name, _SHAPES[name](value))
            return {redactor.text(k): v for k, v in value.items()} if name == "entities" else value
        if name in _NAMES:
            is_unset = value == "" or (value is None and name not in ("label", "reason"))
            return value if is_unset else redactor.name(check_text(name, value))
        if name in _CHECKS:
            return redactor.data(_CHECKS[name](value))
    return redactor.data(check_metadata({name: value}))[name]


def _require(name: str, is_valid: bool) -> None:
    if not is_valid:
        raise InvalidInput(f"Its {name} is missing or malformed.")


def _is_a(shape: Any) -> Callable[[object], bool]:
    return partial(TypeAdapter(shape).validator.isinstance_python, strict=True)


_is_id, _is_time, _is_string = _is_a(_Id), _is_a(_Time), _is_a(_String)


def _is_anchor(value: object) -> bool:
    if not isinstance(value, dict) or not all(map(value.get, ("anchor", "tie", "path"))):
        return False
    for name, each in asdict(Snapshot.from_fields(value)).items():
        is_unset = each is None and name in ("symbol", "commit", "branch")
        is_unset |= name == "at"  # never read from a body
        if not (isinstance(each, bool) if name == "absent" else is_unset or _is_string(each)):
            return False
    path = value["path"]
    return not path.startswith("/") and ".." not in path.replace("\\", "/").split("/")


_NAMES = ("topic", "key", "session", "source", "label", "reason", "note")
_SHAPES: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("memory", "target"), _is_id),
    **dict.fromkeys(("relation", "workspace", "verdict"), _is_string),
    **dict.fromkeys(("pinned", "inferred", "shared", "derived", "private"), _is_a(bool)),
    "at": _is_time,
    **dict.fromkeys(
        ("anchors", "basis"), lambda value: isinstance(value, list) and all(map(_is_anchor, value))
    ),
    "doubts": _is_a(list[_Id]),
    "entities": _is_a(dict[_String, _String]),
}
_CHECKS: dict[str, Callable[[Any], Any]] = {
    "text": partial(check_text, "text", limit=limits.TEXT_CHARACTERS),
    "kind": partial(one_of, "kind", choices=KINDS),
    "scope": partial(one_of, "scope", choices=SCOPES),
    "role": partial(one_of, "role", choices=ROLES),
    "state": partial(one_of, "state", choices=TASK_STATES),
    "tags": check_tags,
    "avoid": check_avoid,
    "metadata": check_metadata,
    "weight": check_weight,
}
