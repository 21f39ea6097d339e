"""What one session did, learned and left failing."""

from collections.abc import Callable
from dataclasses import dataclass

from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import NotFound
from yaad.model.kinds import CLAIM_KINDS, HISTORICAL_KINDS
from yaad.store.search_index import Filter
from yaad.store.usage import Sitting, Usage
from yaad.text.commands import covers

_LEARNED_AT_MOST = 200
_READING = ("read", "search")


@dataclass
class Record:
    """All that is known of a session. `own` carry its name, oldest first."""

    id: str
    sitting: Sitting | None
    own: list[Entry]
    meanwhile: list[Entry]

    @property
    def summary(self) -> Entry | None:
        return next((e for e in self.own if e.is_handover), None)

    @property
    def events(self) -> list[Entry]:
        return [entry for entry in self.own if entry.kind == "event"]

    @property
    def learned(self) -> list[Entry]:
        claims = (e for e in [*self.own, *self.meanwhile] if e.kind not in HISTORICAL_KINDS)
        claims = (e for e in claims if not e.proposed)
        return sorted((e for e in claims if e.status == "active"), key=lambda entry: entry.at)

    @property
    def files(self) -> list[str]:
        """Those that it changed, and those that it learned about."""
        changing = (e for e in self.events if e.metadata.get("action") not in _READING)
        listed = (e.metadata.get("files") for e in changing)
        paths = [str(path) for files in listed if isinstance(files, list) for path in files]
        return list(dict.fromkeys(paths + [s.path for e in self.learned for s in e.snapshots]))

    @property
    def still_failing(self) -> list[Entry]:
        """Those that no later run has repeated, or passed as part of a wider one."""
        failing: list[Entry] = []
        for event in (each for each in self.events if each.metadata and not each.forgotten):
            has_failed = event.metadata.get("outcome") == "failure"
            failing = [
                each
                for each in failing
                if not (
                    covers(event.text, each.text)
                    and (not has_failed or covers(each.text, event.text))
                )
            ] + [event] * has_failed
        return failing

    @property
    def started(self) -> int:
        return min([e.at for e in self.own] + ([self.sitting.started] if self.sitting else []))

    @property
    def ended(self) -> int | None:
        """None while it is open. It opens again when more is added to it."""
        summary = self.summary
        ended = self.sitting.ended if self.sitting else summary and summary.updated_at
        latest = max((entry.at for entry in self.own if entry is not summary), default=0)
        return ended if ended and ended >= latest else None


def read_record(
    projection: Projection,
    usage: Usage,
    session: str,
    members: Callable[[View, str], list[Entry]] = View.in_session,
) -> Record:
    sitting = usage.sittings().get(session)

    def read(view: View) -> Record:
        own = sorted(members(view, session), key=lambda e: (e.at, e.id))
        meanwhile: list[Entry] = []
        if sitting:  # a tool call does not know the name that the host's hooks gave the session
            during = Filter(
                projection.workspace, kinds=CLAIM_KINDS, since=sitting.started, until=sitting.ended
            )
            cards = view.search.newest(during, _LEARNED_AT_MOST)
            entries = view.entries(card.id for card in cards if not card.session)
            meanwhile = [entry for entry in entries.values() if not entry.source]
        return Record(session, sitting, own, meanwhile)

    record = projection.read(read)
    if not (record.own or sitting):
        raise NotFound(f"There is no session {session!r:.60}. `yaad session list` shows them.")
    return record
