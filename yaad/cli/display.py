"""Results for people. Users' text is never read as markup, nor sent raw to the terminal."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from yaad.model.kinds import COMMIT_SOURCE, IN_DOUBT
from yaad.model.operations import ID_LENGTH
from yaad.model.progress import Progress, silent
from yaad.model.records import Memory
from yaad.text.descriptions import (
    ago,
    describe_anchor,
    describe_avoid,
    describe_ground,
    labels,
    marked_breaks,
    one_line,
    printable,
    short,
)

_COLOURS = {"refuted": "bold red", "doubtful": "yellow"}
_DIFF_COLOURS = {"+": "green", "-": "red"}
_INDENT = ID_LENGTH + 2
_COMMIT_CHARACTERS = 300
_PATIENCE_SECONDS = 0.4


def say(*parts: str | tuple[str, str], indent: int = 0) -> None:
    """Print strings, or pairs of a string and its style, as one line."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    styled = [(printable(text), style) for text, style in pairs]
    if sys.stdout.isatty() or os.environ.get("FORCE_COLOR"):
        from rich.console import Console
        from rich.padding import Padding
        from rich.text import Text

        Console().print(Padding(Text.assemble(*styled), (0, 0, 0, indent), expand=False))
    else:  # unwrapped, so that pipes and agents get whole lines
        plain = "".join(text for text, _ in styled)
        print("\n".join(each and " " * indent + each for each in plain.split("\n")))


def note(*texts: str) -> None:
    sys.stdout.flush()  # keeps the order when both streams go to one pipe
    for text in texts:
        print(printable(text), file=sys.stderr)


def heading(text: str) -> None:
    say((text, "bold"))


def show_rows(rows: dict[str, str]) -> None:
    for name, value in rows.items():
        say((f"{name:<10}", "bold"), value)


def show_memory(memory: Memory, remarks: Iterable[str] = (), *, in_full: bool = False) -> None:
    marks = [(f" [{label}]", _COLOURS.get(label, "magenta")) for label in labels(memory)]
    kind = f"{memory.kind}, pinned" if memory.pinned else memory.kind
    say(
        (short(memory.id), "cyan"),
        "  ",
        (kind, "bold"),
        (f", {ago(memory.created_at)}", "dim"),
        *marks,
    )
    text = memory.text
    places = [
        anchor.target
        if anchor.change and not (in_full or anchor.change.diff)
        else describe_anchor(anchor)
        for anchor in memory.anchors
    ]
    # A commit's message and all that it changed would crowd out what people wrote.
    if not in_full and (memory.source or "").startswith(COMMIT_SOURCE):
        text = one_line(marked_breaks(text), _COMMIT_CHARACTERS)
        places = [anchor.target for anchor in memory.anchors[:1]]
        if len(memory.anchors) > 1:
            places[0] += f" and {len(memory.anchors) - 1:,} more"
    say(text, indent=_INDENT)
    if memory.avoid:
        say((describe_avoid(memory), "magenta"), indent=_INDENT)
    for place in places:
        say((place, "dim"), indent=_INDENT)
    is_told = in_full or memory.severity in IN_DOUBT
    for reason, *code in map(describe_ground, memory.grounds if is_told else ()):
        say((reason, _COLOURS.get(memory.severity or "", "dim")), indent=_INDENT)
        show_diff(code, _INDENT + 2)
    for anchor in memory.anchors:
        if anchor.change and anchor.change.diff:
            show_diff(anchor.change.diff.splitlines(), _INDENT)
    for remark in remarks:
        say((remark, "green"), indent=_INDENT)


def show_diff(lines: list[str], indent: int) -> None:
    for line in lines:
        say((line, _DIFF_COLOURS.get(line[:1], "dim")), indent=indent)


def show_memories(memories: list[Memory], title: str = "") -> None:
    if memories and title:
        heading(title)
    for memory in memories:
        show_memory(memory)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """On stderr, for work that turns out to be long."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, TaskID] = {}
    began = time.monotonic()

    def report(description: str, done: int, total: int) -> None:
        if description not in tasks:
            if done == total or time.monotonic() - began < _PATIENCE_SECONDS:
                return
            bars.start()
            tasks[description] = bars.add_task(description)
        bars.update(tasks[description], completed=done, total=total)

    try:
        yield report
    finally:
        if tasks:
            bars.stop()
