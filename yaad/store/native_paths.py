"""Kùzu opens files on Windows by the ANSI calls, which misread every path that is not ASCII."""

import atexit
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from yaad.model.errors import StoreError


def for_engine(file: Path) -> Path:
    """The same file, by a path that the engine can open. Its own name is ASCII."""
    if sys.platform == "win32" and not str(file).isascii():
        return _alias(file.parent) / file.name
    return file


if sys.platform == "win32":
    import _winapi
    import ctypes

    @cache
    def _alias(folder: Path) -> Path:
        """Its 8.3 name; or, as a drive may keep none, a junction that ends with this process."""
        if str(short := _short_name(folder)).isascii():
            return short
        for parent in (_short_name(Path(gettempdir())), Path(os.environ.get("PROGRAMDATA", "C:/"))):
            if str(parent).isascii() and not folder.drive.startswith("\\\\"):
                with suppress(OSError):
                    junction = Path(mkdtemp(prefix="yaad-", dir=parent), "cache")
                    atexit.register(junction.parent.rmdir)
                    _winapi.CreateJunction(str(folder), str(junction))
                    atexit.register(junction.rmdir)
                    return junction
        raise StoreError(
            f"The graph engine cannot open {folder}, whose path is not ASCII. Move the project."
        )

    def _short_name(folder: Path) -> Path:
        name = ctypes.create_unicode_buffer(32_768)
        found = ctypes.windll.kernel32.GetShortPathNameW(str(folder), name, len(name))
        return Path(name.value) if found else folder
