"""Finds a project's root and the user's folders, without running git.

An agent's hook starts here, so paths are strings: importing `pathlib` would slow every tool call.
"""

import os
from collections.abc import Callable

FOLDER = ".yaad"
JOURNAL = "journal.sqlite"


def find_root(start: str, is_tracked: Callable[[str], bool]) -> tuple[str, str | None, str | None]:
    """The nearest checkout or journal around a real folder, else that folder; and its git folders.

    A journal that came with a clone is a stranger's, so one that `is_tracked` marks no project.
    """
    folder = start
    while True:
        dot_git, own = os.path.join(folder, ".git"), os.path.join(folder, FOLDER)
        git_dir = _follow(dot_git, prefix="gitdir:") or dot_git
        if os.path.isfile(os.path.join(git_dir, "HEAD")):
            return folder, git_dir, _follow(os.path.join(git_dir, "commondir")) or git_dir
        if os.path.isfile(os.path.join(own, JOURNAL)) and not is_tracked(own):
            return folder, None, None
        if folder == os.path.dirname(folder):
            return start, None, None
        folder = os.path.dirname(folder)


def user_folders() -> tuple[str, str]:
    """For data, and for settings."""
    if home := os.environ.get("YAAD_HOME"):
        folder = os.path.realpath(os.path.expanduser(home))
        return folder, folder
    import platformdirs

    folders = platformdirs.PlatformDirs("yaad", appauthor=False)
    return folders.user_data_dir, folders.user_config_dir


def _follow(pointer: str, prefix: str = "") -> str | None:
    """The folder named in one of git's pointer files."""
    if not os.path.isfile(pointer):
        return None
    with open(pointer, "rb") as file:
        named = os.fsdecode(file.read()).removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(os.path.dirname(pointer), named))
