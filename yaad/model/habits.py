"""What git's history says of a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Partner(NamedTuple):
    """A file changed in the same `commits`. `weight` counts recent and small commits for more."""

    path: str
    weight: float
    commits: int


class Habits(NamedTuple):
    """`churn` counts commits, recent ones for more. Only ratios of it, or of weights, have meaning."""

    churn: float = 0.0
    partners: Sequence[Partner] = ()


@dataclass
class CommitLog:
    """Newest first: each commit's time, the files that it touched, and its renames."""

    head: str = ""
    commits: list[tuple[int, list[str], dict[str, str]]] = field(default_factory=list)
