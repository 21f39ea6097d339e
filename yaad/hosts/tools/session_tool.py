"""The `session` tool, for hosts whose hooks do not keep the session."""

from typing import Annotated

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import Menu, Names, among, described
from yaad.hosts.tools.results import bullets, data, section
from yaad.model.kinds import OUTCOMES, ROLES
from yaad.model.records import Session
from yaad.text.descriptions import ago, counted, one_line, short

session = Menu("session", "Past sessions; or record one, without hooks.", "adds")


@session.action
def start(memory: Yaad, session: str | None = None, *, task: str | None = None) -> str:
    """gives the id and the brief; not needed if you were given a brief"""
    started = memory.start_session(session, task=task)
    brief = memory.context(task=task, session=started.id)
    return f"Session: {one_line(started.id, len(started.id))}\n{brief.text}"


@session.action
def observe(
    memory: Yaad,
    session: str,
    text: str,
    *,
    role: Annotated[str | None, among(ROLES)] = None,
    activity: Annotated[str | None, described("edit, read, run...")] = None,
    outcome: Annotated[str | None, among(OUTCOMES)] = None,
    files: Names = None,
) -> str:
    """a turn or an event"""
    seen = memory.observe(
        session, text, role=role, action=activity, outcome=outcome, files=files or ()
    )
    return f"Recorded: {short(seen.id)}." if seen.id else f"Dropped: {seen.dropped}."


@session.action
def end(memory: Yaad, session: str) -> str:
    """summarise it for the next"""
    return _recap(memory.end_session(session))


@session.action
def recap(memory: Yaad, session: str | None = None) -> str:
    return _recap(memory.recap(session))


@session.action
def replay(memory: Yaad, session: str) -> str:
    return data(bullets(memory.replay(session)), "The session recorded nothing.")


@session.action
def list_(memory: Yaad, *, limit: int = 20) -> str:
    lines = (f"- {_title(s)} {one_line(s.summary, 200)}" for s in memory.sessions(limit=limit))
    return data(lines, "No sessions yet.")


def _title(found: Session) -> str:
    state = f"ended {ago(found.ended_at)}" if found.ended_at else "open"
    return f"{found.id} ({state}; {counted(found.events, 'event')})"


def _recap(found: Session) -> str:
    return data(
        [
            _title(found),
            found.summary,
            *section("Learned", bullets(found.learned)),
            *section("Left open", bullets(found.open_tasks)),
        ]
    )
