"""The change under review: the code before it, the code after it, and the files that differ."""

from typing import NamedTuple

from yaad.code.changes import Span, read_span
from yaad.code.git import FileChange
from yaad.code.trees import TreeBench
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.config.roots import FOLDER
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.model.frozen import Frozen

_SHARED = f"{FOLDER}/shared"


class ChangedFile(NamedTuple):
    """A side is None where the file does not exist."""

    before: Version | None
    after: Version | None


class Change(Frozen):
    working: Workbench
    before: TreeBench
    after: Workbench
    files: list[ChangedFile]
    lacks_fork: bool

    @property
    def paths(self) -> set[str]:
        return {side.path for file in self.files for side in file if side}

    def shared_files(self) -> dict[str, Version]:
        """By name: those of the checkout and of both sides, since removing one forgets nothing."""
        working, found = self.working, {}
        for bench in (self.before, self.after):
            for path, blob in bench.tree.blobs.items() if isinstance(bench, TreeBench) else ():
                if path.rpartition("/")[0] == _SHARED:
                    found[path] = working.blob(path, blob)
        for file in (working.checkout.root / _SHARED).glob("*.json"):
            if (path := f"{_SHARED}/{file.name}") not in found:
                found[path] = working.today(path)
        return {path.rpartition("/")[2]: version for path, version in found.items() if version}


def read_change(working: Workbench, *, staged: bool = False, diff: str | None = None) -> Change:
    """By default, all that is not committed, new files included."""
    git = working.git
    if staged and diff is not None:
        raise InvalidInput("Both staged and a diff range were given. Give one, or neither.")
    if git.git_dir is None:
        raise InvalidInput(
            "There is no git repository here, so no change to check. Run `git init`."
        )
    if not git.works:
        raise InvalidInput(git.complaint())
    span = Span(git.head or git.empty_tree, None)
    base, tip, lacks_fork = span if diff is None else read_span(git, check_text("range", diff))
    after = TreeBench(working, tip) if staged or tip else working
    if git.head and git.is_shallow:
        after.git.grafts = (base,)
    changes = after.git.differences(base)
    if after is working:
        untracked = git.paths("ls-files", "-z", "--others", "--exclude-standard") or ()
        known = {each.path for each in changes}
        changes += [FileChange(path, path, "", "") for path in untracked if path not in known]
    kept = set(working.checkout.kept(each.path for each in changes))

    def sides(each: FileChange) -> ChangedFile:
        new = after.today(each.path) if after is working else after.blob(each.path, each.new)
        return ChangedFile(after.blob(each.old_path, each.old), new)

    files = [
        sides(each)
        for each in changes
        if each.path in kept and not (git.root / each.path).is_symlink()
    ]
    differing = [each for each in files if _differs(each)]
    return Change(working, TreeBench(working, base), after, differing, lacks_fork)


def _differs(file: ChangedFile) -> bool:
    """git also lists a file that was only touched."""
    before, after = file
    if not (before and after):
        return bool(before or after)
    if before.path != after.path:
        return True
    return before.data != after.data and not (before.lines and before.lines == after.lines)
