"""The latest sessions, as what was asked and what was then done."""

from dataclasses import dataclass
from itertools import groupby

from yaad.curation.consolidation.news import News
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.kinds import STATUSES
from yaad.store.search_index import Filter
from yaad.text.commands import covers
from yaad.text.failures import telling_line

ON_FILES = ("read", "search", "edit")  # the actions that run no command
_EVENTS_COMPARED = 3000
_LONGEST_STRUGGLE = 40  # events


@dataclass
class Recovery:
    """A `failure`, and the edits and commands that came between its last time and a `success`."""

    failure: Entry
    between: list[Entry]
    success: Entry

    @property
    def symptom(self) -> str:
        return telling_line(self.failure.text.partition("\n")[2])


def recent_sessions(view: View, news: News) -> list[list[Entry]]:
    """The events of each up to the `news`, oldest first. None if that can have no bearing on them."""
    moments = [each.at for each in news.events if outcome(each)]
    moments += [each.at for each in news.claims if not each.is_from_history]
    if not moments:
        return []
    until = max(moments)
    only = Filter(view.workspace, STATUSES, kinds=["event"], scopes=["project"], until=until + 1)
    events = [each for each in view.newest(only, _EVENTS_COMPARED) if not each.is_turned_down]
    events.sort(key=lambda each: (each.session or "", each.at))
    sessions = [list(own) for _, own in groupby(events, lambda each: each.session)]
    return sorted(sessions, key=lambda own: own[0].at)


def outcome(event: Entry) -> object:
    return event.metadata.get("outcome")


def recoveries(session: list[Entry]) -> list[Recovery]:
    found = []
    for at, failure in enumerate(session):
        if outcome(failure) != "failure" or failure.metadata.get("action") == "edit":
            continue
        later = [each for each in session[at + 1 : at + _LONGEST_STRUGGLE] if outcome(each)]
        again = next((n for n, each in enumerate(later) if covers(each.text, failure.text)), None)
        if again is not None and outcome(later[again]) == "success":
            between = [each for each in later[:again] if outcome(each) == "success"]
            found.append(Recovery(failure, between, later[again]))
    return found
