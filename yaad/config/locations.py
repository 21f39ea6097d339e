"""Where a project's and a user's files live. Found without running git."""

import os
from collections.abc import Callable
from pathlib import Path

from yaad.config.hook_files import HookFiles
from yaad.config.roots import FOLDER, JOURNAL, find_root, user_folders
from yaad.model.arguments import check_path
from yaad.model.errors import NotFound
from yaad.model.frozen import Frozen


class Locations(Frozen):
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

    @property
    def projects(self) -> Path:
        """A registry of the user's projects."""
        return self.user_data / "projects"

    @property
    def hook_files(self) -> HookFiles:
        git_dir, common_dir = (
            str(each) if each else None for each in (self.git_dir, self.common_dir)
        )
        return HookFiles(str(self.root), git_dir, common_dir)


def locate(path: str | os.PathLike[str], is_tracked: Callable[[Path], bool]) -> Locations:
    """Find the project around `path`: the nearest git checkout or journal, else the folder itself."""
    start = check_path(path).resolve()
    if not start.exists():
        raise NotFound(f"{start} does not exist. Give a folder of the project.")
    folder = start if start.is_dir() else start.parent
    root, *git_dirs = find_root(str(folder), lambda each: is_tracked(Path(each)))
    git_dir, common_dir = (Path(each) if each else None for each in git_dirs)
    data, settings = user_folders()
    return Locations(Path(root), git_dir, common_dir, Path(data), Path(settings, "config.toml"))
