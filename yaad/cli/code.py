"""Commands about the code: what it has outrun, and what a change reaches."""

from typing import Annotated

import typer

from yaad.cli import arguments
from yaad.cli.application import DAILY, UPKEEP, Report, command
from yaad.cli.display import heading, note, say, show_memories, show_memory
from yaad.engine import Yaad
from yaad.model.records import Impact
from yaad.model.reports import IndexReport
from yaad.recall.phrasing import counted


@command(DAILY)
def impact(
    memory: Yaad,
    targets: Annotated[list[str], typer.Argument(help="Files, or path::Class.method.")],
    limit: Annotated[int, typer.Option(help="The most files to list.")] = 20,
) -> Report:
    """Show the memories, files and tests that a change would reach."""
    result = memory.impact(*arguments.targets(targets, memory.root), limit=limit)
    return Report(result, lambda: _show_impact(result))


@command(DAILY)
def stale(
    memory: Yaad,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a memory is stale.")] = False,
) -> Report:
    """List the memories that the code has outrun, and those that rest on them."""
    found = memory.stale()

    def show() -> None:
        show_memories(found, "Nothing is stale.")
        if found:
            note(
                "Still true? `yaad confirm ID`. If not, `yaad revise ID TEXT` or `yaad forget ID`."
            )

    return Report(found, show, failed=check and any(each.freshness == "stale" for each in found))


@command(UPKEEP)
def index(memory: Yaad) -> Report:
    """Bring the code graph up to date. The git hooks do this for you."""
    report = memory.index()
    return Report(report, lambda: say(describe_index(report)))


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


def _show_impact(result: Impact) -> None:
    if result.memories:
        heading("Memories at risk")
        for each in result.memories:
            show_memory(each.memory, [each.reason])
    if result.files:
        heading("Files")
        for file in result.files:
            say((file.path, "cyan"), "  ", ("; ".join(file.reasons), "dim"), indent=2)
    if result.tests:
        heading("Tests to run")
        for path in result.tests:
            say(path, indent=2)
    if result.unanalysed:
        heading("Not analysed: yaad cannot tell what imports these")
        for path in result.unanalysed:
            say(path, indent=2)
    elif not (result.memories or result.files):
        note("No file or memory is known to depend on that.")
