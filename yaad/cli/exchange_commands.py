"""Commands that take memories in and out: import, export and a team's sync."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, command
from yaad.cli.display import note, progress_bars, say, show_rows
from yaad.cli.options import DryRun
from yaad.engine import Yaad
from yaad.model.errors import StoreBusy, SyncError
from yaad.model.repetition import repeated
from yaad.model.reports import Imported, Synced
from yaad.text.descriptions import counted, describe_import, tallied


@command(UPKEEP, "import")
def import_from(
    memory: Yaad,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders to read.")] = None,
    discover: Annotated[
        bool, typer.Option("--discover", help="Take all that can be found for this project.")
    ] = False,
    dry_run: DryRun = False,
) -> Report:
    """Read decision records, agents' rules, git history, notes, other tools' memories or exports."""
    done = memory.import_from(*paths or (), discover=discover, dry_run=dry_run)
    return Report(done, lambda: _show_import(done, dry_run=dry_run), failed=bool(done.errors))


@command(UPKEEP)
def export(
    memory: Yaad,
    output: Annotated[
        Path | None, typer.Option(help="The file to write, instead of stdout.")
    ] = None,
    scope: Annotated[str, typer.Option(help="Whose journal: project or user.")] = "project",
    all_workspaces: Annotated[
        bool, typer.Option("--all-workspaces", help="Export them all.")
    ] = False,
    format: Annotated[str, typer.Option(help="jsonl, or markdown for a document.")] = "jsonl",
) -> Report:
    """Write the journal as JSON Lines, a lossless backup; or the memories as one document."""
    if output is None and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    done = memory.export(
        output or sys.stdout, scope=scope, all_workspaces=all_workspaces, format=format
    )
    note(*done.notes)
    if output is None:
        raise typer.Exit
    count = (done.operations, "operation") if format == "jsonl" else (done.memories, "memory")
    return Report(done, lambda: say(f"Wrote {counted(*count)} to {done.path}"))


@command(UPKEEP)
def sync(
    memory: Yaad,
    remote: Annotated[
        str | None, typer.Option(help="A PostgreSQL URL, in place of sync.remote.", metavar="URL")
    ] = None,
    git: Annotated[bool, typer.Option("--git", help="Use git, though sync.remote is set.")] = False,
    project: Annotated[
        str | None, typer.Option(help="Its name in PostgreSQL, from now on.")
    ] = None,
    dry_run: DryRun = False,
    watch: Annotated[bool, typer.Option("--watch", help="Repeat until interrupted.")] = False,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between, with --watch.")] = 5,
) -> Report:
    """Share the project's memories with your team, through .yaad/shared or PostgreSQL."""
    once = partial(memory.sync, remote=remote, git=git, project=project, dry_run=dry_run)
    last = once()
    if not watch:
        return Report(last, lambda: _show_sync(last, dry_run, say))
    _show_sync(last, dry_run, note)
    with suppress(KeyboardInterrupt):
        time.sleep(interval)
        for outcome in repeated(once, interval, SyncError, StoreBusy):
            if isinstance(outcome, Exception):
                note(f"yaad: {outcome}")
            elif (last := outcome).sent or last.received:
                _show_sync(last, dry_run, note)
    return Report(last, lambda: None)


def offer(importable: dict[str, int], root: str, workspace: str | None) -> None:
    """`yaad init` asks whether to import what it found."""
    if not importable:
        return
    show_rows({"Found": f"{tallied(importable)} that may be worth importing"})
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if not (is_terminal and typer.confirm("Import them now?", default=True)):
        note("`yaad import --discover` imports them; add --dry-run to look first.")
        return
    with (
        progress_bars() as progress,
        Yaad.open(root, workspace=workspace, progress=progress) as memory,
    ):
        done = memory.import_from(discover=True)
    _show_import(done, dry_run=False)


def _show_import(done: Imported, *, dry_run: bool) -> None:
    for line in describe_import(done, dry_run=dry_run):
        say(line)
    note(*done.notes, *(f"yaad: {each}" for each in done.errors))


def _show_sync(synced: Synced, dry_run: bool, tell: Callable[[str], None]) -> None:
    send, receive = ("Would send", "receive") if dry_run else ("Sent", "received")
    tell(
        f"{send} {counted(synced.sent, 'operation')} and {receive} {synced.received:,}: {synced.target}"
    )
    for line in synced.outgoing:
        tell(f"  {line}")
    note(*synced.problems, *synced.notes)
    if synced.sent and not dry_run and Path(synced.target).is_absolute():
        note("Commit and push .yaad/ for your team to get them.")
