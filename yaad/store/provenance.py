"""Tells, without loading yaad, whether what was prepared for the hooks still holds."""

from __future__ import annotations

import os
import sqlite3
from collections import namedtuple
from contextlib import closing
from stat import S_ISDIR

from yaad.config.hook_files import checksum
from yaad.model.hosts import RULE_FILES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLES = (
    *("YAAD_HOME", "YAAD_GIT_", "YAAD_CODE_", "YAAD_MEMORY_"),
    *("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"),
)
_MOST_OPERATIONS = 1000
_WAIT_SECONDS = 1.0

# An operation of a journal. Only one that makes a memory has a `kind`.
News = namedtuple("News", "type kind scope session memory target")


def stamp(path: str) -> str:
    """Changes with a file's contents. A folder only has to be there."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ""
    if S_ISDIR(found.st_mode):
        return "folder"
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def changed_at(path: str) -> int:
    """In nanoseconds. A file that is gone went when its folder last changed."""
    while not os.path.exists(path):
        path = os.path.dirname(path)
    found = os.stat(path)
    return max(found.st_ctime_ns, found.st_mtime_ns if os.name == "nt" else 0)


def head(git_dir: str | None) -> str:
    """The branch that is checked out, or else the commit."""
    if git_dir is None:
        return ""
    with open(os.path.join(git_dir, "HEAD"), "rb") as file:
        return checksum(file.read())


def rule_files(root: str) -> str:
    """Changes with the files that decide which rules a host reads for itself."""
    return checksum([stamp(f"{root}/{name}") for name in RULE_FILES])


def setup(settings: list[str]) -> str:
    """Changes with these files of settings, with the environment, and with each installation."""
    variables = sorted(
        (name, os.environ[name]) for name in os.environ if name.startswith(_VARIABLES)
    )
    return checksum([variables, *map(stamp, [*settings, __file__])])


def news_since(made_from: dict[str, Any] | None, most: int = _MOST_OPERATIONS) -> list[News] | None:
    """What was journalled since; None if that is too much, or if the set-up has changed.

    `made_from` has the `settings`, their `setup`, and the position in each of the `journals`.
    """
    if not made_from or setup(made_from["settings"]) != made_from["setup"]:
        return None
    found = []
    for path, (seq, id) in made_from["journals"].items():
        news = _tail(path, seq, id, most) if os.path.exists(path) else None if seq else []
        if news is None:
            return None
        found += news
    return found


def _tail(journal: str, seq: int, id: str, most: int) -> list[News] | None:
    fields = ", ".join(
        f"json_extract(substr(line, 9), '$.{name}')"
        for name in ("type", *(f"body.{each}" for each in News._fields[1:]))
    )
    select = f"SELECT id, {fields} FROM operations WHERE seq >= ? ORDER BY seq LIMIT ?"
    rows = read_journal(journal, select, seq, most)
    if rows is None or len(rows) == most or (seq and [r[0] for r in rows[:1]] != [id]):
        return None
    news = (News(*row[1:]) for row in rows[bool(seq) :])
    return [each if each.type == "remember" else each._replace(kind=None) for each in news]


def read_journal(journal: str, select: str, *values: object) -> list[Any] | None:
    """None if it cannot be read this simply."""
    quoted = journal.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    # Reading a WAL database writes an index beside it. With no log, none is needed.
    is_frozen = not (os.access(journal, os.W_OK) or os.path.exists(f"{journal}-wal"))
    uri = f"file:{quoted}?{'immutable=1' if is_frozen else 'mode=rw'}"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS)) as db:
            return db.execute(select, values).fetchall()
    except sqlite3.DatabaseError:
        return None
