"""The one script that names this machine's interpreter. Hooks call it, so they can be shared."""

import re
import shlex
import sys
from pathlib import Path

from yaad.config.files import write_atomically

_LOCATION = "yaad/hook"
# Graphical clients have a bare PATH; -P keeps the repository's own modules off Python's.
_SCRIPT = """\
# Made by yaad. Git's hooks run this with the event and its arguments.
python={python}
# A rebase commits and amends many times, then ends with `post-rewrite rebase`.
if [ "$1" = post-commit ] || [ "$1 $2" = "post-rewrite amend" ]; then
    git_dir=$(git rev-parse --git-dir)
    if [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ]; then exit 0; fi
fi
# lefthook runs this in a terminal of its own, which hangs up as soon as the script ends.
trap '' HUP
# It exits 0 whenever it runs at all. Overwriting keeps the log small where yaad is gone.
"$python" -P -m yaad hook "$1" ||
    date -u "+%Y-%m-%dT%H:%M:%SZ git yaad could not be started" >"$(dirname "$0")/hooks.log" &
"""


def command(event: str, arguments: str = '"$@"') -> str:
    """The shell line for an event. It returns at once, and does nothing where yaad is not set up."""
    launcher = f'"$(git rev-parse --git-common-dir)/{_LOCATION}"'
    return f"sh {launcher} {event} {arguments} </dev/null >/dev/null 2>&1 || true"


def is_called(path: Path, event: str) -> bool:
    """Whether the file has the line for `event`, whoever put it there."""
    call = f'(?m)^[^#\n]*/{_LOCATION}" {event} '.encode()
    return path.is_file() and re.search(call, path.read_bytes()) is not None


def write(common_dir: Path) -> None:
    script = _SCRIPT.format(python=shlex.quote(Path(sys.executable).as_posix()))
    write_atomically(common_dir / _LOCATION, script.encode(errors="surrogateescape"))


def written_at(common_dir: Path) -> float:
    return (common_dir / _LOCATION).stat().st_mtime


def remove(common_dir: Path) -> None:
    (common_dir / _LOCATION).unlink(missing_ok=True)


def fault(common_dir: Path) -> str:
    """Why calling the launcher would do nothing, if it would."""
    path = common_dir / _LOCATION
    try:
        script = path.read_text(encoding="utf-8", errors="surrogateescape")
        (python,) = shlex.split(script.partition("\npython=")[2].partition("\n")[0])
    except (OSError, ValueError):
        return f"{path} is missing or damaged."
    return "" if Path(python).exists() else f"The interpreter {python} no longer exists."
