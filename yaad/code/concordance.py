"""Finds a file that holds some words, anywhere in a set of files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from yaad.code.checkout import SECRET_FILE, is_test
from yaad.code.version import Version
from yaad.model.lazy import cached_property
from yaad.model.limits import SOURCE_FILE_BYTES

# How much it says of the program that a file holds something.
CODE, ASIDE, NOTHING = 2, 1, 0
_PROSE = re.compile(r"(?i)\.(?:md|mdc|mdx|rst|adoc)$|(?:^|/)docs?/|(?:^|/)readme[^/]*$")
_RECORD = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$"
    r"|[.-]lock(?:\.json|\.yaml)?$|(?:^|/)go\.sum$"
    r"|\.(?:po|mo|svg|png|jpe?g|gif|ico|woff2?|ttf|pdf|zip|gz|map|min\.js|jsonl|csv|log)$"
)
_MANIFEST = re.compile(
    r"(?i)(?:[^/]*/){0,2}(?:[^/]*\.(?:toml|ya?ml|ini|cfg|gradle|kts|csproj|gemspec|sbt)"
    r"|(?:package|composer|deno|tsconfig)\.json|(?:make|just|docker|gem|pip|proc|rake)file"
    r"|requirements[^/]*\.txt|setup\.py|go\.mod|pom\.xml|\.(?:nvmrc|tool-versions))"
)
_COMMENT = re.compile(r"\s*(?:# |//|/\*|\* |-- |<!--)")
_SCANS = 20  # after so many, it is quicker to index every word once


class Concordance:
    def __init__(self, paths: Iterable[str], read: Callable[[str], bytes | None]) -> None:
        self._standings = {path: rank for path in paths if (rank := standing(path))}
        self._paths = sorted(self._standings, key=lambda path: -self._standings[path])
        self._data = cache(lambda path: _bounded(read(path)))
        self._scans = 0
        self._in_manifests: dict[str, str | None] = {}

    def find(
        self, words: Sequence[str], pattern: str, *, first: Sequence[str] = (), least: int = ASIDE
    ) -> str | None:
        """A file of the best standing with a line that matches. All such lines have the `words`."""
        near = [path for path in first if self._standings.get(path) == CODE]
        if found := self._first(near, words, pattern):
            return found
        self._scans += 1
        paths = self._paths
        if words and self._scans > _SCANS:
            keys = [key for word in words for key in _keys(word.encode())]
            paths = min((self._holders.get(key, []) for key in keys), key=len, default=paths)
        return self._first((p for p in paths if self._standings[p] >= least), words, pattern)

    def find_in_manifests(self, words: Sequence[str], pattern: str) -> str | None:
        if pattern not in self._in_manifests:
            keys = {key for word in words for key in _keys(word.encode())}
            paths = (path for path, held in self._manifests.items() if keys <= held)
            self._in_manifests[pattern] = self._first(paths, (), pattern)
        return self._in_manifests[pattern]

    def _first(self, paths: Iterable[str], words: Sequence[str], pattern: str) -> str | None:
        needle = max(words, key=len, default="").encode()
        is_folded = pattern.startswith("(?i)")
        for path in paths:
            data = self._data(path)
            may_match = needle.lower() in data.lower() if is_folded else needle in data
            if may_match and line_with(pattern, Version(path, "", data.__bytes__)):
                return path
        return None

    @cached_property
    def _manifests(self) -> dict[str, set[bytes]]:
        paths = (p for p in self._paths if self._standings[p] == CODE and _MANIFEST.fullmatch(p))
        return {path: _keys(self._data(path)) for path in paths}

    @cached_property
    def _holders(self) -> dict[bytes, list[str]]:
        holders = defaultdict(list)
        for path in self._paths:
            for key in _keys(self._data(path)):
                holders[key].append(path)
        return holders


def standing(path: str) -> int:
    if _RECORD.search(path) or SECRET_FILE.search(path):
        return NOTHING
    return ASIDE if is_test(path) or _PROSE.search(path) else CODE


def line_with(pattern: str, version: Version | None) -> int | None:
    """The first line that matches and is no comment."""
    text = "\n".join(version.lines if version else ())
    for match in re.finditer(pattern, text, re.MULTILINE):
        start = text.rfind("\n", 0, match.start()) + 1
        if not _COMMENT.match(text, start) or _PROSE.search(version.path if version else ""):
            return text.count("\n", 0, start) + 1
    return None


def _keys(data: bytes) -> set[bytes]:
    return set(re.findall(rb"[a-z]+", data.lower()))


def _bounded(data: bytes | None) -> bytes:
    return data if data and len(data) <= SOURCE_FILE_BYTES else b""
