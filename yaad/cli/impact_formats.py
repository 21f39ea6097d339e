"""An impact for a terminal, for a pull request comment, and as a diagram."""

import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from yaad.cli.display import note, say
from yaad.cli.markdown import code_span, mermaid_label, prose
from yaad.cli.sections import show_sections
from yaad.model.records import Impact
from yaad.text.answers import FILES, NOT_ANALYSED, describe_omitted, impact_sections
from yaad.text.descriptions import doubts, labels, printable, short

_TARGETS_NAMED = 12


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    mermaid = "mermaid"
    tests = "tests"


def show_impact(impact: Impact, format: Format, limit: int | None, root: Path) -> None:
    if format is Format.text:
        _show_text(impact, limit)
    elif format is Format.tests:
        _show_tests(impact, root)
    else:
        lines = _markdown if format is Format.markdown else _mermaid
        print("\n".join(lines(impact, limit or FILES)))


def _show_text(impact: Impact, limit: int | None) -> None:
    if named := ", ".join(_named_targets(impact)):
        say(("Impact of ", "bold"), named)
    show_sections(impact_sections(impact, limit), limit, said=named, cut=describe_omitted(impact))
    if remark := _if_empty(impact):
        note(remark)


def _show_tests(impact: Impact, root: Path) -> None:
    """All of them, as a runner started in this folder takes them."""
    for test in impact.tests:
        path = Path(os.path.relpath(root / test)).as_posix()
        print(printable(f"./{path}" if path.startswith("-") else path))
    if not impact.tests:
        note("No test is known to reach that." if impact.targets else "No code changed.")
    if unread := impact.unanalysed:
        note(f"{NOT_ANALYSED}: {', '.join(unread[:FILES] + _more(unread, FILES))}")


def _markdown(impact: Impact, limit: int) -> Iterator[str]:
    yield f"### Impact of {', '.join(map(code_span, _named_targets(impact))) or 'this change'}"
    if impact.memories:
        yield "\n**Memories at risk**\n"
        for each in impact.memories:
            memory = each.memory
            remarks = "; ".join([each.reason, *doubts(memory)])
            marks = ", ".join([memory.kind, *labels(memory)])
            yield f"- `{short(memory.id)}` **{marks}**: {prose(memory.text)} ({prose(remarks)})"
    if impact.files:
        yield "\n**Files**\n"
        yield from (
            f"- {code_span(file.path)}: {prose('; '.join(file.reasons))}" for file in impact.files
        )
    for title, paths in (("Tests to run", impact.tests), (NOT_ANALYSED, impact.unanalysed)):
        if paths:
            yield f"\n**{title}**\n"
            yield from (f"- {code_span(path)}" for path in paths[:limit])
            yield from (f"- {line}" for line in _more(paths, limit))
    if remark := _if_empty(impact) or describe_omitted(impact):
        yield f"\n{remark}"


def _mermaid(impact: Impact, limit: int) -> Iterator[str]:
    yield "flowchart LR"
    yield f'    change(["{"<br>".join(map(mermaid_label, _named_targets(impact))) or "no change"}"])'
    for number, file in enumerate(impact.files):
        yield f'    change ---|"{mermaid_label(file.reasons[0])}"| f{number}["{mermaid_label(file.path)}"]'
    for number, each in enumerate(impact.memories):
        text = mermaid_label(
            f"{', '.join([each.memory.kind, *labels(each.memory)])}: {each.memory.text}"
        )
        yield f'    change -.-|"{mermaid_label(each.reason)}"| m{number}>"{text}"]'
    for number, path in enumerate(impact.unanalysed[:limit] + _more(impact.unanalysed, limit)):
        yield f'    change -.-|"not analysed"| u{number}["{mermaid_label(path)}"]'


def _named_targets(impact: Impact) -> list[str]:
    symbols_first = sorted(impact.targets, key=lambda target: "::" not in target)
    return symbols_first[:_TARGETS_NAMED] + _more(symbols_first, _TARGETS_NAMED)


def _more(items: list[str], shown: int) -> list[str]:
    return [f"and {len(items) - shown:,} more"] if len(items) > shown else []


def _if_empty(impact: Impact) -> str:
    if impact.memories or impact.files or impact.tests or impact.unanalysed:
        return ""
    return "Nothing is known to depend on that." if impact.targets else "No code changed."
