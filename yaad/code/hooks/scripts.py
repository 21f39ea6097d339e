"""Joins a file that git executes: inside it if it is plain shell, or else in front of it.

A hook that yaad stands in front of keeps its name, in a folder beside the hooks that has links to
its neighbours. Hooks dispatch on their name, and find files by paths relative to themselves.
"""

import os
import re
from pathlib import Path

from yaad.code.hooks import blocks, lfs
from yaad.config.files import write_atomically
from yaad.model.errors import YaadError

_SUFFIX = ".before-yaad"
_SHELL = re.compile(rb"#![ \t]*\S*/(?:env +)?(?:a|ba|da|k|z)?sh(?: [^\r\n]*)?\n")
# Begins as shell, and has another interpreter read the same file.
_POLYGLOT = re.compile(rb"""exec\b.{0,200} "?\$0\b""")
_STAND_IN = """\
#!/bin/sh
earlier="$(dirname "$0")/../{earlier}"
if [ -f "$earlier" ] && [ -x "$earlier" ]; then "$earlier" "$@" || exit; fi
"""


def join(hook: Path, line: str) -> str:
    """Make `hook` run `line`. Returns a note if what was there had to move."""
    if not os.path.lexists(hook) or is_plain_shell(hook):
        if not lfs.join(hook, line):
            blocks.add(hook, line, executable=True)
        return ""
    earlier = _set_aside(hook)
    try:
        write_atomically(hook, _stand_in(earlier), mode=0o755)
    except OSError:
        _put_back(earlier, hook)
        raise
    blocks.add(hook, line)
    fate = "still runs" if is_enabled(earlier) else "stays disabled"
    return f"Your {hook.name} hook moved to {earlier}, and {fate}."


def leave(hook: Path) -> None:
    """Undo `join`, also after a hook manager has renamed the file."""
    if hook.is_symlink() or not hook.is_file():
        return
    lfs.leave(hook)
    blocks.remove(hook)
    # A stand-in that someone has added to is theirs now, and goes on running the earlier hook.
    for earlier in list(_aside(hook.parent).glob("*")):
        if hook.is_file() and hook.read_bytes() == _stand_in(earlier):
            _put_back(earlier, hook)
            return


def is_enabled(hook: Path) -> bool:
    return hook.is_file() and os.access(hook, os.X_OK)


def is_plain_shell(hook: Path) -> bool:
    if hook.is_symlink() or not is_enabled(hook):
        return False
    script = hook.read_bytes()
    return bool(_SHELL.match(script)) and not _POLYGLOT.search(script)


def _stand_in(earlier: Path) -> bytes:
    return os.fsencode(_STAND_IN.format(earlier=f"{earlier.parent.name}/{earlier.name}"))


def _aside(folder: Path) -> Path:
    return folder.with_name(folder.name + _SUFFIX)


def _set_aside(hook: Path) -> Path:
    aside = _aside(hook.parent)
    earlier = aside / hook.name
    if os.path.lexists(earlier) and not _is_neighbour_link(earlier):
        raise YaadError(f"{earlier} holds an older hook, so {hook} was left alone.")
    aside.mkdir(exist_ok=True)
    for neighbour in hook.parent.iterdir():
        link = aside / neighbour.name
        if neighbour != hook and neighbour.suffix != ".sample" and not os.path.lexists(link):
            link.symlink_to(Path("..", hook.parent.name, neighbour.name))
    return hook.replace(earlier)


def _put_back(earlier: Path, hook: Path) -> None:
    earlier.replace(hook)
    rest = list(earlier.parent.iterdir())
    if all(map(_is_neighbour_link, rest)):
        for link in rest:
            link.unlink()
        earlier.parent.rmdir()


def _is_neighbour_link(path: Path) -> bool:
    hooks = path.parent.name.removesuffix(_SUFFIX)
    return path.is_symlink() and path.readlink() == Path("..", hooks, path.name)
