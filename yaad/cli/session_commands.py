"""Commands on sessions and tasks."""

from typing import Annotated

import typer

from yaad.cli.application import AGENTS, Report, app, command, listing, showing
from yaad.cli.display import heading, say, show_memories, show_memory
from yaad.cli.options import Id, targets
from yaad.engine import Yaad
from yaad.model.records import Memory, Session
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
    return showing(memory.start_session(session, task=task), lambda started: say(started.id))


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
    return showing(memory.end_session(session), _show)


@command(AGENTS, group=session_app)
def recap(memory: Yaad, session: AnyName = None) -> Report:
    """Show what a session did, learned and left open; by default the latest."""
    return showing(memory.recap(session), _show)


@command(AGENTS, "list", session_app)
def list_sessions(
    memory: Yaad, limit: Annotated[int, typer.Option(help="The most to list.")] = 20
) -> Report:
    """List sessions, latest first."""
    return listing(
        memory.sessions(limit=limit),
        lambda each: say(_title(each), "  ", (one_line(each.summary, 60), "dim")),
        "No session yet. `yaad setup` makes an agent record them.",
    )


@command(AGENTS, group=session_app)
def replay(memory: Yaad, session: Name) -> Report:
    """Show everything that a session recorded, in order."""
    return listing(memory.replay(session), _show_event)


@command(AGENTS, "list", task_app)
def list_tasks(
    memory: Yaad,
    states: Annotated[list[str] | None, typer.Option("--state", help="Repeatable.")] = None,
) -> Report:
    """List the unfinished tasks, or those in the states given."""
    return listing(
        memory.tasks(states=states or ()),
        lambda task: show_memory(
            task.memory, [f"waits for {short(id)}" for id in task.waiting_for]
        ),
        "No such tasks. `yaad remember TEXT --kind task` adds one.",
    )


@command(AGENTS, "set", task_app)
def set_task(
    memory: Yaad,
    id: Id,
    state: Annotated[str, typer.Argument(help="open, in_progress, blocked or done.")],
) -> Report:
    """Change a task's state."""
    return showing(memory.update_task(id, state), show_memory)


def _title(session: Session) -> str:
    state = f"ended {ago(session.ended_at)}" if session.ended_at else "open"
    return f"{session.id}: {state}, {counted(session.events, 'event')}"


def _show(session: Session) -> None:
    heading(_title(session))
    if session.summary or session.files:
        say(session.summary or f"Touched: {', '.join(session.files)}")
    show_memories(session.learned, "Learned")
    show_memories(session.open_tasks, "Left open")


def _show_event(event: Memory) -> None:
    details = [event.role, event.metadata.get("action"), event.metadata.get("outcome")]
    done = " ".join(str(word) for word in details if word)
    what = done if done and event.kind == "event" else event.kind
    say((f"{event.created_at.astimezone():%H:%M:%S} ", "dim"), (what, "bold"), " ", event.text)
