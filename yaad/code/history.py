"""Long walks of git's history, through GitPython.

Only its command layer: the object layer cannot read SHA-256 or reftable repositories.
"""

import re
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from yaad.code.git import GIT_COMMAND, Git

_FORMAT = "--format=%H%x00%an%x00%at%x00%P%x00%gs%x00%B"


class Message(NamedTuple):
    """`action` is what the reflog says made it, when that is what was read."""

    id: str
    author: str
    at: datetime
    is_merge: bool
    action: str
    text: str


class History(Git):
    def __init__(self, git: Git) -> None:
        super().__init__(git.root, git.git_dir)
        self._direct = git

    @property
    def is_partial(self) -> bool:
        return self._direct.is_partial

    def run(self, *arguments: str) -> bytes | None:
        if not self._direct.head:  # no commits, or no git, without which GitPython fails to load
            return None
        import git  # here, since loading it takes longer than most commands spend in git

        runner = git.Git(self.root)
        runner.update_environment(**self.environment(arguments[0]))
        try:
            output = runner.execute([*GIT_COMMAND, *arguments], stdout_as_string=False)
        except git.CommandError:
            return None
        return output if isinstance(output, bytes) else None

    def messages(self, *arguments: str) -> list[Message]:
        output = self.run("log", "-z", "--encoding=UTF-8", _FORMAT, *arguments, "--") or b""
        fields = iter(output.decode(errors="replace").replace("\r", "").split("\0"))
        return [
            Message(id, author, datetime.fromtimestamp(int(at or 0), UTC), " " in parents, *rest)
            for id, author, at, parents, *rest in zip(*[fields] * 6, strict=False)
        ]

    def created(self, path: str) -> int | None:
        """When the file was first committed, under whatever name."""
        times = (self.run("log", "-z", "--follow", "--format=%at", "--", path) or b"").split(b"\0")
        return next((int(at) for at in reversed(times) if at), None)

    def blame(self, path: str) -> list[tuple[int, str]]:
        """When each line was written, and its text."""
        blame = partial(self.run, "blame", "--line-porcelain", "--no-textconv", "-w")
        # git fails outright where a user's blame.ignoreRevsFile is missing, or not valid.
        output = blame("--", path) or blame("--no-ignore-revs-file", "--", path) or b""
        lines = re.findall(rb"(?m)^author-time (\d+)\n(?:[^\t].*\n){0,20}\t(.*)", output)
        return [(int(at), line.decode(errors="replace")) for at, line in lines]
