"""What every command shares: --json, --workspace, progress bars and one-line errors."""

import inspect
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, is_dataclass
from datetime import datetime
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperGroup

import yaad
from yaad.cli.catalogue import AGENTS as AGENTS
from yaad.cli.catalogue import CURATING as CURATING
from yaad.cli.catalogue import DAILY as DAILY
from yaad.cli.catalogue import LEARNING as LEARNING
from yaad.cli.catalogue import UPKEEP as UPKEEP
from yaad.cli.catalogue import catalogue
from yaad.model.errors import YaadError
from yaad.model.frozen import Frozen

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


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


class _Root(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Without Rich, which takes longer to import than all the rest."""
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for panel, commands in groupby(catalogue(), key=lambda each: each.panel):
            with formatter.section(panel):
                formatter.write_dl([(each.name, each.summary) for each in commands])
        with formatter.section("Options"):
            formatter.write_dl([each.get_help_record(ctx) for each in self.get_params(ctx)])


app = typer.Typer(cls=_Root, no_args_is_help=True, pretty_exceptions_enable=False)


def whole_app() -> typer.Typer:
    for file in sorted(Path(__file__).parent.glob("*_command*.py")):
        import_module(f"yaad.cli.{file.stem}")
    return app


def run(arguments: list[str]) -> None:
    if own := [each for each in catalogue() if [each.name] == arguments[:1]]:
        import_module(own[0].module)
        # Typer inspects every command before it parses, so leave out those not asked for.
        if wanted := [each for each in app.registered_commands if each.name == own[0].name]:
            app.registered_commands, app.registered_groups = wanted, []
    elif arguments not in (["--help"], ["--version"]):
        whole_app()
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


class Report(Frozen):
    """A command's `result` for --json, how to `show` it otherwise, and whether to exit 1."""

    result: object
    show: Callable[[], None]
    failed: bool = False


def showing(result: T, show: Callable[[T], None]) -> Report:
    return Report(result, lambda: show(result))


def listing(found: list[T], show: Callable[[T], None], if_none: str = "") -> Report:
    from yaad.cli.display import note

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
    from yaad.cli.display import note, progress_bars  # not for --help and --version
    from yaad.engine import Yaad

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
        call.__module__ = function.__module__
        call.__annotations__ = {each.name: each.annotation for each in everything}
        group.command(name or function.__name__, help=function.__doc__, rich_help_panel=panel)(call)
        return function

    return register


@contextmanager
def one_line_errors() -> Iterator[None]:
    from yaad.text.descriptions import one_line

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
