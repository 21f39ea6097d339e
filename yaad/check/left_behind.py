"""Files that have nearly always changed with those of a change, and are not in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from yaad.check.change import Change
from yaad.check.past import Earlier, Past
from yaad.model.records import Finding

# benchmarks/check.py measures what these give.
_COMMITS = 40  # of one file
_DECAY = 0.95  # from each of them to the one before
_LEAST_TOGETHER = 5
_FOCUSED = 8  # files: a larger commit says less of any two
# Each file of a change is another chance of a false alarm, so a larger change needs a surer habit.
_SURE, _SURER_A_FILE, _SUREST = 0.72, 0.03, 0.9
_MOST = 3


class _Habit(NamedTuple):
    strength: float
    path: str
    partner: str
    together: int
    commits: int


def left_behind(change: Change, past: Past) -> Iterator[Finding]:
    """Only an edit calls for a partner's: a file that is deleted, or merely renamed, does not."""
    edited = [old.path for old, new in change.files if old and new and old.data != new.data]
    least = min(_SURE + _SURER_A_FILE * (len(edited) - 1), _SUREST)
    habits = [each for path in edited for each in _habits(path, past.get(path, [])[:_COMMITS])]
    changed, missing = change.paths, dict[str, _Habit]()
    for habit in sorted(habits, key=lambda each: (-each.strength, each)):
        if habit.strength >= least and habit.partner not in changed:
            missing.setdefault(habit.partner, habit)
    present = [path for path in change.after.checkout.kept(missing) if change.after.today(path)]
    for habit in [each for path, each in missing.items() if path in present][:_MOST]:
        message = (
            f"{habit.partner} is not in this change. It changed with {habit.path} in "
            f"{habit.together} of that file's last {habit.commits} commits."
        )
        yield Finding("left_behind", "warning", habit.partner, 1, message)


def _habits(path: str, commits: list[Earlier]) -> Iterator[_Habit]:
    together = Counter[str]()
    weights: dict[str, float] = defaultdict(float)  # for the partner
    withheld: dict[str, float] = defaultdict(float)  # neither for nor against it
    for age, commit in enumerate(commits):
        share = min(1, _FOCUSED / len(commit.files))
        for partner in commit.files.keys() - {path}:
            together[partner] += 1
            weights[partner] += share * _DECAY**age
            withheld[partner] += (1 - share) * _DECAY**age
    # As if one more commit had gone without it, so that a short run proves little.
    whole = 1 + sum(_DECAY**age for age in range(len(commits)))
    for partner, count in together.items():
        if count >= _LEAST_TOGETHER:
            strength = weights[partner] / (whole - withheld[partner])
            yield _Habit(strength, path, partner, count, len(commits))
