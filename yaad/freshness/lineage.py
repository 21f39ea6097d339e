"""What git history says about anchored code that no longer matches."""

from collections.abc import Sequence

from yaad.code.git import Commit
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness.blame import in_fingerprint, last_to
from yaad.freshness.whereabouts import matches
from yaad.model.entry import Snapshot
from yaad.model.lazy import cached_property
from yaad.model.operations import digest

_MAX_COMMITS = 300  # of one file; beyond them the change has no named commit


class Lineage:
    """`path` is the file's today. Git is asked only what a caller asks."""

    def __init__(self, bench: Workbench, accepted: Sequence[Snapshot], path: str) -> None:
        self.accepted = accepted
        self.path = path
        self._bench = bench
        self._git = bench.git
        self._latest = accepted[-1]

    @cached_property
    def is_foreign(self) -> bool:
        """Whether another clone vouched for code that this one has never seen.

        Its commit may be unfetched, or squashed away: the two look alike.
        """
        git, latest = self._git, self._latest
        if self._commit or not (latest.commit and git.head) or git.is_shallow:
            return False
        return latest.origin != self._bench.origin() and not self._accepted_on_this_line

    def has_changed_since(self) -> bool:
        """Whether the code here changed after it was vouched for."""
        if not self._is_committed():
            return True
        commit, written = self.last_change(), self._latest.at // 10**6
        # Git counts in seconds. Within the same one, only an edit counts, and not a new file.
        return bool(commit and (commit.committed, bool(commit.changes[0].old)) > (written, False))

    def is_on_another_branch(self) -> bool:
        """Whether the accepted code is on another line of work and has never been on this one."""
        if not self._git.head or not self._latest.commit:
            return False
        if not (tips := self._other_tips()) or self._accepted_on_this_line:
            return False
        at_fork = self._bench.at_commit(self.fork, self._latest.path)
        # A squash merge leaves no trace but this: the branch's last version has arrived here.
        today = self._fingerprint(self._bench.today(self.path))
        at_tips = [self._fingerprint(self._bench.at_commit(tip, self.path)) for tip in tips]
        return today == self._fingerprint(at_fork) or today not in at_tips

    @cached_property
    def accepted_version(self) -> Version | None:
        """A version of the file that holds the accepted code."""
        bench, latest = self._bench, self._latest
        own = bench.at_commit(self._commit, latest.path)
        if self._is_accepted(own):
            return own
        return bench.draft(latest.path, latest.file_hash) or self._accepted_on_this_line

    def last_change(self) -> Commit | None:
        """The commit that made the code what it is today; None if that is not committed."""
        symbol = self._latest.symbol
        return last_to(
            in_fingerprint(self._bench, symbol), self._bench, self.log(), self.path, symbol
        )

    def _is_committed(self) -> bool:
        committed = self._bench.at_commit(self._git.head, self.path)
        return self._fingerprint(committed) == self._fingerprint(self._bench.today(self.path))

    @cached_property
    def _commit(self) -> str | None:
        return self._git.known(self._latest.commit)

    @cached_property
    def fork(self) -> str | None:
        """The last commit that this line of work shares with the one that was vouched on."""
        return self._git.merge_base(self._commit) if self._commit else None

    @cached_property
    def _accepted_on_this_line(self) -> Version | None:
        at_fork = self._bench.at_commit(self.fork, self._latest.path)
        later = [self._bench.blob(c.path, c.new) for each in self.log() for c in each.changes]
        return next(filter(self._is_accepted, [at_fork, *later]), None)

    def _is_accepted(self, version: Version | None) -> bool:
        if version and digest(version.data) == self._latest.file_hash:
            return True
        return matches(self._bench.print(version, self._latest.symbol), self.accepted)

    def _other_tips(self) -> list[str]:
        if self._commit and self.fork != self._commit:
            return self._git.branch_tips(self._commit)[:3]
        # The code may not have been committed yet when the snapshot was taken.
        if self._latest.branch and self._latest.branch != self._git.branch:
            tip = self._git.commit_id(f"refs/heads/{self._latest.branch}")
            if tip and (tip == self._commit or not self._git.is_merged(tip)):
                return [tip]
        return []

    def log(self) -> list[Commit]:
        """The commits to the file since the fork."""
        since = f"{self.fork}..{self._git.tip}" if self.fork else self._git.tip
        return self._git.log("--follow", f"--max-count={_MAX_COMMITS}", since, "--", self.path)

    def _fingerprint(self, version: Version | None) -> str | None:
        return self._bench.fingerprint(version, self._latest.symbol)
