"""Brings the code index up to date with the checkout, reading only what changed."""

import os
import stat
import time
from collections import Counter
from dataclasses import replace
from functools import cache

from yaad.code.checkout import Checkout
from yaad.code.cochange import habits
from yaad.code.reader import Job, read_files
from yaad.code.resolve import Wirer
from yaad.code.resolve.project import Project, homes
from yaad.config.files import SETTLED_NANOSECONDS
from yaad.model.frozen import Frozen
from yaad.model.outline import Outline
from yaad.model.progress import Progress, tracked
from yaad.store.code_index import CodeIndex, IndexedFile, Update


class Refresh(Frozen):
    files: int
    indexed: int
    removed: int
    skipped: dict[str, int]


def refresh(checkout: Checkout, index: CodeIndex, progress: Progress) -> Refresh:
    stamps, unlisted = _stamps(checkout)
    while True:
        revision, known = index.revision(), index.states()
        jobs = [
            Job(checkout.root, path, stamp, known[path].hash if path in known else "")
            for path, stamp in stamps.items()
            if not stamp or path not in known or known[path].stamp != stamp
        ]
        results = list(tracked(read_files(jobs), len(jobs), "Indexing code", progress))
        parsed = {job.path: file for job, file in zip(jobs, results, strict=True) if file}
        restamped = {job.path: job.stamp for job in jobs if job.stamp and job.path not in parsed}
        removed = known.keys() - stamps.keys()
        same_paths = known.keys() == stamps.keys()
        to_rewire = _concerned(index, parsed) if same_paths else known.keys() - removed
        rewired = _wire(checkout, index, stamps, parsed, to_rewire - parsed.keys())
        update = Update({**dict.fromkeys(removed), **rewired, **parsed}, restamped)
        if not (same_paths and index.is_built()):
            update.log = index.commit_log()
            update.habits = habits(update.log, stamps)
        if update == Update({}, {}) or index.save(revision, update):
            break
    states = {**known, **{path: file.state for path, file in parsed.items()}}
    skipped = unlisted + Counter(states[path].skipped for path in stamps if states[path].skipped)
    return Refresh(len(stamps), len(parsed), len(removed), dict(skipped))


def _stamps(checkout: Checkout) -> tuple[dict[str, str], Counter[str]]:
    """Each regular file's size and times; an empty stamp for one too new to trust them."""
    stamps, unlisted = {}, Counter[str]()
    settled = time.time_ns() - SETTLED_NANOSECONDS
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


def _concerned(index: CodeIndex, parsed: dict[str, IndexedFile]) -> set[str]:
    """The files whose wiring these may alter."""
    keys: set[str] = set()
    for path, before in index.files(p for p, file in parsed.items() if file.outline.keys).items():
        keys |= {*parsed[path].outline.keys} - {*before.outline.keys}
    return index.consulters(parsed, keys)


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

    at_hand = {path: file.outline for path, file in (stored | parsed).items()}
    others_with = index.homes if len(at_hand) < len(stamps) else lambda _: []
    wirer = Wirer(Project(stamps, outline, cache(checkout.text), homes(at_hand, others_with)))
    for path, file in parsed.items():
        file.wiring = wirer.wire(path)
    rewired = {path: replace(file, wiring=wirer.wire(path)) for path, file in stored.items()}
    return {path: file for path, file in rewired.items() if file != stored[path]}
