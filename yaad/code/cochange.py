"""Which files change together, from git's history."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations

from yaad.code.git import Git
from yaad.code.history import History
from yaad.model.outline import CommitLog, Habits, Partner
from yaad.store.code_index import CodeIndex, Update

_MAX_COMMITS = 3000
_MAX_FILES = 30  # a larger commit is a sweep, and says nothing of its pairs
_PARTNERS_KEPT = 40
_DAY = 86_400
_PAIR_HALF_LIFE = 365 * _DAY
_CHURN_HALF_LIFE = 90 * _DAY
# Weights grow from a fixed date instead of decaying from today, so a commit changes only its own.
_EPOCH = 1_577_836_800
_LATEST = 4_102_444_800  # a wrong clock must not overflow them


def follow_history(git: Git, index: CodeIndex) -> bool:
    """Bring the habits of the indexed files up to HEAD. False if git cannot read the history."""
    while index.is_built():
        revision, known = index.revision(), index.commit_log()
        if known.cut and known.cut != _cut(git):
            known = CommitLog()
        elif known.head == (git.head or ""):
            break
        log = _extended(git, known, git.head) if git.head else CommitLog()
        if log is None:
            return False
        if index.save(revision, Update({}, {}, log, habits(log, set(index.paths())))):
            break
    return True


def log_until(git: Git, index: CodeIndex) -> CommitLog | None:
    """Of a `git` whose tip may not be the index's. None if git cannot read the history."""
    known = index.commit_log()
    if known.head == git.head or not git.head:
        return known if git.head else CommitLog()
    fork = git.merge_base(known.head) if git.known(known.head) else None
    later = set((git.line("rev-list", f"{fork}..{known.head}") or "").split()) if fork else set()
    shared = [commit for commit in known.commits if commit[0] not in later]
    is_of_use = fork and len(later) < _MAX_COMMITS / 2
    return _extended(git, CommitLog(fork or "", shared) if is_of_use else CommitLog(), git.head)


def _cut(git: Git) -> str:
    return (git.line("rev-list", "--max-parents=0", "HEAD") or "") if git.is_shallow else ""


def _extended(git: Git, log: CommitLog, head: str) -> CommitLog | None:
    """Reads only the new commits, if it can."""
    continues = git.known(log.head) and git.is_merged(log.head)
    since = f"{log.head}..{head}" if continues else head
    # A root commit, or a shallow clone's first, adds everything at once.
    options = ("--no-merges", "--min-parents=1", f"-{_MAX_COMMITS}")
    if (found := History(git).log_or_none(*options, since, "--")) is None:
        return None
    commits = [
        (
            commit.id,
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
    return CommitLog(head, (commits + (log.commits if continues else []))[:_MAX_COMMITS], _cut(git))


def habits(log: CommitLog, paths: Collection[str]) -> dict[str, Habits]:
    churn: dict[str, float] = defaultdict(float)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    shared = Counter[tuple[str, str]]()
    for _, at, touched in under_todays_names(log):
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


def under_todays_names(log: CommitLog) -> Iterator[tuple[str, int, dict[str, str]]]:
    """Each commit's id and time, and the files that it touched, with their names at that time."""
    today: dict[str, str] = {}
    for id, at, touched, renames in log.commits:
        yield id, at, {today.get(path, path): path for path in touched}
        today |= {old: today.get(new, new) for old, new in renames.items()}
