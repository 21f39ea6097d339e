"""`yaad sync`."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, command
from yaad.cli.display import note, say
from yaad.cli.options import DryRun
from yaad.engine import Yaad
from yaad.model.errors import StoreBusy, SyncError
from yaad.model.repetition import repeated
from yaad.model.reports import Synced
from yaad.text.descriptions import counted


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
        return Report(last, lambda: _show(last, dry_run, say))
    _show(last, dry_run, note)
    with suppress(KeyboardInterrupt):
        time.sleep(interval)
        for outcome in repeated(once, interval, SyncError, StoreBusy):
            if isinstance(outcome, Exception):
                note(f"yaad: {outcome}")
            elif (last := outcome).sent or last.received:
                _show(last, dry_run, note)
    return Report(last, lambda: None)


def _show(synced: Synced, dry_run: bool, tell: Callable[[str], None]) -> None:
    send, receive = ("Would send", "receive") if dry_run else ("Sent", "received")
    tell(
        f"{send} {counted(synced.sent, 'operation')} and {receive} {synced.received:,}: {synced.target}"
    )
    for line in synced.outgoing:
        tell(f"  {line}")
    for text in [*synced.problems, *synced.notes]:
        note(text)
    if synced.sent and not dry_run and Path(synced.target).is_absolute():
        note("Commit and push .yaad/ for your team to get them.")
