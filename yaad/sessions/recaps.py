"""Sessions and tasks, as views over the memories."""

from collections.abc import Sequence

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.arguments import check_list, check_text
from yaad.model.errors import NotFound, one_of
from yaad.model.kinds import COMPACTED, TASK_STATES
from yaad.model.operations import to_datetime
from yaad.model.records import Memory, Session, Task
from yaad.sessions.record import read_record
from yaad.store.usage import Usage
from yaad.text.redaction import Redactor

_FADED = ("expired", COMPACTED)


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
