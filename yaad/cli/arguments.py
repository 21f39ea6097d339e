"""Arguments that several commands take."""

import os
import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from yaad.model.errors import InvalidInput
from yaad.model.kinds import KINDS
from yaad.recall.periods import find_period

Id = Annotated[str, typer.Argument(help="A memory's id, or a unique start of it.", metavar="ID")]
Kinds = Annotated[list[str] | None, typer.Option("--kind", help="Only this kind. Repeatable.")]
Kind = Annotated[
    str | None, typer.Option(help=f"One of {', '.join(KINDS)}.", autocompletion=lambda: list(KINDS))
]
About = Annotated[
    list[str] | None, typer.Option(help="A file, path::Class.method, folder or glob. Repeatable.")
]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag. Repeatable.")]

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def targets(given: list[str] | None, root: Path) -> list[str]:
    """Try each from the current folder first; the library reads the rest from the root."""
    found = []
    for target in given or ():
        path, separator, symbol = target.partition("::")
        here = Path.cwd() / path.replace("\\", "/")
        is_here = path and Path.cwd() != root and _exists(here)
        found.append(f"{here}{separator}{symbol}" if is_here else target)
    return found


def _exists(path: Path) -> bool:
    """Whether it is there, or is a glob that matches."""
    try:
        return path.exists() or any(Path.cwd().glob(os.path.relpath(path)))
    except (OSError, ValueError):
        return False


def moment(given: str | None) -> datetime | None:
    """An ISO date or time, a length of time ago (`3d`), or words such as `last week`."""
    if given is None:
        return None
    if ago := re.fullmatch(r"(\d{1,4}) ?([mhdw])", given.strip()):
        return datetime.now() - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    try:
        return datetime.fromisoformat(given.strip())
    except ValueError:
        period = find_period(given, datetime.now())
    if period and not period.rest.strip():
        return period.start
    raise InvalidInput(f"Cannot read the time {given!r}. Write 2026-03-31, 3d or yesterday.")
