"""Commands on sessions and tasks."""

from typing import Annotated

import typer

from yaad.cli.application import AGENTS, Report, app, command
from yaad.cli.display import heading, note, say, show_memories, show_memory
from yaad.cli.options import Id, targets
from yaad.engine import Yaad
from yaad.model.records import Session
from yaad.text.descriptions import ago, counted, one_line, short

session_app = typer.Typer(help="Record a session, and look back at it.", no_args_is_help=True)
task_app = typer.Typer(help="List tasks, and move them along.", no_args_is_help=True)
app.add_typer(session_app, name="session", rich_help_panel=AGENTS)
app.add_typer(task_app, name="task", rich_help_panel=AGENTS)

Name = Annotated[str, typer.Argument(help="The session's name.", metavar="SESSION")]
AnyName = Annotated[str | None, typer.Argument(help="The session's name.", metavar="[SESSION]")]


@command(AGENTS, group=session_app)
def start(
    memory: Yaad,
    session: AnyName = None,
    task: Annotated[str | None, typer.Option(help="What it sets out to do.")] = None,
) -> Report:
    """Start a session and print its name. Closes any that was left open."""
    started = memory.start_session(session, task=task)
    return Report(started, lambda: say(started.id))


@command(AGENTS, group=session_app)
def observe(
    memory: Yaad,
    session: Name,
    text: Annotated[str, typer.Argument(help="What was said or done.")],
    role: Annotated[str | None, typer.Option(help="user or agent.")] = None,
    action: Annotated[str | None, typer.Option(help="For a tool: edit, read, run, …")] = None,
    outcome: Annotated[str | None, typer.Option(help="success or failure.")] = None,
    files: Annotated[list[str] | None, typer.Option("--file", help="Repeatable.")] = None,
) -> Report:
    """Record a turn or a tool event."""
    seen = memory.observe(
        session, text, role=role, action=action, outcome=outcome, files=targets(files, memory.root)
    )
    return Report(
        seen, lambda: say(f"Recorded {short(seen.id)}" if seen.id else f"Dropped: {seen.dropped}")
    )


@command(AGENTS, group=session_app)
def end(memory: Yaad, session: Name) -> Report:
    """End a session with a summary for the next."""
    ended = memory.end_session(session)
    return Report(ended, lambda: _show(ended))


@command(AGENTS, group=session_app)
def recap(memory: Yaad, session: AnyName = None) -> Report:
    """Show what a session did, learned and left open; by default the latest."""
    found = memory.recap(session)
    return Report(found, lambda: _show(found))


@command(AGENTS, "list", session_app)
def list_sessions(
    memory: Yaad, limit: Annotated[int, typer.Option(help="The most to list.")] = 20
) -> Report:
    """List sessions, latest first."""
    found = memory.sessions(limit=limit)

    def show() -> None:
        for each in found:
            say(_title(each), "  ", (one_line(each.summary, 60), "dim"))
        if not found:
            note("No session yet. `yaad setup` makes an agent record them.")

    return Report(found, show)


@command(AGENTS, group=session_app)
def replay(memory: Yaad, session: Name) -> Report:
    """Show everything that a session recorded, in order."""
    found = memory.replay(session)

    def show() -> None:
        for each in found:
            details = [each.role, each.metadata.get("action"), each.metadata.get("outcome")]
            what = " ".join(str(word) for word in details if word) or each.kind
            say(
                (f"{each.created_at.astimezone():%H:%M:%S} ", "dim"), (what, "bold"), " ", each.text
            )

    return Report(found, show)


@command(AGENTS, "list", task_app)
def list_tasks(
    memory: Yaad,
    states: Annotated[list[str] | None, typer.Option("--state", help="Repeatable.")] = None,
) -> Report:
    """List the unfinished tasks, or those in the states given."""
    found = memory.tasks(states=states or ())

    def show() -> None:
        for task in found:
            show_memory(task.memory, [f"waits for {short(id)}" for id in task.waiting_for])
        if not found:
            note("No such tasks. `yaad remember TEXT --kind task` adds one.")

    return Report(found, show)


@command(AGENTS, "set", task_app)
def set_task(
    memory: Yaad,
    id: Id,
    state: Annotated[str, typer.Argument(help="open, in_progress, blocked or done.")],
) -> Report:
    """Change a task's state."""
    task = memory.update_task(id, state)
    return Report(task, lambda: show_memory(task))


def _title(session: Session) -> str:
    state = f"ended {ago(session.ended_at)}" if session.ended_at else "open"
    return f"{session.id}: {state}, {counted(session.events, 'event')}"


def _show(session: Session) -> None:
    heading(_title(session))
    if session.summary or session.files:
        say(session.summary or f"Touched: {', '.join(session.files)}")
    for title, memories in (("Learned", session.learned), ("Left open", session.open_tasks)):
        if memories:
            heading(title)
            show_memories(memories, "")
