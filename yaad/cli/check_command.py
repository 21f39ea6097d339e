"""`yaad check`: for a terminal, for a pull request comment, and as a workflow's annotations."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from yaad.cli.application import DAILY, Report, command
from yaad.cli.display import note, say, show_diff
from yaad.cli.markdown import code_span, prose
from yaad.engine import Backstage, Yaad
from yaad.text.descriptions import counted, describe_ground, printable, tallied

if TYPE_CHECKING:
    from yaad.check.findings import Checked

_COLOURS = {"error": "bold red", "warning": "yellow"}
_REMEDIES = {
    "refuted": "If the change is meant: `yaad revise ID TEXT`, `yaad confirm ID` or `yaad forget ID`.",
    "forbidden": "If a rule is too wide: `yaad revise ID --about PATH`, or `yaad forget ID`.",
}
_IN_A_COMMENT = 50  # GitHub takes 65,536 characters


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    github = "github"


@command(DAILY)
def check(
    memory: Yaad,
    staged: Annotated[bool, typer.Option("--staged", help="Only what is staged.")] = False,
    diff: Annotated[
        str | None, typer.Option(metavar="RANGE", help="A range of commits: main...HEAD.")
    ] = None,
    format: Annotated[
        Format, typer.Option(help="markdown suits a pull request, and github a workflow.")
    ] = Format.text,
) -> Report:
    """Review a change by what the project remembers. Exits 1 on an error."""
    if staged and diff is not None:
        raise typer.BadParameter("Give it or --staged, not both.", param_hint="--diff")
    checked = Backstage(memory).check(staged=staged, diff=diff)
    note(*checked.notes)

    def show() -> None:
        if format is Format.text:
            _show_text(checked)
        else:
            for line in (_markdown if format is Format.markdown else _annotations)(checked):
                print(line)

    return Report(checked.findings, show, any(each.level == "error" for each in checked.findings))


def _show_text(checked: "Checked") -> None:
    for each in checked.findings:
        place = f"{each.path}:{each.line}".replace("\n", "\\n")
        say((place, "cyan"), ": ", (f"{each.level}: {each.kind}", _COLOURS[each.level]))
        say(each.message, indent=2)
        if each.memory and each.kind != "forbidden":
            show_diff(describe_ground(each.memory.grounds[0])[1:], indent=4)
    note(_summary(checked), *_remedies(checked))


def _markdown(checked: "Checked") -> Iterator[str]:
    yield f"### yaad check\n\n{_summary(checked)}\n"
    for each in checked.findings[:_IN_A_COMMENT]:
        place = code_span(f"{each.path}:{each.line}")
        yield f"- **{each.level}**, `{each.kind}`, {place}: {prose(each.message, 800)}"
    if more := checked.findings[_IN_A_COMMENT:]:
        yield f"- and {len(more):,} more"
    yield from (f"\n{each}" for each in [*_remedies(checked), *checked.notes])


def _annotations(checked: "Checked") -> Iterator[str]:
    for each in checked.findings:
        file = _data(each.path).replace(":", "%3A").replace(",", "%2C")
        message = "\n".join(filter(None, [each.message, _REMEDIES.get(each.kind)]))
        yield f"::{each.level} file={file},line={each.line},title=yaad {each.kind}::{_data(message)}"
    yield from (f"::notice title=yaad::{_data(each)}" for each in checked.notes)


def _data(text: str) -> str:
    """As a workflow command takes it: on one line, so that no text can begin another."""
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _summary(checked: "Checked") -> str:
    if not checked.files:
        return "Nothing changed."
    levels = tallied(Counter(each.level for each in checked.findings))
    return f"{levels or 'Nothing to object to'} in {counted(checked.files, 'changed file')}."


def _remedies(checked: "Checked") -> list[str]:
    kinds = {each.kind for each in checked.findings}
    return [remedy for kind, remedy in _REMEDIES.items() if kind in kinds]
