"""The project's files as they are on disk."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yaad.code.git import Git
from yaad.config.files import decode
from yaad.config.roots import FOLDER
from yaad.model.lazy import cached_property

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_SOURCE = frozenset({FOLDER, ".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules"})
SECRET_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:\.|$)|\.(?:npm|pypi|net)rc$|id_[a-z0-9]+$)|\.(?:pem|key)$"
)
TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|__tests__|specs?|test-d|[\w.]*Tests|[\w.]+Test)/")
TEST_NAME = re.compile(
    r"(?:^|/)(?:test_[^/]*|conftest|tests?|spec_\w+(?=\.rb))\.\w+$"
    r"|(?:[._-](?:test|spec)s?|\.(?:test-d|cy|e2e)|(?<=[a-z0-9])(?:Tests?|Spec))\.\w+$"
)


class Checkout:
    """Paths are relative to the root, with `/`. Make a new one for each call into yaad."""

    def __init__(self, git: Git, ignore: Sequence[str] = ()) -> None:
        self.git = git
        self.root = git.root
        self.ignore = ignore
        self._inside = {"": True}

    @cached_property
    def paths(self) -> list[str]:
        """Tracked files, and the untracked ones that are not ignored. Some may not exist."""
        listed = self.git.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return self.kept(self._walk("", []) if listed is None else listed)

    def kept(self, paths: Iterable[str]) -> list[str]:
        """In order, less yaad's own files and those that the settings ignore."""
        found = set(paths)
        if self.ignore:
            found -= set(_patterns(*self.ignore).match_files(found))
        return sorted(path for path in found if _NEVER_SOURCE.isdisjoint(path.split("/")))

    def contains(self, path: str) -> bool:
        """Whether `path` stays inside the root once symbolic links are followed."""
        if path not in self._inside:
            folder, _, name = path.rpartition("/")
            file = f"{self.root}/{path}"
            # Resolving every folder of a large project in full costs more than listing it.
            if name == ".." or "\\" in name or os.path.islink(file):  # noqa: PTH114
                self._inside[path] = Path(os.path.realpath(file)).is_relative_to(self.root)
            else:
                self._inside[path] = not path.startswith("/") and self.contains(folder)
        return self._inside[path]

    def read(self, path: str) -> bytes | None:
        try:
            file = self.root / path
            if self.contains(path) and file.is_file():
                return file.read_bytes()
            is_left_out = path in self.git.outside_sparse_checkout
            return self.git.contents(self.git.blob_at("", path)) if is_left_out else None
        except (OSError, ValueError):
            return None

    def text(self, path: str) -> str:
        return decode(self.read(path) or b"")

    def has_area(self, area: str) -> bool:
        if (self.root / area).is_dir() and self.contains(area):
            return True
        return any(
            (self.root / path).exists() or path in self.git.outside_sparse_checkout
            for path in self.paths
            if in_area(path, area)
        )

    def is_private(self, path: str) -> bool:
        """Whether git ignores it, or its name says that it holds secrets."""
        return bool(SECRET_FILE.search(path)) or path not in self._listed

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.paths)

    def _walk(self, folder: str, rules: list[tuple[str, "GitIgnoreSpec"]]) -> Iterator[str]:
        """Outside git, honour .gitignore files all the same."""
        if own := self.text(f"{folder}.gitignore").splitlines():
            rules = [*rules, (folder, _patterns(*own))]
        try:
            entries = list(os.scandir(self.root / folder))
        except OSError:
            return
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + entry.name + ("/" if is_folder else "")
            verdicts = (spec.check_file(path[len(base) :]).include for base, spec in rules[::-1])
            ignored = next((verdict for verdict in verdicts if verdict is not None), False)
            if ignored or entry.name in _NEVER_SOURCE:
                continue
            if not is_folder:
                yield path
            elif not Path(entry.path, "pyvenv.cfg").exists():
                yield from self._walk(path, rules)


def in_area(path: str, area: str) -> bool:
    """Whether `path` is `area`, lies in that folder, or matches that glob as .gitignore would."""
    if area in (".", path) or path.startswith(f"{area}/"):
        return True
    return is_glob(area) and _patterns(area).match_file(path)


def glob_pattern(area: str) -> str | None:
    """A glob as a regular expression."""
    patterns = _patterns(area).patterns if is_glob(area) else ()
    return next(
        (found.pattern for each in patterns if (found := getattr(each, "regex", None))), None
    )


def is_glob(area: str) -> bool:
    return any(char in area for char in "*?[")


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    """Whether it is a test, or there to support tests."""
    return bool(TEST_FOLDER.search(path) or TEST_NAME.search(path))


@lru_cache(maxsize=1024)
def _patterns(*lines: str) -> "GitIgnoreSpec":
    """As in git, a malformed pattern matches nothing."""
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
