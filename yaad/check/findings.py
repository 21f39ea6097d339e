"""Puts together all that there is to say of a change."""

from collections.abc import Mapping
from typing import NamedTuple

from yaad.check.change import Change
from yaad.check.forbidden import forbidden
from yaad.check.left_behind import left_behind
from yaad.check.outrun import outrun
from yaad.check.past import past_of
from yaad.check.undone import undone
from yaad.code.trees import TreeBench
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import backlog
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.records import Finding

_KINDS = ("refuted", "forbidden", "doubtful", "undone", "left_behind")
_SHALLOW = (
    "This clone is shallow, so `undone` and `left_behind` lack history. "
    "`git fetch --unshallow` gets it; in actions/checkout, `fetch-depth: 0`."
)
_UNREADABLE = "git could not read the history, so `undone` and `left_behind` were not checked."
_PARTIAL = "This clone is partial, so `undone` lacks the history of files that git has not fetched."
_NO_FORK = (
    "git lacks the history to tell where the two ends of the range parted, "
    "so they were compared directly."
)
_UNJUDGED = "git.auto_stale is off, so nothing is found refuted or doubtful."


class Checked(NamedTuple):
    """`findings` are worst first, and `notes` say what could not be checked in the `files`."""

    findings: list[Finding]
    notes: list[str]
    files: int


def check(
    projection: Projection, assessor: Assessor, change: Change, unsynced: Mapping[str, Entry]
) -> Checked:
    """The `unsynced` memories take the place of those with their ids."""
    found, past = list[Finding](), past_of(change)
    if change.files:
        after = assessor.at(change.after)
        if assessor.checks:
            entries = {**_not_known_to_be_fresh(projection, change), **unsynced}.values()
            found += outrun(change, after, [e for e in entries if e.binds(projection.workspace)])
        found += forbidden(projection, after, change, unsynced)
        found += [*undone(change, past or {}), *left_behind(change, past or {})]
    git = change.working.git
    lacks = {
        _NO_FORK: change.lacks_fork,
        _SHALLOW: git.is_shallow,
        _UNREADABLE: past is None,
        _PARTIAL: git.is_partial,
        _UNJUDGED: not assessor.checks,
    }
    # The likeliest file to be left behind stays first.
    found.sort(key=lambda f: (_KINDS.index(f.kind), (f.path, f.line) * (f.kind != "left_behind")))
    return Checked(found, [note for note, applies in lacks.items() if applies], len(change.files))


def _not_known_to_be_fresh(projection: Projection, change: Change) -> Mapping[str, Entry]:
    """The marks are the working tree's, and hold for the change's end but where the two differ."""
    due = backlog(projection, change.working).due
    if isinstance(change.after, TreeBench):
        due |= change.working.index.watchers(change.after.tree.differing)
    return projection.entries(due) if due else {}
