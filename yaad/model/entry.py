"""A memory as the journal knows it, before the checkout has judged its anchors."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from yaad.model.kinds import COMMIT_SOURCE, HISTORICAL_KINDS, MODEL_KEY, ORIGIN, SUMMARY_SOURCE
from yaad.model.operations import compact_json, to_datetime

DEFAULT_CONFIDENCE = 0.8
DERIVED_CONFIDENCE = 0.6


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Code as it was when someone vouched for a memory.

    `anchor` names the place first anchored, so that a snapshot taken after a move joins it.
    `tie` is `exact` (given in `about`), `area` (a folder or glob given there), `mentioned` (a
    symbol in the text) or `named` (a file that the text only names).
    In a memory's basis it is `used` (a helper or constant that the anchored code names) or
    `quoted` (then `anchor` is the quotation, and `path` a file that has it).
    `absent` vouches that it holds with the code gone. `at` and `origin` are its operation's.
    """

    anchor: str
    tie: str
    path: str
    symbol: str | None = None
    commit: str | None = None
    branch: str | None = None
    file_hash: str = ""
    text_hash: str = ""
    scheme: str = ""
    fingerprint: str = ""
    signature: str = ""
    body: str = ""
    absent: bool = False
    at: int = field(default=0, compare=False)
    origin: str = field(default="", compare=False)

    def to_fields(self) -> dict[str, Any]:
        """As it is journalled."""
        return {name: value for name in _SNAPSHOT_FIELDS if (value := getattr(self, name))}

    @classmethod
    def from_fields(cls, given: Mapping[str, Any], at: int = 0, origin: str = "") -> "Snapshot":
        known = {name: given[name] for name in _SNAPSHOT_FIELDS if name in given}
        return cls(**known, at=at, origin=origin)


_SNAPSHOT_FIELDS = tuple(spec.name for spec in fields(Snapshot) if spec.compare)


def by_anchor(snapshots: Iterable[Snapshot]) -> dict[str, list[Snapshot]]:
    """The accepted snapshots of each anchor, oldest first."""
    grouped: dict[str, list[Snapshot]] = {}
    for snapshot in snapshots:
        grouped.setdefault(snapshot.anchor, []).append(snapshot)
    return grouped


@dataclass
class Entry:
    """Times are microseconds since 1970, UTC. The default workspace is the empty string."""

    id: str
    kind: str = "fact"
    text: str = ""
    workspace: str = ""
    scope: str = "project"
    at: int = 0
    updated_at: int = 0
    version: int = 1
    tags: list[str] = field(default_factory=list)
    topic: str | None = None
    key: str | None = None
    author: str | None = None
    role: str | None = None
    session: str | None = None
    source: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    private: bool = False
    pinned: bool = False
    origin: str | None = None  # who last worded it, and by which sync, if it came by one
    derived: bool = False
    adopted: bool = False  # derived, and since confirmed, pinned, reworded or said by someone
    proposed: bool = False  # derived, and kept out of the brief until it is adopted or said again
    forgotten: bool = False
    retired_because: str = ""  # empty when a person forgot it
    state: str = "open"  # of a task
    confidence: float = DEFAULT_CONFIDENCE
    entities: dict[str, str] = field(default_factory=dict)  # name → library or concept
    avoid: list[str] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    basis: list[Snapshot] | None = None  # None if its writer recorded none: git can tell
    former: list["Entry"] = field(default_factory=list)  # versions that were about other code
    evidence: list[dict[str, Any]] = field(default_factory=list)  # what, at, author, note
    dismissed_doubts: list[str] = field(default_factory=list)
    # What its links say of it, kept here so that showing a memory takes no traversal.
    superseded_by: list[str] = field(default_factory=list)
    rests_on: list[str] = field(default_factory=list)
    contradicts: list[str] = field(default_factory=list)
    depends_on: list[str] = field(default_factory=list)
    derived_from: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        if self.forgotten:
            return "archived"
        return "superseded" if self.superseded_by else "active"

    @property
    def task_state(self) -> str | None:
        return self.state if self.kind == "task" else None

    @property
    def is_shareable(self) -> bool:
        """Each machine makes its own summaries."""
        is_personal = self.private or self.workspace or self.scope != "project"
        return not (is_personal or self.kind == "event" or self.is_derived_summary)

    @property
    def is_derived_summary(self) -> bool:
        """Whether yaad made it by quoting other memories."""
        return self.derived and self.kind == "summary"

    @property
    def awaits_adoption(self) -> bool:
        """What yaad made of prompts and commands stays on this machine until then."""
        return self.derived and not self.adopted

    @property
    def is_turned_down(self) -> bool:
        return self.forgotten and not self.retired_because

    @property
    def is_disputed(self) -> bool:
        """Whether the last word on it was that it no longer holds."""
        said = [each["what"] for each in self.evidence if each["what"] != "contested"]
        return bool(said) and said[-1] in ("outdated", "wrong")

    @property
    def is_unvouched(self) -> bool:
        """Whether it is yaad's own guess, which no person has taken up."""
        taken_up = self.pinned or self.version > 1 or self.confidence > DERIVED_CONFIDENCE
        return self.derived and not taken_up

    @property
    def is_handover(self) -> bool:
        return self.source == f"{SUMMARY_SOURCE}{self.session}"

    @property
    def is_mental_model(self) -> bool:
        return self.derived and (self.key or "").startswith(MODEL_KEY)

    @property
    def is_from_history(self) -> bool:
        return (self.source or "").startswith(COMMIT_SOURCE)

    @property
    def rule_file(self) -> str:
        """The file of instructions that it was imported from, if any."""
        origin = str(self.metadata.get(ORIGIN, ""))
        is_a_part = "#" in (self.source or "") and origin.lower().endswith((".md", ".mdc", "rules"))
        return origin if is_a_part else ""

    @property
    def is_local_rule(self) -> bool:
        """Whether it was imported for a subfolder or some globs, or to be used on request."""
        is_for_a_folder = "/" in self.rule_file and any(s.tie == "area" for s in self.snapshots)
        is_conditional = self.metadata.get("globs") or self.metadata.get("on_request")
        return is_for_a_folder or bool(self.rule_file and is_conditional)

    @property
    def is_dated(self) -> bool:
        """Whether it tells what happened once, which later changes to the code cannot refute."""
        return self.kind in HISTORICAL_KINDS or self.is_from_history

    @property
    def is_refutable(self) -> bool:
        return self.status == "active" and self.scope != "user" and not self.is_dated

    @property
    def mentions(self) -> list[tuple[str, str]]:
        """Its entities, tags and topic, each with which of those it is."""
        named = [*self.entities.items(), *((tag, "tag") for tag in self.tags)]
        named += [(self.topic, "topic")] if self.topic else []
        return [(name.casefold(), role) for name, role in named]

    def binds(self, workspace: str) -> bool:
        """Whether a change made there answers to it. One session's working memory binds none."""
        return (self.workspace, self.status) == (workspace, "active") and self.scope != "session"

    def has_expired(self, moment: int) -> bool:
        expires = self.metadata.get("expires") if self.derived else None
        return isinstance(expires, str) and expires < to_datetime(moment).isoformat()

    def anchors(self) -> dict[str, list[Snapshot]]:
        return by_anchor(self.snapshots)

    def given_anchors(self) -> dict[str, list[Snapshot]]:
        """Those from `about`, and not from its text."""
        anchors = self.anchors().items()
        return {name: own for name, own in anchors if any(s.tie in ("exact", "area") for s in own)}

    def copy(self) -> "Entry":
        """With lists and dicts of its own. What is inside them is never changed, so is shared."""
        own = vars(self).copy()
        own |= {name: value.copy() for name, value in own.items() if type(value) in (list, dict)}
        return Entry(**own)

    def to_record(self) -> str:
        """Everything but the id and the text, as JSON, with defaults left out."""
        return compact_json({k: v for k, v in self._changed().items() if k not in ("id", "text")})

    @classmethod
    def from_record(cls, memory_id: str, text: str, record: str) -> "Entry":
        return cls._of(json.loads(record) | {"id": memory_id, "text": text})

    def _changed(self) -> dict[str, Any]:
        changed = {name: value for name, value in vars(self).items() if value != _DEFAULTS[name]}
        for name in changed.keys() & {"snapshots", "basis"}:
            changed[name] = [(each.to_fields(), each.at, each.origin) for each in changed[name]]
        if self.former:
            changed["former"] = [each._changed() for each in self.former]
        return changed

    @classmethod
    def _of(cls, given: dict[str, Any]) -> "Entry":
        for name in given.keys() & {"snapshots", "basis"}:
            given[name] = [Snapshot.from_fields(*each) for each in given[name]]
        given["former"] = [cls._of(each) for each in given.get("former", ())]
        return cls(**given)


_DEFAULTS = vars(Entry(id=""))
