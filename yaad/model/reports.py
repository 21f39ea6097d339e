"""What yaad returns about a store, as opposed to about its memories."""

from dataclasses import field
from typing import Any

from yaad.model.frozen import Frozen
from yaad.model.records import Memory
from yaad.model.relations import Link


class IndexReport(Frozen):
    """`indexed`, `unchanged` and `removed` count files; `skipped` counts the unparsed by reason."""

    files: int
    symbols: int
    indexed: int
    unchanged: int
    removed: int
    skipped: dict[str, int]
    stale: int
    suspect: int


class Setup(Frozen):
    """What `init` put in place. `notes` says what it could not, and what to do about it."""

    root: str
    journal: str
    index: IndexReport
    hooks: list[str]
    model: str | None
    notes: list[str]
    importable: dict[str, int]


class Exported(Frozen):
    path: str
    operations: int
    notes: list[str]
    memories: int


class VaultSync(Frozen):
    """The notes concerned, as paths in the vault. Each of the `problems` names a note and a cause."""

    folder: str
    remembered: list[str] = field(default_factory=list)
    revised: list[str] = field(default_factory=list)
    linked: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    redacted: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Imported(Frozen):
    """`found` counts what was read, by format, and `skipped` what was left out, by reason.

    `added`, `revised`, `retired` and `known` count memories. Each of `errors` names a file.
    """

    found: dict[str, int]
    added: int
    revised: int
    retired: int
    known: int
    skipped: dict[str, int]
    redacted: int
    errors: list[str]
    notes: list[str]


class Status(Frozen):
    """`memories` counts by status and `kinds` the active ones, in this workspace."""

    root: str
    journal: str
    cache: str
    user_journal: str
    journal_bytes: int
    cache_bytes: int
    memories: dict[str, int]
    kinds: dict[str, int]
    stale: int
    files: int
    symbols: int
    engine: str
    model: str | None
    other_projects: list[str]
    refuted: int = 0
    doubtful: int = 0


class Check(Frozen):
    """`state` is `ok`, `fixed`, `warning` (yaad works, less well) or `problem` (it does not)."""

    name: str
    state: str
    detail: str


class Setting(Frozen):
    """`origin` is `default`, a file's path or an environment variable's name."""

    key: str
    value: Any
    origin: str
    help: str


class Consolidated(Frozen):
    """What a run read, and what it `added`, `retired` (of yaad's own) and inferred."""

    events: int = 0
    added: list[Memory] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    conflicts: int = 0
    notes: list[str] = field(default_factory=list)


class Synced(Frozen):
    """Counts of operations. A dry run lists the `outgoing`; `problems` are entries skipped."""

    target: str
    sent: int
    received: int
    held_back: int
    outgoing: list[str]
    problems: list[str]
    notes: list[str]


class HookStatus(Frozen):
    """Whether `event` reaches yaad through the file at `path`. If not, `note` gives the remedy."""

    event: str
    installed: bool
    path: str
    note: str
