"""Marked lines in other people's files, which come out again without a trace."""

import re
from pathlib import Path

from yaad.config.files import write_atomically

OPENING = b"# >>> yaad\n"
CLOSING = b"# <<< yaad\n"
_BLOCK = re.compile(OPENING + b"(?:(?!" + OPENING + b").)*?" + CLOSING, re.DOTALL)
# Tells a file that yaad made from one that was just as empty before.
_MADE = b"# Made by yaad.\n"
_SHEBANG = b"#!/bin/sh\n"
# What has to stay first: a byte-order mark, then a shebang or the start of a YAML document.
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!.*\n|(?:[#%].*\n|\r?\n)*---\s*?\n)?")


def add(path: Path, lines: str, *, executable: bool = False) -> None:
    """Put `lines` at the top: the rest may end in `exit`, `exec` or half a line."""
    block = OPENING + lines.encode() + b"\n" + CLOSING
    if not path.exists():
        header = _SHEBANG + _MADE if executable else _MADE
        write_atomically(path, header + block, mode=0o755 if executable else None)
    elif block not in (text := path.read_bytes()):
        preamble = _PREAMBLE.match(text)
        top = preamble.end() if preamble else 0
        write_atomically(path, text[:top] + block + text[top:])


def remove(path: Path) -> None:
    """Take out every block, and the file too if yaad made it and nobody has added to it."""
    if not path.is_file():
        return
    text = path.read_bytes()
    rest = without(text)
    if rest.removeprefix(_SHEBANG) == _MADE:
        path.unlink()
    elif rest != text:
        write_atomically(path, rest)


def without(text: bytes) -> bytes:
    return _BLOCK.sub(b"", text)
