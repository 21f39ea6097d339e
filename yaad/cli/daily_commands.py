"""The daily commands on memories: remember, recall and context."""

import sys
from typing import Annotated

import typer

from yaad.cli.application import DAILY, Report, command
from yaad.cli.display import heading, note, say, show_memories, show_memory
from yaad.cli.options import About, Avoid, Kind, Kinds, Tags, targets
from yaad.cli.sections import show_sections
from yaad.config.files import read_stream
from yaad.engine import Yaad
from yaad.model import limits
from yaad.model.records import CodeHit, Memory, Recall, Remembered
from yaad.text.answers import CODE_HITS, code_section
from yaad.text.descriptions import counted, describe_uses, explanation, short

_OUTCOMES = {"added": "Remembered", "duplicate": "Already known", "replaced": "Replaced with"}


@command(DAILY)
def remember(
    memory: Yaad,
    text: Annotated[str, typer.Argument(help="What to remember, or - to read it from stdin.")],
    kind: Kind = None,
    about: About = None,
    tags: Tags = None,
    supersedes: Annotated[
        str | None, typer.Option(help="The id of the memory it replaces.")
    ] = None,
    key: Annotated[str | None, typer.Option(help="Replace the memory that has this key.")] = None,
    pin: Annotated[bool, typer.Option("--pin", help="Put it first in every brief.")] = False,
    scope: Annotated[str, typer.Option(help="project, user or session.")] = "project",
    topic: Annotated[str | None, typer.Option(help="The subject that it belongs to.")] = None,
    session: Annotated[str | None, typer.Option(help="The session that learned it.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Never share it.")] = False,
    avoid: Avoid = None,
    caused_by: Annotated[
        list[str] | None, typer.Option(help="The id of a memory that led to it. Repeatable.")
    ] = None,
) -> Report:
    """Store a decision, convention, bug or fact, tied to the code it speaks of."""
    result = memory.remember(
        read_stream(sys.stdin.buffer, limits.TEXT_CHARACTERS) if text == "-" else text,
        kind=kind,
        about=targets(about, memory.root),
        tags=tags or (),
        supersedes=supersedes,
        key=key,
        pinned=pin,
        scope=scope,
        topic=topic,
        session=session,
        private=private,
        avoid=avoid or (),
        caused_by=caused_by or (),
    )
    return Report(result, lambda: _show_remembered(result))


@command(DAILY)
def recall(
    memory: Yaad,
    query: Annotated[str, typer.Argument(help="A question, or some words.")],
    limit: Annotated[int | None, typer.Option(help="The most hits to show.")] = None,
    kinds: Kinds = None,
    tags: Tags = None,
    since: Annotated[str | None, typer.Option(help="Only from then on: 2026-03-31, 3d.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Answer with what was known then.")] = None,
    role: Annotated[str | None, typer.Option(help="Only what the user or agent said.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show ranks and edges.")] = False,
    code: Annotated[bool, typer.Option("--code", help="Search the code instead.")] = False,
) -> Report:
    """Find the memories that answer a question."""
    from yaad.text.dates import moment  # its patterns are slow to compile

    if code:
        if kinds or tags or since or as_of or role or explain:
            raise typer.BadParameter("It takes only --limit.", param_hint="--code")
        hits = memory.search_code(query, limit=CODE_HITS if limit is None else limit)
        return Report(hits, lambda: _show_code(hits, limit))
    result = memory.recall(
        query,
        limit=limit,
        kinds=kinds or (),
        tags=tags or (),
        since=moment(since),
        as_of=moment(as_of),
        role=role,
    )
    return Report(result, lambda: _show_recall(result, explain))


@command(DAILY)
def context(
    memory: Yaad,
    task: Annotated[
        str | None, typer.Option(help="Give what bears on this task, and where to start.")
    ] = None,
    budget: Annotated[int | None, typer.Option(help="The most tokens to use.")] = None,
    session: Annotated[str | None, typer.Option(help="The session that it is for.")] = None,
) -> Report:
    """Print the session-start brief, as Markdown."""
    brief = memory.context(task=task, budget=budget, session=session)
    if not brief.text:
        note("Nothing fits. Raise --budget.")
    return Report(brief, lambda: print(brief.text, end=""))


def _show_remembered(result: Remembered) -> None:
    heading(_OUTCOMES[result.outcome])
    show_memory(result.memory)
    show_memories(result.conflicts, "Conflicts with")
    show_memories(result.similar, "Similar to")
    if result.conflicts:
        note(_how_to_settle(result.memory, result.conflicts[0].id))
    elif result.similar and result.memory.kind == "decision":
        note(f"If it replaces one, run `yaad link {short(result.memory.id)} supersedes ID`.")
    if result.memory.avoid:
        say(describe_uses(result.existing_uses))
    if result.redacted:
        names = ", ".join(dict.fromkeys(result.redactions))
        note(f"Removed {counted(result.redacted, 'secret')} before storing: {names}.")


def _how_to_settle(stored: Memory, rival: str) -> str:
    """In favour of the one that the code bears out, or else of the newer."""
    decided = [id for id in (stored.id, rival) if id in stored.borne_out]
    kept = decided[0] if decided else rival if rival in stored.newer_rivals else stored.id
    other = stored.id if kept == rival else rival
    run = f"yaad link {short(kept)} supersedes {short(other)}"
    return f"Both are kept. To retire {short(other)}, run `{run}`."


def _show_code(hits: list[CodeHit], limit: int | None) -> None:
    show_sections([code_section(hits, limit)], limit)
    if not hits:
        note("No code matches that.")


def _show_recall(result: Recall, explain: bool) -> None:
    if explain:
        heading(f"Intent: {result.intent}")
    for hit in result.hits:
        show_memory(hit.memory, explanation(hit) if explain else ())
    note(*result.notes)
    if not (result.hits or any(each.startswith("Nothing is remembered") for each in result.notes)):
        note("No memory answers that.")
