"""A note is what a caller asks to remember, validated and redacted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from yaad.model import limits
from yaad.model.arguments import (
    check_avoid,
    check_list,
    check_metadata,
    check_optional,
    check_tags,
    check_text,
    check_time,
)
from yaad.model.entry import Snapshot
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import KINDS, ROLES, SCOPES
from yaad.text.fence import unfenced
from yaad.text.redaction import Redactor

_NAMES = ("topic", "key", "author", "session", "source")
_ARGUMENTS = (
    *("text", "kind", "about", "tags", "supersedes", "pinned", "scope", "role", "at"),
    *("metadata", "private", "avoid", "caused_by", *_NAMES),
)
# The first that matches wins.
_KIND_CUES = [
    (kind, re.compile(cue, re.IGNORECASE))
    for kind, cue in (
        ("task", r"^(?:to-?do|task|next)\b ?:|^to-?do\b|\b(?:still need|we need) to\b|待办"),
        ("skill", r"^(?:how to|steps to)\b|^to \w+[^,:]{0,40}[,:] *(?:run|first|1\.)|步骤"),
        (
            "decision",
            r"^decision\b|\b(?:decided|chose|picked|opted|switched|went with)\b|决定|选择",
        ),
        ("preference", r"^(?:i |the user |user )?(?:prefers?|likes?|dislikes?|hates?)\b|喜欢|偏好"),
        (
            "convention",
            r"^(?:convention|rule)\b|^(?:we )?(?:always|never|do not|don't|avoid)\b|约定",
        ),
        (
            "bug",
            r"^(?:bug|fix(?:ed)?)\b"
            r"|\b(?:crash(?:es|ed)?|deadlocks?|regression|race condition|leak(?:s|ed))\b|崩溃",
        ),
        ("decision", r"\b(?:because|instead of|rather than)\b|^we (?:now )?use\b|因为"),
        ("convention", r"\b(?:must|should) (?:always|never|not)\b|^use\b|必须"),
        ("spec", r"^(?:spec|requirement)\b|\b(?:shall|must)\b"),
    )
]


@dataclass
class Note:
    """`kind` is None when the caller left it to yaad. Anchors and entities are filled in later."""

    text: str
    kind: str | None
    about: list[object]
    tags: list[str]
    topic: str | None
    key: str | None
    supersedes: list[str]
    pinned: bool
    scope: str
    author: str | None
    role: str | None
    session: str | None
    at: int | None
    source: str | None
    metadata: dict[str, Any]
    private: bool
    redactions: list[str]
    caused_by: list[str] = field(default_factory=list)
    derived: bool = False
    avoid: list[str] = field(default_factory=list)
    proposed: bool = False
    snapshots: list[Snapshot] = field(default_factory=list)
    basis: list[Snapshot] | None = None
    entities: dict[str, str] = field(default_factory=dict)

    def ties(self) -> dict[str, list[dict[str, Any]]]:
        """Its anchors and basis, as they are journalled."""
        found = {"anchors": self.snapshots, "basis": self.basis}
        return {k: [each.to_fields() for each in v] for k, v in found.items() if v is not None}


def make_note(given: object) -> Note:
    if not isinstance(given, Mapping) or "text" not in given:
        raise InvalidInput("A note has no text. Give a dict of remember's arguments.")
    for name in given:
        one_of("argument", name, _ARGUMENTS)
    redactor = Redactor()
    kind, role = given.get("kind"), given.get("role")
    supersedes = check_list("memories to supersede", given.get("supersedes"), limits.ANCHORS)
    causes = check_list("causes", given.get("caused_by"), limits.ANCHORS)
    names: dict[str, Any] = {n: redactor.name(check_optional(n, given.get(n))) for n in _NAMES}
    if not (text := unfenced(check_text("text", given["text"], limits.TEXT_CHARACTERS))):
        raise InvalidInput("The text is yaad's own output, so it is known. Give what is new.")
    note = Note(
        text=redactor.text(text),
        kind=None if kind is None else one_of("kind", kind, KINDS),
        about=check_list("anchors", given.get("about"), limits.ANCHORS),
        tags=list(dict.fromkeys(map(redactor.text, check_tags(given.get("tags"))))),
        supersedes=[check_text("id", each) for each in supersedes],
        pinned=bool(given.get("pinned")),
        scope=one_of("scope", given.get("scope", "project"), SCOPES),
        role=None if role is None else one_of("role", role, ROLES),
        at=check_time("at", given.get("at")),
        metadata=redactor.data(check_metadata(given.get("metadata"))),
        private=bool(given.get("private")),
        avoid=list(dict.fromkeys(map(redactor.text, check_avoid(given.get("avoid"))))),
        redactions=redactor.removed,
        caused_by=[check_text("id", each) for each in causes],
        **names,
    )
    check_text("redacted text", note.text, limits.TEXT_CHARACTERS)
    check_metadata(note.metadata)
    if not note.text.replace("[redacted]", "").strip():
        raise InvalidInput("The text is nothing but a secret. Say where it is kept instead.")
    check_avoid(note.avoid)
    if note.about and note.scope == "user":
        raise InvalidInput("A user-scope memory has no anchors. Leave out `about`, or the scope.")
    return note


def guess_kind(text: str) -> str:
    return next((kind for kind, cue in _KIND_CUES if cue.search(text)), "fact")
