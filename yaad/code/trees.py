"""A commit, or what is staged, read as if it were checked out."""

from collections.abc import Iterable
from typing import cast

from yaad.code.checkout import Checkout, in_area
from yaad.code.git import FileChange, Git
from yaad.code.workbench import Workbench
from yaad.model.lazy import cached_property
from yaad.model.outline import short_name
from yaad.store.code_index import CodeIndex, FileState, IndexedFile


class TreeBench(Workbench):
    """Of `commit`, or with None of what is staged.

    The files in which the working tree agrees with it are read, and looked up, there.
    """

    def __init__(self, working: Workbench, commit: str | None) -> None:
        self.tree = _Tree(working.checkout, commit)
        super().__init__(self.tree, working.index, working.progress, working.origin)
        self._working = working
        # These go by what the code says, wherever it is.
        self.syntaxes, self.answers = working.syntaxes, working.answers

    def current_index(self) -> CodeIndex:
        return cast(CodeIndex, _Index(self, self._working.current_index()))


class _Git(Git):
    def __init__(self, working: Git, commit: str | None) -> None:
        super().__init__(working.root, working.git_dir)
        self.tip = commit or working.tip
        self._is_staged = commit is None
        self._answers, self._working = working._answers, working

    def differences(self, commit: str, *options: str) -> list[FileChange]:
        if self._is_staged:
            return super().differences(commit, "--cached", *options)
        return self.differences_between(commit, self.tip)

    def _object(self, mode: str, name: str) -> tuple[str, bytes | None]:
        return self._working._object(mode, name)


class _Tree(Checkout):
    def __init__(self, working: Checkout, commit: str | None) -> None:
        super().__init__(_Git(working.git, commit), working.ignore)
        self._working = working
        self._commit = commit

    @cached_property
    def paths(self) -> list[str]:
        return self.kept(self.blobs)

    @cached_property
    def blobs(self) -> dict[str, str]:
        """By path."""
        asked = ("ls-tree", "-r", "-z", self._commit) if self._commit else ("ls-files", "-s", "-z")
        rows = (each.partition("\t") for each in self.git.paths(*asked) or ())
        return {path: entry.split()[2 if self._commit else 1] for entry, _, path in rows}

    @cached_property
    def differing(self) -> frozenset[str]:
        """The paths at which the working tree may have something else."""
        command = ("diff-index", self._commit) if self._commit else ("diff-files",)
        changed = self.git.paths(*command, "--name-only", "-z", "--") or ()
        return frozenset([*changed, *(p for p in self._working.paths if p not in self.blobs)])

    def read(self, path: str) -> bytes | None:
        if path not in self.differing:
            return self._working.read(path)
        return self.git.contents(self.blobs[path]) if path in self.blobs else None

    def has_area(self, area: str) -> bool:
        if any(in_area(path, area) for path in self.blobs):
            return True
        is_another = any(in_area(path, area) for path in self.differing)
        return not is_another and self._working.has_area(area)  # a folder that git ignores


class _Index:
    """What freshness asks of the code index. Imports are taken to be the working tree's."""

    def __init__(self, bench: TreeBench, working: CodeIndex) -> None:
        self._bench = bench
        self._working = working
        self._differing = bench.tree.differing

    def files(self, paths: Iterable[str]) -> dict[str, IndexedFile]:
        return self._working.files(paths)

    def states(self) -> dict[str, FileState]:
        kept = {p: state for p, state in self._working.states().items() if p not in self._differing}
        return kept | {path: FileState("", self._bench.hash(path)) for path in self._own()}

    def symbols(self, column: str, values: Iterable[str]) -> list[tuple[str, str]]:
        wanted = set(values)
        found = [
            each for each in self._working.symbols(column, wanted) if each[0] not in self._differing
        ]
        for path in self._own():
            if column == "path" and path not in wanted:
                continue
            version = self._bench.today(path)
            if not (version and version.is_code):
                continue
            may_have = column != "short" or any(name.encode() in version.data for name in wanted)
            if may_have and (syntax := self._bench.syntax(version)):
                for name, sites in syntax.sites.items():
                    has = {"path": path, "short": short_name(name), "shape": syntax.shape(sites[0])}
                    found += [(path, name)] * (has[column] in wanted)
        return sorted(found)

    def _own(self) -> list[str]:
        return self._bench.tree.kept(self._differing & self._bench.tree.blobs.keys())
