"""What yaad reports of its git hooks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HookStatus:
    """Whether `event` reaches yaad through the file at `path`. If not, `note` gives the remedy."""

    event: str
    installed: bool
    path: str
    note: str
