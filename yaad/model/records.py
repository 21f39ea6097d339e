"""What yaad returns. `--json` prints the same fields."""

from dataclasses import field
from datetime import datetime
from typing import Any

from yaad.model.frozen import Frozen
from yaad.model.outline import place_name
from yaad.model.relations import Link


class Change(Frozen):
    """How anchored code differs: its `body`, its `signature`, or it is `gone`.

    `commit`, `author`, `subject` and `at` are None when no commit explains the difference.
    `diff` is filled in by `stale(diffs=True)`.
    """

    what: str
    commit: str | None = None
    author: str | None = None
    subject: str | None = None
    at: datetime | None = None
    diff: str | None = None


class Anchor(Frozen):
    """The code that a memory is tied to, as it stands in this checkout today.

    `state` is `unchanged`, `moved`, `changed`, `gone`, `elsewhere` or `unknown`.
    """

    path: str
    symbol: str | None
    state: str
    change: Change | None = None

    @property
    def target(self) -> str:
        """The anchor as `about` and `impact` take it."""
        return place_name(self.path, self.symbol)


class Ground(Frozen):
    """A change that bears on a memory: a few lines of `path` as they were and as they are.

    `commit` changed those lines; it is None if the change is not committed, or git cannot tell.
    """

    path: str
    line: int
    before: str
    after: str
    reason: str
    commit: str | None = None


class Evidence(Frozen):
    """Something that changed a memory's confidence.

    `what` is `confirmed`, `revised`, `echoed`, `contested`, `helpful`, `outdated` or `wrong`.
    """

    what: str
    at: datetime
    author: str | None
    note: str | None


class Memory(Frozen):
    """One thing that is known.

    `rests_on_stale` holds the ids of the stale memories that make this one suspect, and
    `conflicts_with` those of the active memories that contradict it. yaad made a `derived`
    one itself, out of those in `derived_from`. Only a task has a `state`, and only one that
    a sync brought has an `origin`.

    `freshness` says that code changed, and `severity` what that means for the claim: `refuted`,
    `doubtful` or `nearby`, on these `grounds`. `quotations` are what it quotes from the checkout.
    Where the code decides one of its conflicts, `borne_out` has the winner's id; `newer_rivals` are those
    in `conflicts_with` that came later. A `proposed` one awaits someone's word to enter the brief.

    `etag` changes with the memory and with its code. Give it as `seen` to change only what you saw.
    `avoid` holds the pieces of code that it forbids.
    """

    id: str
    kind: str
    text: str
    tags: list[str]
    topic: str | None
    key: str | None
    scope: str
    author: str | None
    role: str | None
    session: str | None
    source: str | None
    metadata: dict[str, Any]
    private: bool
    created_at: datetime
    updated_at: datetime
    version: int
    pinned: bool
    confidence: float
    status: str
    freshness: str
    anchors: list[Anchor]
    entities: list[str]
    superseded_by: list[str]
    conflicts_with: list[str]
    rests_on_stale: list[str]
    state: str | None
    evidence: list[Evidence]
    origin: str | None
    derived: bool
    derived_from: list[str]
    severity: str | None = None
    grounds: list[Ground] = field(default_factory=list)
    quotations: list[str] = field(default_factory=list)
    borne_out: list[str] = field(default_factory=list)
    etag: str = ""
    avoid: list[str] = field(default_factory=list)
    proposed: bool = False
    newer_rivals: list[str] = field(default_factory=list)


class Remembered(Frozen):
    """`outcome` is `added`, `duplicate` or `replaced`; `redactions` names what was removed.

    In a batch it may be `purged`: the note's source was, so nothing is stored.
    `existing_uses` counts the code to `avoid` that is there already, which `check` lets be.
    """

    memory: Memory
    outcome: str
    similar: list[Memory] = field(default_factory=list)
    conflicts: list[Memory] = field(default_factory=list)
    redacted: int = 0
    redactions: list[str] = field(default_factory=list)
    existing_uses: int = 0


class Forgotten(Frozen):
    """After a purge, `purged` lists every id erased, and `unreached` where the text may remain."""

    id: str
    purged: list[str] = field(default_factory=list)
    unreached: list[str] = field(default_factory=list)


class Subgraph(Frozen):
    """`memories` are nearest first, beginning with the one asked about."""

    memories: list[Memory]
    links: list[Link]


class Hit(Frozen):
    """`ranks` maps each path that found the memory to its rank there, from 1.

    `fused` is the reciprocal rank sum of those, and `score` that times each of the `factors`.
    """

    memory: Memory
    score: float
    ranks: dict[str, int]
    via: list[Link]
    fused: float = 0.0
    factors: dict[str, float] = field(default_factory=dict)


class Recall(Frozen):
    intent: str
    hits: list[Hit]
    notes: list[str]


class Answer(Frozen):
    """A language model's `text`, the `memories` that it was shown, and those that it `cited`."""

    text: str
    cited: list[Memory]
    memories: list[Memory]
    notes: list[str]


class ImpactedMemory(Frozen):
    memory: Memory
    reason: str


class ImpactedFile(Frozen):
    path: str
    score: float
    reasons: list[str]


class Impact(Frozen):
    """`unanalysed` lists the files that yaad cannot follow: those asked about, and others that name
    their code. `omitted` counts the memories and files that the limit cut.
    """

    targets: list[str]
    memories: list[ImpactedMemory]
    files: list[ImpactedFile]
    tests: list[str]
    unanalysed: list[str]
    omitted: int = 0


class Finding(Frozen):
    """Something that a change does, against what the project remembers.

    `refuted` and `forbidden` have the `level` `error`; `doubtful`, `undone` and `left_behind`,
    `warning`. The `path` of `left_behind` is the file that the change leaves out.
    """

    kind: str
    level: str
    path: str
    line: int
    message: str
    memory: Memory | None = None


class Why(Frozen):
    """The memories tied to `target`, their `causes`, and the `links` that chain them."""

    target: str
    memories: list[Memory]
    causes: list[Memory]
    links: list[Link]


class CodeHit(Frozen):
    """A symbol; or with the kind `text`, some lines of a file that has no symbols.

    `callers` and `callees` are `path::name`, followed by ` (guess)` where only the name matched.
    """

    path: str
    name: str
    kind: str
    line: int
    end_line: int
    signature: str
    doc: str
    snippet: str
    callers: list[str]
    callees: list[str]
    memories: list[Memory]
    score: float


class StartingPoint(Frozen):
    """A file that a task is likely to need, the symbols in it that match, and why."""

    path: str
    symbols: list[str]
    reasons: list[str]


class Brief(Frozen):
    """`ids` are those of the memories shown, and `omitted` counts the other active ones.

    `left_out` are the ids that came next. For a task, `files` say where to start, best first.
    """

    text: str
    tokens: int
    omitted: int
    ids: list[str] = field(default_factory=list)
    files: list[StartingPoint] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


class Observed(Frozen):
    """The event's `id`, or else why it was `dropped`."""

    id: str | None
    dropped: str | None = None


class Session(Frozen):
    """`ended_at` is None while it is open. `summary` is as of its last end."""

    id: str
    started_at: datetime
    ended_at: datetime | None = None
    summary: str = ""
    learned: list[Memory] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    open_tasks: list[Memory] = field(default_factory=list)
    events: int = 0


class Task(Frozen):
    """`waiting_for` holds the ids of the unfinished tasks that it `depends_on`."""

    memory: Memory
    state: str
    waiting_for: list[str]


class Skill(Frozen):
    name: str
    description: str
    steps: list[str]
    memory: Memory


class Concern(Frozen):
    """`kind` is `conflict`, `stale`, `doubted`, `proposed`, `duplicate` or `silent`.

    `remedies` maps each answer to the command that gives it.
    """

    kind: str
    reason: str
    memories: list[Memory]
    remedies: dict[str, str]


class Compaction(Frozen):
    """The `text` of a summary, and the memories `folded` into it. A dry run has no `id`."""

    id: str | None
    text: str
    folded: list[Memory]


class Topic(Frozen):
    """`user_share` is of the memories that have a role; None if none has."""

    name: str
    size: int
    strength: float
    user_share: float | None
    central: Memory
    silent: bool
    related: list[str]
