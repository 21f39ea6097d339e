"""Tells whether cache files are as the last clean close left them."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any


class Seal:
    """A note of the files' sizes, times and checksums, which exists only while they are closed.

    Comparing sizes and times is free, and notices any change by another program. Comparing
    checksums also notices a disk's own faults.
    """

    def __init__(self, path: Path, files: list[Path], *, checksums: bool) -> None:
        self.path = path
        self._files = files
        self._checksums = checksums
        self._sealed: dict[str, list[Any]] = {}
        self.facts: dict[str, Any] = {}

    def is_intact(self, *, thorough: bool = False) -> bool:
        try:
            note = json.loads(self.path.read_bytes())
            self.facts, self._sealed = dict(note["facts"]), dict(note["files"])
            found = self._describe(reuse=not thorough)
            sealed = {name: described[-1] for name, described in self._sealed.items()}
        except (OSError, ValueError, LookupError, TypeError):
            return False
        self._sealed = found
        return sealed == {name: described[-1] for name, described in found.items()}

    def stamp(self) -> object:
        """Differs whenever the files have been written to or replaced."""
        return [(file, stamp_of(file)) for file in self._files]

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def renew(self) -> None:
        # Without a seal the files are made again, so failing to write one loses nothing.
        with suppress(OSError):
            note = {"facts": self.facts, "files": self._describe(reuse=True)}
            self.path.write_text(json.dumps(note))

    def _describe(self, *, reuse: bool) -> dict[str, list[Any]]:
        described = {}
        for file in self._files:
            if stamp := stamp_of(file):
                known = self._sealed.get(file.name)
                if reuse and known and known[0] == stamp:
                    described[file.name] = known
                else:
                    described[file.name] = [stamp, _crc32(file) if self._checksums else stamp]
        return described


def stamp_of(file: Path) -> str:
    """Empty if it is missing."""
    try:
        stat = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ino}"


def _crc32(file: Path) -> int:
    crc = 0
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return crc
