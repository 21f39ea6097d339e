"""Which files change together, from git's history."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations

from yaad.code.git import Git
from yaad.model.habits import CommitLog, Habits, Partner

_MAX_COMMITS = 3000
_MAX_FILES = 30  # a larger commit is a sweep, and says nothing of its pairs
_PARTNERS_KEPT = 40
_DAY = 86_400
_PAIR_HALF_LIFE = 365 * _DAY
_CHURN_HALF_LIFE = 90 * _DAY
# Weights grow from a fixed date instead of decaying from today, so a commit changes only its own.
_EPOCH = 1_577_836_800
_LATEST = 4_102_444_800  # a wrong clock must not overflow them


def extend_log(git: Git, log: CommitLog) -> CommitLog:
    """`log` brought up to HEAD, reading only the new commits if it can."""
    if git.head is None or git.head == log.head:
        return log if git.head else CommitLog()
    continues = git.known(log.head) and git.is_merged(log.head)
    since = f"{log.head}..{git.head}" if continues else git.head
    # A root commit, or a shallow clone's first, adds everything at once.
    found = git.log("--no-merges", "--min-parents=1", f"--max-count={_MAX_COMMITS}", since, "--")
    commits = [
        (
            commit.at,
            [change.path for change in commit.changes] if len(commit.changes) <= _MAX_FILES else [],
            {
                change.old_path: change.path
                for change in commit.changes
                if change.old_path != change.path
            },
        )
        for commit in found
    ]
    return CommitLog(git.head, (commits + (log.commits if continues else []))[:_MAX_COMMITS])


def habits(log: CommitLog, paths: Collection[str]) -> dict[str, Habits]:
    churn: dict[str, float] = defaultdict(float)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    shared = Counter[tuple[str, str]]()
    for at, touched in _under_todays_names(log):
        age = min(at, _LATEST) - _EPOCH
        files = [path for path in touched if path in paths]
        for path in files:
            churn[path] += 2 ** (age / _CHURN_HALF_LIFE)
        for one, other in permutations(files, 2):
            weights[one][other] += 2 ** (age / _PAIR_HALF_LIFE) / (len(touched) - 1)
            shared[one, other] += 1

    def partners(path: str) -> list[Partner]:
        strongest = sorted(weights[path].items(), key=lambda pair: (-pair[1], pair[0]))
        return [
            Partner(other, weight, shared[path, other])
            for other, weight in strongest[:_PARTNERS_KEPT]
        ]

    return {path: Habits(churn[path], partners(path)) for path in churn}


def _under_todays_names(log: CommitLog) -> Iterator[tuple[int, set[str]]]:
    today: dict[str, str] = {}
    for at, touched, renames in log.commits:
        yield at, {today.get(path, path) for path in touched}
        today |= {old: today.get(new, new) for old, new in renames.items()}
