"""A list of paths kept as one small file each, so that processes add to it without a lock."""

import os
from contextlib import suppress
from pathlib import Path

from yaad.model.operations import digest


def register(registry: Path, path: Path) -> None:
    """Best effort: where the registry is read-only, so is whatever would act on it."""
    entry = registry / digest(os.fsencode(path))
    if registry.parent.is_dir() and not entry.exists():
        with suppress(OSError):
            registry.mkdir(exist_ok=True)
            entry.write_bytes(os.fsencode(path))


def registered(registry: Path) -> list[Path]:
    """Some may since have been moved or deleted."""
    named = (os.fsdecode(entry.read_bytes()) for entry in registry.glob("*"))
    return sorted(Path(name) for name in named if name)


def unregister(registry: Path, path: Path) -> None:
    (registry / digest(os.fsencode(path))).unlink(missing_ok=True)
