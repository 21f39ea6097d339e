"""Reading text as people save it, and writing it without leaving half a file."""

import codecs
import json
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yaad.model.errors import InvalidInput

# A file written this recently could change again within one tick of the file system's clock.
SETTLED_NANOSECONDS = 2 * 10**9
# The first that fits wins, however odd the text looks: fingerprints need one answer for good.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(data: bytes) -> str:
    """UTF-8, what a byte-order mark says, or else Windows-1252; with newlines folded."""
    if data.isascii():  # most files are, and a hook then loads no library
        text = data.decode()
    else:
        from charset_normalizer import from_bytes

        fits = from_bytes(
            data, steps=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        )
        text = str(min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path, limit: int) -> Iterator[tuple[int, str]]:
    """Those of JSON Lines that are not blank, numbered. One over `limit` is never held."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    with path.open(encoding=encoding, errors=errors) as file:
        for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), 1):
            if len(line) > limit and not line.endswith("\n"):
                raise InvalidInput(
                    f"Line {number} is too long: the limit is {limit:,} characters. Remove it."
                )
            if line.strip():
                try:
                    line.encode()
                except UnicodeEncodeError:
                    line = decode(line.encode(errors="surrogateescape"))
                yield number, line.removesuffix("\n")


def read_stream(stream: BinaryIO, limit: int) -> str:
    """A text of up to about `limit` characters. Of a longer one, little more is read."""
    if len(data := stream.read(4 * limit + 5)) > 4 * limit + 4:
        raise InvalidInput(f"The input is too long: the limit is {limit:,} characters. Shorten it.")
    return decode(data)


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith(_BYTE_ORDER_MARKS)


def write_atomically(
    path: Path, data: bytes, *, mode: int | None = None, durable: bool = True
) -> None:
    """Replace `path` in one step, keeping its permissions unless `mode` is given."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o666 if mode is None else mode)  # a secret is never readable, even as a draft
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if mode is not None or path.exists():
            draft.chmod(path.stat().st_mode if mode is None else mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
