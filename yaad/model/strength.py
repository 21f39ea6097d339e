"""How present a memory is: ACT-R's base level, from its age and its use."""

import math
from typing import NamedTuple

DAY = 86_400 * 10**6
FADED = 0.5  # one half-life with no use
WEAK = 0.3  # a little over three


class Use(NamedTuple):
    """How many `times` a memory was recalled, and when `last`."""

    times: int = 0
    last: int = 0


def strength(created: int, use: Use, now: int, half_life_days: float) -> float:
    """The sum of a trace for the writing and for each use; its logarithm is the activation.

    A trace starts at 1 and fades as time to the power -0.5, halving in the first half-life.
    Only the last use is dated, so the others are taken as spread evenly before it.
    """

    def root(moment: int) -> float:
        return math.sqrt(1 + 3 * max(0, now - moment) / (half_life_days * DAY))

    if not use.times:
        return 1 / root(created)
    earlier = (use.times - 1) * 2 / (root(created) + root(use.last))
    return 1 / root(created) + earlier + 1 / root(use.last)
