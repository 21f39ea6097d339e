"""The commits that came before a change, and touched its files."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from yaad.check.change import Change
from yaad.code.cochange import follow_history, log_until, under_todays_names


class Earlier(NamedTuple):
    """`files` maps the name that each has just before the change to the one that it had then."""

    id: str
    files: Mapping[str, str]


Past = Mapping[str, list[Earlier]]


def past_of(change: Change) -> Past | None:
    """By file, newest first. None if git cannot read the history."""
    wanted = {file.before.path for file in change.files if file.before}
    if not wanted:
        return {}
    follow_history(change.working.git, change.working.index)
    if (log := log_until(change.before.git, change.working.index)) is None:
        return None
    past = defaultdict(list)
    for id, _, files in under_todays_names(log):
        for path in wanted.intersection(files):
            past[path].append(Earlier(id, files))
    return past
