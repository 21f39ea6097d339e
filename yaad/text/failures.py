"""The line of a command's output that says what went wrong. Hooks use it, so it imports little."""

import re

_CAUSE = (
    r"not found|no such|no module|denied|refused|timed? ?out|missing|in use|cannot|can't|could not"
    r"|couldn't|unable|not set|not installed|not running|does not exist|expired|no space|out of"
    r"|unavailable|no \w+ available"
)
_ERROR = r"error|exception|fatal|panic|failed"
_WHERE = r"^E +|^\S{1,200}?:\d+(?::\d+)?: "
_CHARACTERS = 200
_LAST = 5


def names_a_cause(output: str) -> bool:
    return bool(re.search(_CAUSE, output.lower()))


def telling_line(output: str) -> str:
    """The first to name a cause, else an error, else the longest of the last few."""
    lines = [re.sub(_WHERE, "", each.strip()) for each in output.splitlines()]
    lines = [each for each in lines if each and not each.startswith("Exit code")]
    for pattern in (_CAUSE, _ERROR):
        for line in lines:
            if found := re.search(pattern, line.lower()):
                return line[max(0, found.end() + 60 - _CHARACTERS) :][:_CHARACTERS]
    return max(lines[-_LAST:], key=len, default="")[:_CHARACTERS]
