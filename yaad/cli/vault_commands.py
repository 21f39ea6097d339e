"""Commands that keep a folder of Markdown notes in step with the memory."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, app, command, showing
from yaad.cli.display import note, say
from yaad.engine import Yaad
from yaad.model.reports import VaultSync
from yaad.text.descriptions import counted

Folder = Annotated[Path, typer.Argument(help="An Obsidian vault, or a folder in one.")]

_LISTED = 10  # of each kind of change
_REMARKS = {
    "conflicts": "Both texts were kept. `yaad review` helps to choose.",
    "redacted": "What looks like a secret is left out of the memory, and out of its note.",
    "missing": "Nothing was archived for these. Sync with `--missing archive` or `--missing restore`.",
}

vault = typer.Typer(no_args_is_help=True, help="Read and edit memories in Obsidian.")
app.add_typer(vault, name="vault", rich_help_panel=UPKEEP)


@command(UPKEEP, group=vault)
def sync(
    memory: Yaad,
    folder: Folder,
    missing: Annotated[
        str | None, typer.Option(help="For notes that vanished together: archive or restore.")
    ] = None,
) -> Report:
    """Bring the notes and the memories into step. Exits 1 if a note has a problem."""
    done = memory.sync_vault(folder, missing=missing)
    return Report(done, lambda: _show(done), failed=bool(done.problems))


@command(UPKEEP, group=vault)
def status(memory: Yaad, folder: Folder) -> Report:
    """Show what a sync would do, and change nothing."""
    return showing(memory.sync_vault(folder, dry_run=True), lambda due: _show(due, "to be "))


@command(UPKEEP, group=vault)
def watch(
    memory: Yaad,
    folder: Folder,
    interval: Annotated[float, typer.Option(help="Seconds between looks.")] = 2,
    as_json: bool = False,
) -> Report:
    """Sync whenever a note or a memory changes, until interrupted."""
    with suppress(KeyboardInterrupt):
        for done in memory.watch_vault(folder, interval=interval):
            print(json.dumps(asdict(done))) if as_json else _show(done)
            sys.stdout.flush()
    raise typer.Exit


def _show(report: VaultSync, tense: str = "") -> None:
    changes = {name: paths for name, paths in vars(report).items() if isinstance(paths, list)}
    del changes["problems"]
    for name, paths in changes.items():
        label = name if name in ("conflicts", "missing") else f"{tense}{name}"
        for path in paths[:_LISTED]:
            say((f"{label:<{len(tense) + 12}}", "bold"), path)
        if len(paths) > _LISTED:
            say(f"and {counted(len(paths) - _LISTED, 'other')}", indent=len(tense) + 12)
        if paths and name in _REMARKS:
            note(_REMARKS[name])
    note(*report.problems)
    if not any(changes.values()) and not report.problems:
        say(f"{report.folder} is in step.")
