"""Finding memories: by a question, by the code, and by what needs attention."""

from typing import Annotated

from fastapi import APIRouter, Query

from yaad.model.records import Brief, Concern, Impact, Memory, Recall, Topic, Why
from yaad.web import bodies
from yaad.web.dependencies import Served
from yaad.web.pages import Page, Window

router = APIRouter(tags=["finding"])


@router.post("/recall")
def recall(memory: Served, body: bodies.Question) -> Recall:
    return memory.recall(**body.given())


@router.get("/context")
def context(
    memory: Served, task: str | None = None, budget: int | None = None, session: str | None = None
) -> Brief:
    return memory.context(task=task, budget=budget, session=session)


@router.get("/impact")
def impact(
    memory: Served,
    targets: Annotated[tuple[str, ...], Query()] = (),
    limit: int = 20,
    staged: bool = False,
    diff: str | None = None,
) -> Impact:
    return memory.impact(*targets, limit=limit, staged=staged, diff=diff)


@router.get("/why")
def why(memory: Served, target: str) -> Why:
    return memory.why(target)


@router.get("/stale")
def stale(memory: Served, window: Window, diffs: bool = False) -> Page[Memory]:
    return window.of(memory.stale(diffs=diffs))


@router.get("/review")
def review(memory: Served, window: Window) -> Page[Concern]:
    return window.of(memory.review(limit=window.needed))


@router.get("/topics")
def topics(memory: Served, window: Window, silent: bool = False) -> Page[Topic]:
    return window.of(memory.topics(silent=silent))


@router.get("/topics/{name:path}")
def topic(memory: Served, name: str) -> Topic:
    """One topic or tag."""
    return memory.topic(name)
