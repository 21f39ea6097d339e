"""Git, by running it. Every question has an answer outside a repository too."""

import os
import re
import subprocess
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from yaad.model.lazy import cached_property

if TYPE_CHECKING:  # a hook asks git too
    from yaad.config.locations import Locations

_OBJECT_ID = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")
_LOG_FORMAT = "--format=%x01%H%x00%an%x00%at%x00%ct%x00%s"
# Users' own settings must not change what is printed, nor run their programs.
GIT_COMMAND = "git -c log.showSignature=false -c core.fsmonitor=false -c color.ui=never".split()

# A partial clone would fetch what a walk lacks, once for each commit. The first is for git 2.45 on.
_WALKS = ("log", "blame")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# One object is worth fetching, but not a prompt for a password or a server that has gone quiet.
_IMPATIENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "10",
}


class FileChange(NamedTuple):
    """`old` and `new` are blob ids, empty on the side where the file does not exist."""

    path: str
    old_path: str
    old: str
    new: str


class Commit(NamedTuple):
    id: str
    author: str
    at: int
    subject: str
    changes: list[FileChange]
    committed: int = 0


class Git:
    """Answers are those of one moment: make a new `Git` for each call into yaad."""

    tip = "HEAD"  # where this line of work ends
    grafts: tuple[str, ...] = ()  # commits that count as on it, though a shallow clone cannot tell

    def __init__(self, root: Path, git_dir: Path | None) -> None:
        self.root = root
        self.git_dir = git_dir
        self._answers: dict[tuple[str, ...], bytes | None] = {}
        self._readers: dict[str, subprocess.Popen[bytes] | None] = {}
        self._ids: dict[str, str] = {}

    @classmethod
    def of(cls, locations: "Locations") -> "Git":
        return cls(locations.root, locations.git_dir)

    def run(self, *arguments: str) -> bytes | None:
        """The command's output; None if it fails, or there is no repository or no git."""
        return self.run_together(arguments)[0]

    def line(self, *arguments: str) -> str | None:
        return (self.run(*arguments) or b"").decode(errors="replace").strip() or None

    def paths(self, *arguments: str) -> list[str] | None:
        output = self.run(*arguments)
        return None if output is None else [os.fsdecode(p) for p in output.split(b"\0") if p]

    @property
    def works(self) -> bool:
        return self.run("rev-parse", "--git-dir") is not None

    def complaint(self) -> str:
        """Why it does not work, in git's own words, which hold the remedy."""
        process = self._start(("rev-parse", "--git-dir"), subprocess.PIPE)
        if process is None:
            return "git cannot be run here. Install it."
        said = " ".join(process.communicate()[1].decode(errors="replace").split())
        return f"git refuses this repository: {said.removeprefix('fatal: ')}"

    @cached_property
    def head(self) -> str | None:
        return self.commit_id(self.tip)

    @property
    def branch(self) -> str | None:
        name = self.line("symbolic-ref", "--quiet", "HEAD")
        return name and name.removeprefix("refs/heads/")

    @property
    def is_shallow(self) -> bool:
        return self.line("rev-parse", "--is-shallow-repository") == "true"

    def worktrees(self) -> list[Path]:
        listing = (self.run("worktree", "list", "--porcelain") or b"").splitlines()
        return [Path(os.fsdecode(line[9:])) for line in listing if line.startswith(b"worktree ")]

    @property
    def is_partial(self) -> bool:
        promisors = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return self.run("config", "--get-regexp", promisors) is not None

    @property
    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", os.devnull) or ""

    def commit_id(self, name: str) -> str | None:
        return self.line(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        )

    def known(self, commit: str | None) -> str | None:
        """`commit`, if it is an object id that this clone has."""
        if not (commit and _OBJECT_ID.fullmatch(commit)):
            return None
        return self._object_id(f"{commit}^{{commit}}") or None

    def merge_base(self, commit: str) -> str | None:
        return self.line("merge-base", commit, self.tip, *self.grafts)

    def is_merged(self, commit: str) -> bool:
        return self.merge_base(commit) == commit

    def branch_tips(self, commit: str) -> list[str]:
        """The tips of the branches that contain `commit`."""
        refs = ("refs/heads", "refs/remotes")
        tips = self.line("for-each-ref", "--format=%(objectname)", "--contains", commit, *refs)
        return list(dict.fromkeys((tips or "").split()))

    def blob_at(self, commit: str, path: str) -> str:
        """With an empty `commit`, the one that is staged."""
        return self._object_id(f"{commit}:./{path}")

    def blob(self, object_id: str) -> bytes | None:
        return self._object("--batch", object_id)[1]

    def contents(self, object_id: str) -> bytes | None:
        """A blob; or the file that it stands for, if Git LFS has that here."""
        data = self.blob(object_id)
        if pointer := _LFS_POINTER.match(data or b""):
            store = self.line("rev-parse", "--git-path", "objects") or ""
            name = pointer[1].decode()
            with suppress(OSError):
                lfs = (self.root / store).parent / "lfs" / "objects"
                return (lfs / name[:2] / name[2:4] / name).read_bytes()
        return data

    @cached_property
    def outside_sparse_checkout(self) -> frozenset[str]:
        if self.line("config", "--bool", "core.sparseCheckout") != "true":
            return frozenset()
        listed = self.paths("ls-files", "-z", "-t") or ()
        return frozenset(each[2:] for each in listed if each.startswith("S "))

    def head_before(self, seconds: int) -> str | None:
        """What was checked out then, if the reflog goes back so far; else the last commit by then."""
        moves = self.line("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD") or ""
        earlier = (
            id for id, at in re.findall(r"\b(\w+) HEAD@\{(\d+)\}", moves) if int(at) < seconds
        )
        last = ("rev-list", "-1", "--first-parent", f"--min-age={seconds}", "HEAD")
        return next(earlier, None) or self.line(*last)

    def differences(self, commit: str, *options: str) -> list[FileChange]:
        """How the working tree differs from `commit`. Plumbing: `git diff` rewrites the index."""
        output = self.run("diff-index", "--raw", "-z", "-M", *options, commit, "--")
        return list(_changes(iter((output or b"").split(b"\0"))))

    def differences_between(self, base: str, tip: str) -> list[FileChange]:
        output = self.run("diff-tree", "-r", "--raw", "-z", "-M", base, tip, "--")
        return list(_changes(iter((output or b"").split(b"\0"))))

    def log(self, *arguments: str) -> list[Commit]:
        """Newest first, each with the files that it changed."""
        return self.log_or_none(*arguments) or []

    def log_or_none(self, *arguments: str) -> list[Commit] | None:
        """None if git could not read them all."""
        renames = "-M100%" if self.is_partial else "-M"  # likeness is in the blobs, which it lacks
        output = self.run("log", "--raw", "--no-abbrev", "-z", renames, _LOG_FORMAT, *arguments)
        if output is None:
            return None
        commits = []
        for record in re.split(b"(?:^|(?<=\0))\x01(?=[0-9a-f]{40})", output)[1:]:
            fields = iter(record.split(b"\0"))
            head = (next(fields, b"").decode(errors="replace") for _ in range(5))
            id, author, at, landed, subject = head
            changes = list(_changes(fields))
            commits.append(Commit(id, author, int(at or 0), subject, changes, int(landed or 0)))
        return commits

    def run_together(self, *questions: tuple[str, ...]) -> list[bytes | None]:
        """As `run` for each, with all of them running at once."""
        unasked = [each for each in questions if each not in self._answers]
        for question, process in [(each, self._start(each)) for each in unasked]:
            output = process.communicate()[0] if process else None
            self._answers[question] = None if process is None or process.returncode else output
        return [self._answers[each] for each in questions]

    def environment(self, command: str) -> dict[str, str]:
        environment = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
        environment |= _OFFLINE if command in _WALKS else _IMPATIENT
        if "GIT_DIR" in os.environ:  # inherited from a hook, perhaps of another repository
            environment |= {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.root)}
        return environment

    def _object_id(self, name: str) -> str:
        if name not in self._ids:
            self._ids[name] = self._object("--batch-check", name)[0]
        return self._ids[name]

    def _object(self, mode: str, name: str) -> tuple[str, bytes | None]:
        """An id, and with `--batch` the contents. One process answers them all."""
        if mode not in self._readers:
            self._readers[mode] = self._start(("cat-file", mode), stdin=subprocess.PIPE)
            weakref.finalize(self, _stop, self._readers[mode])
        reader = self._readers[mode]
        if not (reader and reader.stdin and reader.stdout and name.isprintable()):
            return "", None
        with suppress(BrokenPipeError):
            os.write(reader.stdin.fileno(), os.fsencode(f"{name}\n"))
        if not (line := reader.stdout.readline()):  # some names make it exit
            del self._readers[mode]
        if not (found := re.fullmatch(rb"(\w+) \w+ (\d+)\n", line)):
            return "", None
        size = int(found[2])
        return found[1].decode(), reader.stdout.read(size + 1)[:-1] if mode == "--batch" else None

    def _start(
        self,
        arguments: tuple[str, ...],
        errors: int = subprocess.DEVNULL,
        stdin: int = subprocess.DEVNULL,
    ) -> subprocess.Popen[bytes] | None:
        if self.git_dir is None:
            return None
        try:
            return subprocess.Popen(
                [*GIT_COMMAND, *arguments],
                cwd=self.root,
                env=os.environ | self.environment(arguments[0]),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except (OSError, ValueError):  # no git, or a NUL in an argument
            return None


def _stop(process: subprocess.Popen[bytes] | None) -> None:
    if process:
        with process:
            process.kill()  # a forked child may hold its input open


def user_name(locations: "Locations") -> str | None:
    named = Git.of(locations).line("config", "user.name")
    return named or os.environ.get("USER") or os.environ.get("USERNAME")


def is_tracked(folder: Path) -> bool:
    """Whether a .yaad `folder`, or a journal or cache in it, may have come with a clone."""
    repository = next((each for each in folder.parents if (each / ".git").exists()), None)
    if repository is None:
        return False
    if folder.is_symlink():
        return True
    inside = folder.relative_to(repository).as_posix()
    tracked = Git(repository, repository / ".git").paths("ls-files", "-z", "--", inside)
    if tracked is None:
        return True  # git cannot say, so do not trust it
    names = {path.removeprefix(inside).lstrip("/").split("/")[0].lower() for path in tracked}
    return any(not name or name.startswith(("journal", "cache", "usage")) for name in names)


def _changes(fields: Iterator[bytes]) -> Iterator[FileChange]:
    for field in fields:
        if field.lstrip(b"\n").startswith(b":"):
            *_, old, new, status = field.decode().split()
            old_path = os.fsdecode(next(fields))
            path = os.fsdecode(next(fields)) if status[0] in "RC" else old_path
            yield FileChange(
                path, old_path, old if old.strip("0") else "", new if new.strip("0") else ""
            )
