"""What every command shares: --json, --workspace, progress bars and one-line errors."""

import inspect
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, is_dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperGroup

import yaad
from yaad.cli.display import note, progress_bars
from yaad.engine import Yaad
from yaad.model.errors import YaadError
from yaad.text.descriptions import one_line

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

DAILY, CURATING, UPKEEP = "Every day", "Curating memories", "Setting up and upkeep"
AGENTS, LEARNING = "Agents and sessions", "Improving over time"
_PANELS = (DAILY, UPKEEP, CURATING, LEARNING, AGENTS)
_FIRST = "remember recall check impact stale why context init setup import sync".split()


def _own_or_inherited(context: typer.Context, own: str | None) -> str | None:
    """--workspace may follow the command's name, or come before it."""
    return context.find_root().params.get("workspace") if own is None else own


AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Workspace = Annotated[
    str | None,
    typer.Option(
        "--workspace", help="Work in this sealed compartment.", callback=_own_or_inherited
    ),
]


class _ByPanel(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        def place(name: str) -> tuple[int, int]:
            panel = getattr(self.commands[name], "rich_help_panel", "")
            return _PANELS.index(panel), _FIRST.index(name) if name in _FIRST else len(_FIRST)

        return sorted(self.commands, key=place)


app = typer.Typer(cls=_ByPanel, no_args_is_help=True, pretty_exceptions_enable=False)


def run(arguments: list[str]) -> None:
    # Typer inspects every command before it parses, so leave out those not asked for.
    if wanted := [each for each in app.registered_commands if [each.name] == arguments[:1]]:
        app.registered_commands, app.registered_groups = wanted, []
    app(arguments, prog_name="yaad")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"yaad {yaad.__version__}")
        raise typer.Exit


@app.callback()
def main(
    workspace: Workspace = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Memory for coding agents that knows the code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its legacy code page, which agents and editors do not expect.
            is_free = not (stream.isatty() or os.environ.get("PYTHONIOENCODING"))
            stream.reconfigure(encoding="utf-8" if is_free else None, errors="backslashreplace")


@dataclass(frozen=True)
class Report:
    """A command's `result` for --json, how to `show` it otherwise, and whether to exit 1."""

    result: object
    show: Callable[[], None]
    failed: bool = False


def showing(result: T, show: Callable[[T], None]) -> Report:
    return Report(result, lambda: show(result))


def listing(found: list[T], show: Callable[[T], None], if_none: str = "") -> Report:
    def show_all() -> None:
        for each in found:
            show(each)
        if if_none and not found:
            note(if_none)

    return Report(found, show_all)


def command(
    panel: str,
    name: str | None = None,
    group: typer.Typer = app,
    *,
    on_workspace: Literal["enter", "explain", "refuse"] = "enter",
) -> Callable[[F], F]:
    """Register a function that returns a Report. If it has a `memory` parameter, that is opened.

    One that concerns all workspaces alike says so; or refuses, if it would change the others.
    """

    def register(function: F) -> F:
        parameters = dict(inspect.signature(function).parameters)
        wants_memory = parameters.pop("memory", None)
        streams = parameters.pop("as_json", None)  # one that prints as it goes has to know

        def call(as_json: bool, workspace: str | None, **given: Any) -> None:
            if workspace is not None and on_workspace == "refuse":
                cause = "This would change every workspace. Leave it out."
                raise typer.BadParameter(cause, param_hint="--workspace")
            if workspace is not None and (on_workspace == "explain" or not wants_memory):
                note("This command concerns every workspace alike, so --workspace changes nothing.")
            with one_line_errors(), progress_bars() as progress, ExitStack() as stack:
                if wants_memory:
                    given["memory"] = stack.enter_context(
                        Yaad.open(workspace=workspace, progress=progress)
                    )
                if streams:
                    given["as_json"] = as_json
                report: Report = function(**given)
            with one_line_errors():
                print(to_json(report.result)) if as_json else report.show()
            raise typer.Exit(int(report.failed))

        by_name = inspect.Parameter.KEYWORD_ONLY
        shared = [
            inspect.Parameter("as_json", by_name, annotation=AsJson, default=False),
            inspect.Parameter("workspace", by_name, annotation=Workspace, default=None),
        ]
        everything = [*parameters.values(), *shared]
        call.__signature__ = inspect.Signature(everything)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in everything}
        group.command(name or function.__name__, help=function.__doc__, rich_help_panel=panel)(call)
        return function

    return register


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except YaadError as error:
        print(f"yaad: {one_line(str(error), 2000)}", file=sys.stderr)
        raise typer.Exit(1) from None
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"yaad: Cannot write the output ({error}). Send it elsewhere.", file=sys.stderr)
        # Otherwise exiting flushes it again, and fails again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(1) from None


def to_json(result: object) -> str:
    def plain(value: object) -> object:
        if is_dataclass(value) and not isinstance(value, type):
            return asdict(value)
        return value.isoformat() if isinstance(value, datetime) else str(value)

    return json.dumps(result, default=plain, indent=2)
