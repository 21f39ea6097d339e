"""Where an agent's hooks keep their files."""

import os
from zlib import crc32

from yaad.config.roots import FOLDER, JOURNAL, user_folders

SPOOL = "journal.spool"
SHELVES = "briefs"  # in the cache
TICKET_SECONDS = 60  # after which its process is taken for dead


def checksum(value: object) -> str:
    """Tells things apart that nobody is trying to confuse. `hashlib` is slow to import."""
    return f"{crc32(ascii(value).encode()):08x}"


class HookFiles:
    """They are beside the journal and in the cache; or in the `refuge`, if those are read-only."""

    def __init__(self, root: str, git_dir: str | None, common_dir: str | None) -> None:
        self.root = root
        self.git_dir = git_dir
        self.home = os.path.join(common_dir, "yaad") if common_dir else os.path.join(root, FOLDER)
        self.journal = os.path.join(self.home, JOURNAL)
        self.is_read_only = os.path.isdir(self.home) and not os.access(self.home, os.W_OK)
        writable = self.refuge() if self.is_read_only else self.home
        self.spool = os.path.join(writable, SPOOL)
        self.usage = os.path.join(writable, "usage.sqlite")
        own = os.path.join(git_dir, "yaad") if git_dir and not self.is_read_only else writable
        self.cache = os.path.join(own, "cache")

    @property
    def spools(self) -> list[str]:
        """Hooks may run where the journal is read-only, though other processes can write it."""
        return [os.path.join(folder, SPOOL) for folder in (self.home, self.refuge())]

    def refuge(self) -> str:
        return os.path.join(user_folders()[0], "read-only", checksum(self.home))

    def ticket(self, job: str, workspace: str) -> str:
        """It exists while a process that was left with this job has yet to begin it."""
        return f"{self.cache}.{job}-{checksum(workspace)}"

    def shelf(self, workspace: str) -> str:
        name = checksum(self.root) + workspace.encode(errors="replace").hex()[:100]
        return os.path.join(self.cache, SHELVES, f"{name}{checksum(workspace)}.sqlite")
