"""The unit of the journal. docs/storage.md describes the format."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Any

from yaad.model.wording import wording

VERSION = 1
ID_LENGTH = 8  # as shown
_FIELDS = ("v", "id", "clock", "author", "origin", "type", "body")
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_CLOCK_TOLERANCE = 86_400 * 10**6


@dataclass(frozen=True, slots=True)
class Operation:
    """`clock` is a hybrid logical clock: microseconds, or one past the latest clock seen.

    `channel` is the sync by which it reached this journal, and does not travel with it.
    """

    id: str
    clock: int
    author: str | None
    origin: str
    type: str
    body: Mapping[str, Any]
    v: int = VERSION
    unknown: Mapping[str, Any] = field(default_factory=dict)
    channel: str = field(default="", compare=False)

    @property
    def memory(self) -> str:
        """The id of the memory that this concerns; for a link, its source."""
        return str(self.body.get("memory", ""))

    @property
    def is_link(self) -> bool:
        return self.type in ("link", "unlink")

    @property
    def ends(self) -> tuple[str, ...]:
        return (self.memory, self.body["target"]) if self.is_link else (self.memory,)

    @property
    def at(self) -> int:
        """When it took effect, which for a backdated memory is not when it was written."""
        backdated = self.type in ("remember", "link")
        return int(self.body.get("at", self.clock)) if backdated else self.clock

    @property
    def is_redated(self) -> bool:
        """Whether it was once dated in the future, as which others may still be holding it back."""
        return "misdated" in self.unknown

    def handles(self) -> set[str]:
        """The names under which the journal finds this operation again."""
        found = {memory_handle(end) for end in self.ends}
        if self.type in ("remember", "revise"):
            if text := self.body.get("text"):
                found.add(wording_handle(text))
            if key := self.body.get("key"):
                found.add(key_handle(key))
        return found

    def blanked(self) -> "Operation":
        """What a purge leaves: ids and the shape of links, and no word that anyone wrote."""
        kept = ("memory", "relation", "target", "at") if self.is_link else ("memory",)
        return replace(
            self,
            type=self.type if self.is_link else "blank",
            body={name: self.body[name] for name in kept if name in self.body},
            author=None,
            unknown={},
        )

    def to_fields(self) -> dict[str, Any]:
        return {**{name: getattr(self, name) for name in _FIELDS}, **self.unknown}

    def to_json(self) -> str:
        return compact_json(self.to_fields())

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], channel: str = "") -> "Operation":
        unknown = {name: value for name, value in fields.items() if name not in _FIELDS}
        return cls(**{name: fields[name] for name in _FIELDS}, unknown=unknown, channel=channel)


def in_order(operations: Iterable[Operation]) -> list[Operation]:
    """Each once, in the order that every machine agrees on."""
    return sorted({op.id: op for op in operations}.values(), key=lambda op: (op.clock, op.id))


def memory_handle(memory_id: str) -> str:
    return f"m{memory_id}"


def wording_handle(text: str) -> str:
    return f"w{digest(wording(text))}"


def key_handle(key: str) -> str:
    return f"k{digest(key)}"


def compact_json(value: object) -> str:
    return _COMPACT.encode(value)


def digest(*parts: str | bytes) -> str:
    """A 64-bit hash in hexadecimal. It is journalled, so it can never change."""
    data = b"\0".join(p if isinstance(p, bytes) else p.encode(errors="replace") for p in parts)
    return blake2b(data, digest_size=8).hexdigest()


def random_id() -> str:
    return os.urandom(8).hex()


def now() -> int:
    return time.time_ns() // 1000


def horizon() -> int:
    """A clock beyond this was set wrong. Such an operation is held back, and drags no other along."""
    return now() + _CLOCK_TOLERANCE


def to_microseconds(moment: datetime) -> int:
    """A naive datetime is local time."""
    return ((moment if moment.tzinfo else moment.astimezone()) - _EPOCH) // _MICROSECOND


def to_datetime(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND
