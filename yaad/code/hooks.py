"""Installs yaad's lines in git's hooks, beside whatever is there."""

import re
import shlex
import sys
from pathlib import Path

from yaad.code.git import Git
from yaad.config.files import write_atomically
from yaad.model.errors import YaadError

EVENTS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")

_BLOCK = re.compile(rb"# >>> yaad\n.*?# <<< yaad\n", re.DOTALL)
_SHELL = re.compile(rb"#!.*\b(?:ba|da|z|k)?sh\b[^\n]*\n")


def command(event: str) -> str:
    """The shell line for an event. It returns at once, and says nothing if yaad is uninstalled."""
    # Graphical clients have a bare PATH; -P keeps the repository's own modules off Python's.
    python = shlex.quote(Path(sys.executable).as_posix())
    return f"({python} -P -m yaad hook {event} </dev/null >/dev/null 2>&1 &)"


def install(git: Git, common_dir: Path) -> tuple[list[str], list[str]]:
    """Returns the hooks installed, and notes on those that were not."""
    named = git.line("rev-parse", "--git-path", "hooks")
    folder = (git.root / named).resolve() if named else common_dir / "hooks"
    if not folder.is_relative_to(common_dir):
        line = command("post-commit")
        return [], [
            f"core.hooksPath is {folder}, which is not yaad's to edit. Add to its hooks: {line}"
        ]
    installed, notes = [], []
    for event in EVENTS:
        try:
            _install(folder / event, event)
            installed.append(event)
        except (YaadError, OSError) as error:
            notes.append(f"{error} Make it run: {command(event)}")
    return installed, notes


def _install(hook: Path, event: str) -> None:
    script = _BLOCK.sub(b"", hook.read_bytes()) if hook.exists() else b"#!/bin/sh\n"
    shebang = _SHELL.match(script)
    if hook.is_symlink() or not shebang:
        raise YaadError(f"{hook} is a link or not a shell script, so it was left alone.")
    # First, because the rest may end in `exit` or `exec`.
    block = f"# >>> yaad\n{command(event)}\n# <<< yaad\n".encode()
    write_atomically(hook, shebang[0] + block + script[shebang.end() :], mode=0o755)
