"""Shares a hook with Git LFS, which refuses to install or update beside any other hook.

It knows its own by their first 1,024 bytes, less blanks. So its lines go first, and yaad's past those.
"""

import re
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from yaad.code.git import Git
from yaad.code.hooks.blocks import CLOSING, OPENING
from yaad.config.files import write_atomically

_OWN = re.compile(rb'#!/bin/sh\ncommand -v git-lfs .*\ngit lfs [a-z-]+ "\$@"\n')
_PADDING = b" " * 1024 + b"\n"
_MADE = b"# yaad made this file, as Git LFS would have, so that `git lfs install` accepts it.\n"


def join(hook: Path, line: str) -> bool:
    """Whether the hook was Git LFS's, or one that it may come to want, and now runs `line` too."""
    is_new = not hook.exists()
    script = _hooks(shutil.which("git-lfs")).get(hook.name, b"") if is_new else hook.read_bytes()
    if not _OWN.fullmatch(script):
        return False
    lines = f'lfs_status=$?\n{line}\n(exit "$lfs_status")\n'.encode()
    block = _PADDING + OPENING + (_MADE if is_new else b"") + lines + CLOSING
    write_atomically(hook, script + block, mode=0o755 if is_new else None)
    return True


def leave(hook: Path) -> None:
    """Take out the padding; or the whole file, if yaad made it and Git LFS has not come since."""
    script, is_padded, rest = hook.read_bytes().partition(_PADDING + OPENING)
    if is_padded and _is_unclaimed(hook, rest) and rest.endswith(CLOSING):
        hook.unlink()
    elif is_padded:
        write_atomically(hook, script + OPENING + rest)


def fault(hook: Path) -> str:
    script = hook.read_bytes()
    is_cut_off = _PADDING + OPENING in script and not shutil.which("git-lfs")
    return f"{hook} stops at its first lines, since git-lfs is gone." if is_cut_off else ""


def _is_unclaimed(hook: Path, rest: bytes) -> bool:
    push = hook.with_name("pre-push")
    return rest.startswith(_MADE) and not (push.is_file() and b"git lfs" in push.read_bytes())


@cache
def _hooks(program: str | None) -> dict[str, bytes]:
    """Those that this Git LFS writes, by name: their wording changes with its version."""
    if program is None:
        return {}
    with TemporaryDirectory(prefix="yaad-") as folder:
        git, hooks = Git(Path(folder), Path(folder, ".git")), Path(folder, "hooks")
        git.run("init", "--template=")
        git.run("-c", f"core.hooksPath={hooks}", "lfs", "update")
        return {hook.name: hook.read_bytes() for hook in hooks.glob("post-*")}
