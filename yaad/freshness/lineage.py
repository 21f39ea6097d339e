"""What git history says about anchored code that no longer matches."""

from collections.abc import Sequence

from yaad.code.git import Commit
from yaad.code.workbench import Version, Workbench
from yaad.freshness.whereabouts import matches
from yaad.model.entry import Snapshot

_MAX_COMMITS = 100  # of one file; beyond them the change has no named commit


class Lineage:
    def __init__(self, bench: Workbench, accepted: Sequence[Snapshot], path: str) -> None:
        self._bench = bench
        self._git = bench.git
        self._accepted = accepted
        self._latest = accepted[-1]
        self._path = path
        self._commit = self._git.known(self._latest.commit)
        self._fork = self._git.merge_base(self._commit) if self._commit else None

    def is_elsewhere(self) -> bool:
        """Whether the accepted code is on another line of work and has never been on this one."""
        if not self._git.head or not self._latest.commit:
            return False
        tips = self._other_tips()
        not_fetched = self._commit is None and not self._git.is_shallow
        if not (tips or not_fetched):
            return False
        if self._accepted_on_this_line():
            return False
        at_fork = self._bench.at_commit(self._fork, self._latest.path)
        # A squash merge leaves no trace but this: the branch's last version has arrived here.
        today = self._fingerprint(self._bench.today(self._path))
        at_tips = [self._fingerprint(self._bench.at_commit(tip, self._path)) for tip in tips]
        return today == self._fingerprint(at_fork) or today not in at_tips

    def accepted_version(self) -> Version | None:
        """A version of the file that holds the accepted code."""
        own = self._bench.at_commit(self._commit, self._latest.path)
        return own if self._is_accepted(own) else self._accepted_on_this_line()

    def last_change(self) -> Commit | None:
        """The commit that made the code what it is today; None if that is not committed."""
        committed = self._bench.at_commit(self._git.head, self._path)
        if self._fingerprint(committed) != self._fingerprint(self._bench.today(self._path)):
            return None
        for commit in self._log():
            for change in commit.changes:
                before = self._bench.blob(change.old_path, change.old)
                after = self._bench.blob(change.path, change.new)
                if self._fingerprint(before) != self._fingerprint(after):
                    return commit
        return None

    def _accepted_on_this_line(self) -> Version | None:
        at_fork = self._bench.at_commit(self._fork, self._latest.path)
        later = [self._bench.blob(c.path, c.new) for each in self._log() for c in each.changes]
        return next(filter(self._is_accepted, [at_fork, *later]), None)

    def _is_accepted(self, version: Version | None) -> bool:
        return matches(self._bench.print(version, self._latest.symbol), self._accepted)

    def _other_tips(self) -> list[str]:
        if self._commit and self._fork != self._commit:
            return self._git.branch_tips(self._commit)[:3]
        # The code may not have been committed yet when the snapshot was taken.
        if self._latest.branch and self._latest.branch != self._git.branch:
            tip = self._git.commit_id(f"refs/heads/{self._latest.branch}")
            if tip and (tip == self._commit or not self._git.is_merged(tip)):
                return [tip]
        return []

    def _log(self) -> list[Commit]:
        since = f"{self._fork}..HEAD" if self._fork else "HEAD"
        return self._git.log("--follow", f"--max-count={_MAX_COMMITS}", since, "--", self._path)

    def _fingerprint(self, version: Version | None) -> str | None:
        return self._bench.fingerprint(version, self._latest.symbol)
