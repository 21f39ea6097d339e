"""The tools of every session: remember, recall and context."""

from typing import Annotated

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import About, Kind, Names, Tool, among, described
from yaad.hosts.tools.results import bullets, data, line, section
from yaad.model.kinds import ROLES, SCOPES
from yaad.text.dates import moment
from yaad.text.descriptions import counted, describe_uses, explanation, short

_OUTCOMES = {"added": "Remembered", "duplicate": "Already known", "replaced": "Replaced with"}


@Tool.that("adds")
def remember(
    memory: Yaad,
    text: str,
    kind: Kind = None,
    about: About = None,
    supersedes: Annotated[str | None, described("Id")] = None,
    caused_by: Names = None,
    pinned: bool = False,
    scope: Annotated[str, among(SCOPES)] = "project",
    avoid: Annotated[list[str] | None, described("Code it forbids: print(")] = None,
    *,
    tags: Names = None,
    topic: str | None = None,
    key: Annotated[str | None, described("Replaces the memory with this key")] = None,
    session: str | None = None,
    private: bool = False,
) -> str:
    """Store one thing that a later session should know, with its reason and the code it is about."""
    result = memory.remember(
        text,
        kind=kind,
        about=about or (),
        tags=tags or (),
        topic=topic,
        key=key,
        supersedes=supersedes,
        pinned=pinned,
        scope=scope,
        session=session,
        private=private,
        avoid=avoid or (),
        role="agent",
        caused_by=caused_by or (),
    )
    stored = result.memory
    anchors = [f"- {anchor.target}" for anchor in stored.anchors]
    lines = [
        *section("Tied to", anchors),
        *section("Conflicts with", bullets(result.conflicts)),
        *section("Similar to", bullets(result.similar)),
    ]
    text = f"{_OUTCOMES[result.outcome]}: {short(stored.id)} ({stored.kind}).\n{data(lines, '')}"
    if result.conflicts:
        text += "Both are kept. A `supersedes` link from the right one retires the other.\n"
    elif result.similar and stored.kind == "decision":
        text += "If it replaces one of these, say so with a `supersedes` link.\n"
    if stored.avoid:
        text += f"{describe_uses(result.existing_uses)}\n"
    if result.redacted:
        text += f"Removed {counted(result.redacted, 'secret')} before storing.\n"
    return text


@Tool.that("reads")
def recall(
    memory: Yaad,
    query: str,
    limit: int | None = None,
    *,
    kinds: Names = None,
    tags: Names = None,
    topic: str | None = None,
    since: Annotated[str | None, described("2026-03-31, 3d or yesterday")] = None,
    as_of: Annotated[str | None, described("Answer with what was known then")] = None,
    role: Annotated[str | None, among(ROLES)] = None,
    explain: bool = False,
) -> str:
    """Search decisions, conventions, bugs and facts. Ask a whole question."""
    found = memory.recall(
        query,
        limit=limit,
        kinds=kinds or (),
        tags=tags or (),
        topic=topic,
        since=moment(since),
        as_of=moment(as_of),
        role=role,
    )
    hits = [line(hit.memory, *(explanation(hit) if explain else ())) for hit in found.hits]
    return data([*(hits or ["No memory answers that."]), f"Intent: {found.intent}.", *found.notes])


@Tool.that("reads")
def context(
    memory: Yaad,
    task: str | None = None,
    *,
    budget: Annotated[int | None, described("Tokens")] = None,
    session: str | None = None,
    explain: Annotated[bool, described("Also all files to start from, and the next ids")] = False,
) -> str:
    """The brief to start work with, if none was given."""
    brief = memory.context(task=task, budget=budget, session=session)
    text = brief.text or "Nothing fits. Raise the budget.\n"
    files = (f"- {each.path}: {'; '.join([*each.symbols, *each.reasons])}" for each in brief.files)
    more = [*section("Files, best first", files), *section("Next", map(short, brief.left_out))]
    return text + data(more, "") if explain else text
