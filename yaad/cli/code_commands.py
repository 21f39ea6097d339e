"""Commands about the code: what a change reaches, and why it is so."""

from typing import Annotated

import typer

from yaad.cli import options
from yaad.cli.application import DAILY, UPKEEP, Report, command, showing
from yaad.cli.display import note, say
from yaad.cli.impact_formats import Format, show_impact
from yaad.cli.sections import show_sections
from yaad.engine import Yaad
from yaad.model.reports import IndexReport
from yaad.text.answers import FILES, why_sections
from yaad.text.descriptions import counted


@command(DAILY)
def impact(
    memory: Yaad,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            help="Files, path::Class.method or path:line. By default, what is uncommitted."
        ),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="The symbols that are staged.")] = False,
    diff: Annotated[
        str | None, typer.Option(help="The symbols changed in a range: main...HEAD.")
    ] = None,
    limit: options.Unfitted = None,
    format: Annotated[
        Format, typer.Option(help="markdown suits a pull request, and tests a test runner.")
    ] = Format.text,
) -> Report:
    """Show the memories, files and tests that a change would reach."""
    if not (targets or staged or diff):
        diff = "HEAD"
    located = options.targets(targets, memory.root)
    result = memory.impact(
        *located, limit=FILES if limit is None else limit, staged=staged, diff=diff
    )
    return Report(result, lambda: show_impact(result, format, limit, memory.root))


@command(DAILY)
def why(
    memory: Yaad,
    target: Annotated[str, typer.Argument(help="path:line, path::symbol or a file.")],
    limit: options.Unfitted = None,
) -> Report:
    """Show the decisions and bugs behind some code, and what led to them."""
    found = memory.why(*options.targets([target], memory.root))

    def show() -> None:
        show_sections(why_sections(found, limit), limit)
        if not found.memories:
            note(f"No memory is tied to {found.target}.")

    return Report(found, show)


@command(UPKEEP)
def index(memory: Yaad) -> Report:
    """Bring the code graph up to date. The git hooks do this for you."""
    return showing(memory.index(), lambda report: say(describe_index(report)))


def describe_index(report: IndexReport) -> str:
    text = f"{counted(report.symbols, 'symbol')} in {counted(report.files, 'file')}"
    text += (
        f" ({report.indexed:,} read, {report.unchanged:,} unchanged, {report.removed:,} removed)"
    )
    if report.skipped:
        text += "; not parsed: " + ", ".join(f"{n:,} {why}" for why, n in report.skipped.items())
    if report.stale:
        text += f"; {counted(report.stale, 'stale memory')}"
    return text
