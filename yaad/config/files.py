"""Reading text as people save it, and writing it without leaving half a file."""

import codecs
import os
from pathlib import Path

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """UTF-8, what a byte-order mark says, or else Windows-1252; with newlines folded."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="backslashreplace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith(tuple(m for m, _ in _BYTE_ORDER_MARKS))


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
