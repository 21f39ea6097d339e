"""Where a project's and a user's files live. Found without running git."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from yaad.model.arguments import check_path
from yaad.model.errors import NotFound

FOLDER = ".yaad"
JOURNAL = "journal.sqlite"
BRIEFS = "briefs"  # in the cache


@dataclass(frozen=True)
class Locations:
    """`git_dir` belongs to this checkout; `common_dir` is shared by all its worktrees."""

    root: Path
    git_dir: Path | None
    common_dir: Path | None
    user_data: Path
    user_config: Path

    @property
    def journal(self) -> Path:
        return self.common_dir / "yaad" / JOURNAL if self.common_dir else self.journal_outside_git

    @property
    def journal_outside_git(self) -> Path:
        return self.root / FOLDER / JOURNAL

    @property
    def usage(self) -> Path:
        return self.journal.with_name("usage.sqlite")

    @property
    def cache(self) -> Path:
        return (self.git_dir / "yaad" if self.git_dir else self.root / FOLDER) / "cache"

    @property
    def config(self) -> Path:
        return self.root / FOLDER / "config.toml"

    @property
    def shared(self) -> Path:
        return self.root / FOLDER / "shared"

    @property
    def user_journal(self) -> Path:
        return self.user_data / "user" / JOURNAL


def locate(path: str | os.PathLike[str], is_tracked: Callable[[Path], bool]) -> Locations:
    """Find the project around `path`: the nearest git checkout or journal, else the folder itself.

    A journal that came with a clone is a stranger's, so one that `is_tracked` marks no project.
    """
    start = check_path(path).resolve()
    if not start.exists():
        raise NotFound(f"{start} does not exist. Give a folder of the project.")
    start = start if start.is_dir() else start.parent
    user = _user_folders()
    for folder in (start, *start.parents):
        if git_dir := _git_dir(folder):
            common = _follow(git_dir / "commondir") or git_dir
            return Locations(folder, git_dir, common, *user)
        if (folder / FOLDER / JOURNAL).is_file() and not is_tracked(folder / FOLDER):
            return Locations(folder, None, None, *user)
    return Locations(start, None, None, *user)


def _git_dir(folder: Path) -> Path | None:
    found = _follow(folder / ".git", prefix="gitdir:") or folder / ".git"
    return found if (found / "HEAD").is_file() else None


def _follow(pointer: Path, prefix: str = "") -> Path | None:
    """The folder named in one of git's pointer files."""
    if not pointer.is_file():
        return None
    named = os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()
    return (pointer.parent / named).resolve()


def _user_folders() -> tuple[Path, Path]:
    if home := os.environ.get("YAAD_HOME"):
        folder = Path(home).expanduser().resolve()
        return folder, folder / "config.toml"
    import platformdirs

    folders = platformdirs.PlatformDirs("yaad", appauthor=False)
    return folders.user_data_path, folders.user_config_path / "config.toml"
