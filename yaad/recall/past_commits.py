"""Keeps the search index's commits up with HEAD. They are evidence of where work goes, not memories."""

from yaad.code.git import Git
from yaad.code.history import History
from yaad.store.passage_index import NewCommit, PassageIndex
from yaad.text.redaction import Redactor

_READ = 3000
_MOST_FILES = 30  # a larger commit is a sweep
_SUBJECT_CHARACTERS = 300


def update_commits(git: Git, index: PassageIndex) -> None:
    # Deepening a shallow clone adds commits under the same head.
    known, head = index.head(), f"{git.head or ''}{' shallow' * git.is_shallow}"
    if known == head:
        return
    last = known.partition(" ")[0]
    continues = (
        bool(git.known(last)) and git.is_merged(last) and not git.is_shallow and last == known
    )
    since = f"{last}..HEAD" if continues else "HEAD"
    # A root commit, or a shallow clone's first, adds everything at once.
    options = ("--no-merges", "--min-parents=1", f"-{_READ}", since, "--")
    if (log := History(git).log_or_none(*options) if git.head else []) is None:
        return
    commits = [
        NewCommit(
            commit.id,
            Redactor().text(commit.subject)[:_SUBJECT_CHARACTERS],
            [each.path for each in commit.changes] if len(commit.changes) <= _MOST_FILES else [],
            {each.old_path: each.path for each in commit.changes if each.old_path != each.path},
        )
        for commit in reversed(log)
    ]
    index.add_commits(known, head, commits, afresh=not continues)
