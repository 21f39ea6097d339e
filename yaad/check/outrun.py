"""The memories that a change makes false, or whose lines it changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from yaad.check.change import Change
from yaad.freshness.assessor import Assessor
from yaad.freshness.claims import words_in
from yaad.freshness.judge import Judge, Standing
from yaad.model.entry import Entry, Snapshot
from yaad.model.kinds import IN_DOUBT
from yaad.model.lazy import cached_property
from yaad.model.records import Finding, Ground
from yaad.text.descriptions import one_line, short


def outrun(change: Change, after: Assessor, entries: Iterable[Entry]) -> Iterator[Finding]:
    """`after` shows memories as the change leaves them. Doubt that only spread is not reported."""
    blame = _Blame(change)
    for entry in sorted(entries, key=lambda e: [each.path for each in e.snapshots[:1]]):
        if own := blame.share_of(entry):
            (severity, grounds), (memory,) = own, after.show([entry])
            with_commits = {replace(each, commit=None): each for each in memory.grounds}
            grounds = [with_commits.get(each, each) for each in grounds]
            memory = replace(memory, severity=severity, grounds=grounds)
            first = grounds[0]
            verb = "This refutes" if severity == "refuted" else "This changes the lines behind"
            message = f'{verb} {short(entry.id)} "{one_line(memory.text, 400)}": {first.reason}.'
            level = "error" if severity == "refuted" else "warning"
            yield Finding(severity, level, first.path, first.line, message, memory)


class _Blame:
    """Tells what this change did to a memory from what was so before it."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._paths = change.paths
        self._before = Judge(change.before, blames=False)
        self._after = Judge(change.after, blames=False)

    def share_of(self, entry: Entry) -> tuple[str, list[Ground]] | None:
        after = self._after(entry)
        if after.severity not in IN_DOUBT or not self._may_touch(after):
            return None
        before = self._before(after.entry)
        news = _news(before, after)
        if before.severity == "refuted" and not (news and self._is_newer(after.entry)):
            return None
        if after.severity == "refuted":
            return "refuted", news or after.grounds
        is_shallow = self._change.working.git.is_shallow
        if news and (not is_shallow if before.is_exact else self._is_newer(after.entry)):
            return "doubtful", news
        # Earlier edits, or a lack of history, blur it: judge as if it were written just before.
        alone = self._after(self._rebased(before))
        grounds = _news(before, alone) if alone.severity in IN_DOUBT else []
        is_false = alone.severity == "refuted" and is_shallow
        return ("refuted" if is_false else "doubtful", grounds) if grounds else None

    def _may_touch(self, after: Standing) -> bool:
        """What is gone no longer tells in which file it last was."""
        return (
            not self._paths.isdisjoint(after.files)
            or any(anchor.state == "gone" for anchor in after.anchors.values())
            or any(set(words_in(each)[-1:]) <= self._old_words for each in after.quotations)
        )

    @cached_property
    def _old_words(self) -> set[str]:
        old = (file.before for file in self._change.files if file.before)
        return {word for version in old for word in words_in("\n".join(version.lines))}

    def _is_newer(self, entry: Entry) -> bool:
        """Whether it was vouched for during the change, so that the code before says nothing of it."""
        git = self._change.before.git
        latest = max([*entry.snapshots, *(entry.basis or ())], key=lambda s: s.at, default=None)
        commit = git.known(latest.commit) if latest else None
        return bool(commit and (commit == git.head or not git.is_merged(commit)))

    def _rebased(self, before: Standing) -> Entry:
        entry, bench = before.entry, self._change.before

        def again(was: Snapshot) -> Snapshot:
            if was.tie == "quoted":
                return was
            place = before.anchors.get(was.anchor, was)
            return bench.snapshot(was.tie, place.path, place.symbol, was.anchor)

        basis = entry.basis and [each for each in map(again, entry.basis) if not each.absent]
        return replace(entry, snapshots=list(map(again, entry.snapshots)), basis=basis, former=[])


def _news(before: Standing, after: Standing) -> list[Ground]:
    known = {(each.path, each.reason, each.after) for each in before.grounds}
    return [each for each in after.grounds if (each.path, each.reason, each.after) not in known]
