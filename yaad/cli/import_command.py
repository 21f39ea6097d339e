"""`yaad import`, and the offer that `yaad init` makes."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, command
from yaad.cli.display import note, say
from yaad.cli.options import DryRun
from yaad.cli.progress_bars import progress_bars
from yaad.engine import Yaad
from yaad.model.reports import Imported
from yaad.text.descriptions import describe_import, tallied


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
    return Report(done, lambda: _show(done, dry_run=dry_run), failed=bool(done.errors))


def offer(importable: dict[str, int], root: str, workspace: str | None) -> None:
    if not importable:
        return
    say((f"{'Found':<10}", "bold"), f"{tallied(importable)} that may be worth importing")
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if not (is_terminal and typer.confirm("Import them now?", default=True)):
        note("`yaad import --discover` imports them; add --dry-run to look first.")
        return
    with (
        progress_bars() as progress,
        Yaad.open(root, workspace=workspace, progress=progress) as memory,
    ):
        done = memory.import_from(discover=True)
    _show(done, dry_run=False)


def _show(done: Imported, *, dry_run: bool) -> None:
    for line in describe_import(done, dry_run=dry_run):
        say(line)
    for text in [*done.notes, *(f"yaad: {each}" for each in done.errors)]:
        note(text)
