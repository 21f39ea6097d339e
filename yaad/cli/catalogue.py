"""Each command's module and summary, so that running one, or listing all, imports no others.

After adding a command or rewording a summary, run `python -m yaad.cli.catalogue`.
"""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from typer import Typer
from typer.main import get_group

DAILY, CURATING, UPKEEP = "Every day", "Curating memories", "Setting up and upkeep"
AGENTS, LEARNING = "Agents and sessions", "Improving over time"
_PANELS = (DAILY, UPKEEP, CURATING, LEARNING, AGENTS)
_FIRST = "remember recall check impact stale why context init setup hooks import sync".split()
_FILE = Path(__file__).with_name("catalogue.tsv")


class Listed(NamedTuple):
    panel: str
    name: str
    module: str
    summary: str


def catalogue() -> list[Listed]:
    return [Listed(*line.split("\t")) for line in _FILE.read_text("utf-8").splitlines()]


def declared(app: Typer) -> list[Listed]:
    """What the catalogue should hold."""

    def place(each: Listed) -> tuple[int, int, str]:
        rank = _FIRST.index(each.name) if each.name in _FIRST else len(_FIRST)
        return _PANELS.index(each.panel), rank, each.module

    return sorted(_registered(app), key=place)


def _registered(app: Typer) -> Iterator[Listed]:
    groups = {each.name: each.typer_instance for each in app.registered_groups}
    for name, command in get_group(app).commands.items():
        group = groups.get(name)
        function: Any = group.registered_commands[0].callback if group else command.callback
        summary = " ".join((command.help or "").split("\n\n")[0].split())
        yield Listed(vars(command)["rich_help_panel"], name, function.__module__, summary)


if __name__ == "__main__":
    listed = declared(import_module("yaad.cli").app)
    _FILE.write_text("".join("\t".join(each) + "\n" for each in listed), "utf-8", newline="\n")
