"""Arguments that several commands take."""

import os
from pathlib import Path
from typing import Annotated

import typer

from yaad.code.targets import split_lines
from yaad.model.kinds import KINDS

Id = Annotated[str, typer.Argument(help="A memory's id, or a unique start of it.", metavar="ID")]
Kinds = Annotated[list[str] | None, typer.Option("--kind", help="Only this kind. Repeatable.")]
Kind = Annotated[
    str | None, typer.Option(help=f"One of {', '.join(KINDS)}.", autocompletion=lambda: list(KINDS))
]
About = Annotated[
    list[str] | None,
    typer.Option(help="A file, path::Class.method, path:line, folder or glob. Repeatable."),
]
Seen = Annotated[
    str | None, typer.Option(help="Refuse unless this is still its etag, as --json gave it.")
]
AllSeen = Annotated[
    list[str] | None,
    typer.Option("--seen", help="Refuse unless one still has this etag. Repeatable."),
]
Avoid = Annotated[
    list[str] | None,
    typer.Option(metavar="CODE", help="Code that `yaad check` is to object to. Repeatable."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what it would do.")]
Unfitted = Annotated[
    int | None,
    typer.Option(min=1, help="List up to so many, in full. By default, about 1,000 tokens."),
]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag. Repeatable.")]


def targets(given: list[str] | None, root: Path) -> list[str]:
    """Try each from the current folder first; the library reads the rest from the root."""
    found = []
    for target in given or ():
        named, lines = split_lines(target)
        path, separator, symbol = named.partition("::")
        here = Path.cwd() / path.replace("\\", "/")
        is_here = path and Path.cwd() != root and _exists(here)
        found.append(f"{here}{separator}{symbol}{lines}" if is_here else target)
    return found


def _exists(path: Path) -> bool:
    """Whether it is there, or is a glob that matches."""
    try:
        return path.exists() or any(Path.cwd().glob(os.path.relpath(path)))
    except (OSError, ValueError):
        return False
