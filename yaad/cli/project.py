"""Commands that set a project up."""

from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, app, command
from yaad.cli.code import describe_index
from yaad.cli.display import note, say
from yaad.engine import Yaad
from yaad.hosts.hook import run_hook
from yaad.model.records import Setup


@command(UPKEEP)
def init(
    memory: Yaad,
    hooks: Annotated[bool, typer.Option(help="Install the git hooks.")] = True,
) -> Report:
    """Create the journal, index the code, install git hooks and fetch the embedding model."""
    setup = memory.set_up(hooks=hooks)
    return Report(setup, lambda: _show_setup(setup))


@app.command(rich_help_panel=UPKEEP)
def hook(
    event: Annotated[str, typer.Argument(help="A git hook's name, or session-start.")],
) -> None:
    """The entry point for git and for agents. It always exits 0."""
    run_hook([event])


def _show_setup(setup: Setup) -> None:
    rows = {
        "Journal": setup.journal,
        "Code": describe_index(setup.index),
        "Hooks": ", ".join(setup.hooks) or "none",
        "Model": setup.model or "none",
    }
    for name, value in rows.items():
        say((f"{name:<9}", "bold"), value)
    for text in setup.notes:
        note(text)
