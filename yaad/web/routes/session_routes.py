"""Sessions, tasks and skills. A session's name is free text, so it is never part of a path."""

from typing import Annotated

from fastapi import APIRouter, Query

from yaad.model.records import Memory, Observed, Session, Skill, Task
from yaad.web import bodies
from yaad.web.dependencies import Served
from yaad.web.pages import Page, Window

router = APIRouter(tags=["sessions"])


@router.get("/sessions")
def sessions(memory: Served, window: Window) -> Page[Session]:
    return window.of(memory.sessions(limit=window.needed))


@router.post("/sessions/start")
def start_session(memory: Served, body: bodies.SessionStart) -> Session:
    return memory.start_session(**body.given())


@router.post("/sessions/observe")
def observe(memory: Served, body: bodies.Observation) -> Observed:
    return memory.observe(**body.given())


@router.post("/sessions/end")
def end_session(memory: Served, body: bodies.SessionEnd) -> Session:
    return memory.end_session(body.session)


@router.get("/sessions/recap")
def recap(memory: Served, session: str | None = None) -> Session:
    return memory.recap(session)


@router.get("/sessions/replay")
def replay(memory: Served, session: str, window: Window) -> Page[Memory]:
    return window.of(memory.replay(session))


@router.get("/tasks")
def tasks(
    memory: Served, window: Window, states: Annotated[tuple[str, ...], Query()] = ()
) -> Page[Task]:
    return window.of(memory.tasks(states=states))


@router.patch("/tasks/{id}")
def update_task(memory: Served, id: str, body: bodies.TaskState) -> Memory:
    return memory.update_task(id, body.state)


@router.get("/skills")
def skills(memory: Served, window: Window) -> Page[Skill]:
    return window.of(memory.skills())


@router.post("/skills")
def store_skill(memory: Served, body: bodies.NewSkill) -> Skill:
    return memory.store_skill(**body.given())


@router.get("/skills/{name:path}")
def skill(memory: Served, name: str) -> Skill:
    return memory.skill(name)
