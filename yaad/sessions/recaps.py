"""Sessions and tasks, as views over the memories."""

from collections.abc import Sequence
from dataclasses import dataclass

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.arguments import check_list, check_text
from yaad.model.entry import Entry
from yaad.model.errors import NotFound, one_of
from yaad.model.kinds import CLAIM_KINDS, COMPACTED, HISTORICAL_KINDS, TASK_STATES
from yaad.model.operations import to_datetime
from yaad.model.records import Memory, Session, Task
from yaad.store.search_index import Filter
from yaad.store.usage import Sitting, Usage
from yaad.text.commands import covers
from yaad.text.redaction import Redactor

_LEARNED_AT_MOST = 200
_FADED = ("expired", COMPACTED)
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


def read_record(projection: Projection, usage: Usage, session: str) -> Record:
    sitting = usage.sittings().get(session)

    def read(view: View) -> Record:
        own = sorted(view.in_session(session), key=lambda e: (e.at, e.id))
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


def recap(projection: Projection, assessor: Assessor, usage: Usage, session: str | None) -> Session:
    if session is None:
        if not (latest := _latest(projection, usage, 1)):
            raise NotFound("There is no session yet. `yaad setup` makes an agent record them.")
        session = latest[0]
    record = read_record(projection, usage, session)
    learned = assessor.show(record.learned)
    summary = record.summary
    return Session(
        id=record.id,
        started_at=to_datetime(record.started),
        ended_at=to_datetime(record.ended) if record.ended else None,
        summary=summary.text if summary and summary.status == "active" else "",
        learned=[memory for memory in learned if memory.state in (None, "done")],
        files=record.files,
        open_tasks=[memory for memory in learned if memory.state not in (None, "done")],
        events=len(record.events),
    )


def sessions(projection: Projection, assessor: Assessor, usage: Usage, limit: int) -> list[Session]:
    limits.check_count("The limit", limit, limits.RESULTS)
    with projection.cache().hold():
        return [
            recap(projection, assessor, usage, session)
            for session in _latest(projection, usage, limit)
        ]


def replay(projection: Projection, assessor: Assessor, usage: Usage, session: str) -> list[Memory]:
    own = read_record(projection, usage, session).own
    return assessor.show([e for e in own if not e.forgotten or e.retired_because in _FADED])


def tasks(projection: Projection, assessor: Assessor, states: Sequence[str]) -> list[Task]:
    given = check_list("states", states, limits.TAGS)
    wanted = [check_state(state) for state in given] or TASK_STATES[:-1]
    entries = projection.active(["task"])
    chosen = [entry for entry in entries.values() if entry.task_state in wanted]
    chosen.sort(key=lambda entry: (TASK_STATES.index(entry.state), entry.at))
    unfinished = {id for id, entry in entries.items() if entry.state != "done"}
    return [
        Task(memory, entry.state, [id for id in entry.depends_on if id in unfinished])
        for entry, memory in zip(chosen, assessor.show(chosen), strict=True)
    ]


def session_name(given: object) -> str:
    return Redactor().name(check_text("session", given)) or ""


def session_name_if_any(given: object) -> str | None:
    return None if given is None else session_name(given)


def check_state(given: object) -> str:
    spelled = "_".join(given.replace("-", " ").split()) if isinstance(given, str) else given
    return one_of("state", spelled, TASK_STATES)


def _latest(projection: Projection, usage: Usage, limit: int) -> list[str]:
    active = projection.read(lambda view: view.search.sessions(projection.workspace))
    for name, sitting in usage.sittings().items():
        active[name] = max(active.get(name, 0), sitting.started)
    return sorted(active, key=active.__getitem__, reverse=True)[:limit]
