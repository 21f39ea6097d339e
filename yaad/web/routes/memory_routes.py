"""Storing, reading and changing memories and their links."""

from typing import Annotated

from fastapi import APIRouter, Query

from yaad.model.records import Forgotten, Memory, Remembered, Subgraph
from yaad.model.relations import Link
from yaad.web import bodies
from yaad.web.dependencies import Served
from yaad.web.pages import Page, Window

router = APIRouter(tags=["memories"])


@router.post("/remember")
def remember(memory: Served, body: bodies.Note) -> Remembered:
    return memory.remember(**body.given())


@router.get("/memories")
def memories(
    memory: Served,
    window: Window,
    kinds: Annotated[tuple[str, ...], Query()] = (),
    status: str = "active",
) -> Page[Memory]:
    return window.of(memory.memories(kinds=kinds, status=status, limit=window.needed))


@router.get("/memories/{id}")
def get(memory: Served, id: str) -> Memory:
    """One memory. A unique start of its id will do."""
    return memory.get(id)


@router.patch("/memories/{id}")
def revise(memory: Served, id: str, body: bodies.Revision) -> Memory:
    return memory.revise(id, **body.given())


@router.delete("/memories/{id}")
def forget(memory: Served, id: str, purge: bool = False) -> Forgotten:
    return memory.forget(id, purge=purge)


@router.get("/memories/{id}/history")
def history(memory: Served, id: str, window: Window) -> Page[Memory]:
    return window.of(memory.history(id))


@router.get("/memories/{id}/subgraph")
def subgraph(memory: Served, id: str, depth: int = 2) -> Subgraph:
    return memory.subgraph(id, depth=depth)


@router.post("/memories/{id}/restore")
def restore(memory: Served, id: str) -> Memory:
    return memory.restore(id)


@router.post("/memories/{id}/confirm")
def confirm(memory: Served, id: str) -> Memory:
    return memory.confirm(id)


@router.post("/memories/{id}/pin")
def pin(memory: Served, id: str) -> Memory:
    return memory.pin(id)


@router.post("/memories/{id}/unpin")
def unpin(memory: Served, id: str) -> Memory:
    return memory.unpin(id)


@router.post("/memories/{id}/feedback")
def feedback(memory: Served, id: str, body: bodies.Feedback) -> Memory:
    return memory.feedback(id, **body.given())


@router.post("/memories/{id}/merge")
def merge(memory: Served, id: str, body: bodies.Merger) -> Memory:
    """Make this memory supersede `other`, and take over its tags, anchors, pin and links."""
    return memory.merge(id, body.other)


@router.post("/links")
def link(memory: Served, body: bodies.NewLink) -> Link:
    return memory.link(**body.given())


@router.delete("/links")
def unlink(memory: Served, source: str, relation: str, target: str) -> Link:
    return memory.unlink(source, relation, target)
