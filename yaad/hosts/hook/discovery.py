"""Which projects a hook's call is for."""

import os

from yaad.config.hook_files import HookFiles
from yaad.config.roots import find_root
from yaad.hosts.hook.payloads import Payload
from yaad.hosts.hook.project import Project


def projects_of(payload: Payload, workspace: str) -> list[Project]:
    """Those that use yaad: around the agent's folder, and around each root of its workspace."""
    found: dict[str, HookFiles] = {}
    for folders in ([payload.cwd, *payload.roots], [payload.project_folder]):
        for files in filter(None, map(_around, () if found else folders)):
            found.setdefault(files.journal, files)
    wanted = [each for each in found.values() if not _is_left_to_cursor(payload, each.root)]
    return [Project(each, workspace, payload, each is wanted[0]) for each in wanted]


def _around(folder: str) -> HookFiles | None:
    """A submodule with no journal of its own belongs to the project that holds it."""
    if not os.path.isdir(folder):
        return None
    files = HookFiles(*find_root(os.path.realpath(folder), _is_tracked))
    if os.path.exists(files.journal):
        return files
    is_submodule = "modules" in (files.git_dir or "").split(os.sep)
    above = os.path.dirname(files.root)
    return _around(above) if is_submodule and above != files.root else None


def _is_tracked(folder: str) -> bool:
    from pathlib import Path

    from yaad.code.git import is_tracked

    return is_tracked(Path(folder))


def _is_left_to_cursor(payload: Payload, root: str) -> bool:
    own = os.path.join(root, ".cursor", "hooks.json")
    if not (payload.is_borrowed_by_cursor and os.path.isfile(own)):
        return False
    with open(own, "rb") as file:
        return b"yaad hook " in file.read()
