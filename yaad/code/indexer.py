"""Brings the code index up to date with the checkout, reading only what changed."""

import os
import stat
import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from yaad.code.checkout import Checkout
from yaad.code.languages import language_of
from yaad.code.resolve import Wirer
from yaad.code.resolve.project import Project
from yaad.code.syntax import Syntax
from yaad.config.files import decode, is_binary
from yaad.model.limits import SOURCE_FILE_BYTES
from yaad.model.operations import digest
from yaad.model.outline import Outline, Wiring
from yaad.model.progress import Progress, tracked
from yaad.store.code_index import CodeIndex, FileState, IndexedFile

# A file written this recently could change again within one tick of the file system's clock.
_SETTLED_NANOSECONDS = 2_000_000_000


@dataclass(frozen=True)
class Refresh:
    files: int
    indexed: int
    removed: int
    skipped: dict[str, int]


def refresh(checkout: Checkout, index: CodeIndex, progress: Progress) -> Refresh:
    stamps, unlisted = _stamps(checkout)
    while True:
        revision, known = index.revision(), index.states()
        touched = [
            p
            for p, stamp in stamps.items()
            if not stamp or p not in known or known[p].stamp != stamp
        ]
        parsed: dict[str, IndexedFile] = {}
        restamped = {}
        for path in tracked(touched, len(touched), "Indexing code", progress):
            known_hash = known[path].hash if path in known else ""
            if file := read_file(checkout.root, path, stamps[path], known_hash):
                parsed[path] = file
            elif stamps[path]:
                restamped[path] = stamps[path]
        removed = known.keys() - stamps.keys()
        same_paths = known.keys() == stamps.keys()
        to_rewire = index.consulters(parsed) if same_paths else known.keys() - removed
        rewired = _wire(checkout, index, stamps, parsed, to_rewire - parsed.keys())
        changes = {**dict.fromkeys(removed), **rewired, **parsed}
        if (revision.number and not changes and not restamped) or index.save(
            revision, changes, restamped
        ):
            break
    states = {**known, **{path: file.state for path, file in parsed.items()}}
    skipped = unlisted + Counter(states[path].skipped for path in stamps if states[path].skipped)
    return Refresh(len(stamps), len(parsed), len(removed), dict(skipped))


def read_file(root: Path, path: str, stamp: str, known_hash: str) -> IndexedFile | None:
    """None if the file's contents still have `known_hash`."""
    language = language_of(path)
    data, skipped = b"", ""
    try:
        if (root / path).stat().st_size > SOURCE_FILE_BYTES:
            skipped = "huge"
        else:
            data = (root / path).read_bytes()
            skipped = "binary" if is_binary(data) else ""
    except OSError:
        skipped = "unreadable"
    state = FileState(stamp, digest(data or skipped), language.name if language else "", skipped)
    if state.hash == known_hash:
        return None
    outline = Syntax(language, decode(data)).outline() if language and not skipped else Outline()
    return IndexedFile(state, outline, Wiring())


def _stamps(checkout: Checkout) -> tuple[dict[str, str], Counter[str]]:
    """Each regular file's size and times; an empty stamp for one too new to trust them."""
    stamps, unlisted = {}, Counter[str]()
    settled = time.time_ns() - _SETTLED_NANOSECONDS
    for path in checkout.paths:
        try:
            path.encode()
            status = os.lstat(f"{checkout.root}/{path}")
        except UnicodeError:
            unlisted["name is not UTF-8"] += 1
        except OSError:
            continue
        else:
            if stat.S_ISDIR(status.st_mode):
                unlisted["submodule"] += 1
            elif not stat.S_ISREG(status.st_mode) or not checkout.contains(path.rpartition("/")[0]):
                unlisted["link"] += 1
            else:
                stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
                stamps[path] = stamp if status.st_ctime_ns < settled else ""
    return stamps, unlisted


def _wire(
    checkout: Checkout,
    index: CodeIndex,
    stamps: dict[str, str],
    parsed: dict[str, IndexedFile],
    others: set[str],
) -> dict[str, IndexedFile]:
    """Wire the `parsed` files in place, and return those of the `others` that now differ."""
    stored = index.files(others) if others else {}

    @cache
    def outline(path: str) -> Outline:
        file = parsed.get(path) or stored.get(path) or index.files([path]).get(path)
        return file.outline if file else Outline()

    wirer = Wirer(Project(stamps, outline, cache(checkout.text)))
    for path, file in parsed.items():
        file.wiring = wirer.wire(path)
    rewired = {path: replace(file, wiring=wirer.wire(path)) for path, file in stored.items()}
    return {path: file for path, file in rewired.items() if file != stored[path]}
