"""A new session's brief, kept in the cache with a stamp of all that it was made from.

Serving it must cost less than importing the graph's engine, so this imports little.
"""

import json
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from yaad.code.git import Git
from yaad.config.files import write_atomically
from yaad.config.locations import BRIEFS, Locations
from yaad.model.operations import digest, now
from yaad.model.strength import DAY
from yaad.store.journal import Journal
from yaad.store.usage import Usage

_WAIT_SECONDS = 1.0
_KEEPS_FOR = 7 * DAY  # age reorders memories, slowly
# Redaction leaves these as they are. Any other name takes the long way.
_PLAIN_NAME = re.compile(r"[\w-]{1,19}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_QUESTIONS = (
    ("show-ref", "--head"),
    ("diff-index", "-z", "--name-only", "HEAD", "--"),
    ("ls-files", "-z", "--others", "--exclude-standard"),
)


class Prepared(NamedTuple):
    """`untracked` are the places that git does not watch.

    It is not for the `sessions` that have memories, and the newest memory is from `newest`.
    """

    text: str
    ids: list[str]
    stamp: str
    untracked: list[str]
    sessions: list[str]
    newest: int
    made: int


class Shelf:
    """One workspace's prepared brief."""

    def __init__(self, locations: Locations, workspace: str) -> None:
        self._locations = locations
        self._file = locations.cache / BRIEFS / digest(workspace)
        self._journals = [
            Journal(path, _WAIT_SECONDS) for path in (locations.journal, locations.user_journal)
        ]
        self.usage = Usage(locations.usage, self._journals[0], workspace)

    def put(self, prepared: Prepared) -> None:
        data = json.dumps(prepared)
        write_atomically(self._file, f"{digest(data)}{data}".encode())

    def begin(self, session: str | None) -> Prepared | None:
        """Start `session`, if the prepared brief is the one that starting it in full would give."""
        found = self._read()
        if found is None or not 0 <= now() - found.made < _KEEPS_FOR:
            return None
        if session and (session in found.sessions or not _PLAIN_NAME.fullmatch(session)):
            return None
        sittings = self.usage.sittings() if session else {}
        left_open = [name for name, each in sittings.items() if not each.ended and name != session]
        if any(
            name in found.sessions or sittings[name].started <= found.newest for name in left_open
        ):
            return None  # closing it makes a summary
        if self.stamp(found.untracked) != found.stamp:
            return None
        for name in [*left_open, session] if session else ():
            self.usage.note_session(name, ended=name != session)
        return found

    def stamp(self, untracked: Iterable[str]) -> str | None:
        """None where git cannot say what changed."""
        locations = self._locations
        answers = [each for each in Git.of(locations).run_together(*_QUESTIONS) if each is not None]
        if locations.git_dir is None or len(answers) < len(_QUESTIONS):
            return None
        refs, *listings = answers
        changed = [os.fsdecode(path) for each in listings for path in each.split(b"\0") if path]
        files = [f"{locations.root}/{path}" for path in (*changed, *untracked)]
        # This module's own file changes with each installation of yaad.
        files += map(str, (locations.config, locations.user_config, __file__))
        return digest(
            self.positions(),
            refs,
            (locations.git_dir / "HEAD").read_bytes(),
            repr([(file, _state(file)) for file in files]),
            repr(sorted(each for each in os.environ.items() if each[0].startswith("YAAD_"))),
        )

    def positions(self) -> str:
        project, user = self._journals
        with project.read() as ours, user.read() as theirs:
            return repr((ours.position(), theirs.position()))

    def _read(self) -> Prepared | None:
        try:
            saved = self._file.read_text(encoding="ascii")
            checksum, data = saved[:16], saved[16:]
            return Prepared(*json.loads(data)) if digest(data) == checksum else None
        except (OSError, ValueError, TypeError):
            return None


def _state(file: str) -> tuple[int, ...]:
    try:
        found = os.stat(file)  # noqa: PTH116  (a Path for each of many files costs more than this)
    except (OSError, ValueError):
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
