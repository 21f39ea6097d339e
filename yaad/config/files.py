"""Reading text as people save it, and writing it without leaving half a file."""

import codecs
import math
import os
from pathlib import Path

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
