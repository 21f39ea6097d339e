"""The four ways to a memory. Each is one function, from a question and seeds to ranked ids."""

from dataclasses import dataclass, field

from yaad.model.relations import Link

# The best memories that earlier paths found, best first, each with its share of the best's score.
Seeds = dict[str, float]


@dataclass
class Found:
    """`scores` are in the path's own measure, and fusion sees only their order."""

    scores: dict[str, float] = field(default_factory=dict)
    via: dict[str, list[Link]] = field(default_factory=dict)
