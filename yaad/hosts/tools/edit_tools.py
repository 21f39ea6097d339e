"""The tools that change memories. None purges: a model must not be able to erase for good."""

from typing import Annotated

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import About, Menu, Names, Tool, described
from yaad.hosts.tools.results import data, line
from yaad.model.records import Memory
from yaad.text.descriptions import describe_link, short

_RELATIONS = (
    "led_to, caused_by, supersedes, part_of, depends_on, contradicts, relates_to or your own"
)


@Tool.that("changes")
def link(
    memory: Yaad,
    source: str,
    relation: Annotated[str, described(_RELATIONS)],
    target: str,
    weight: float = 1,
    remove: bool = False,
) -> str:
    """Link two memories by id, read as `source relation target`; or remove that link."""
    if remove:
        return f"Unlinked.\n{data([describe_link(memory.unlink(source, relation, target))])}"
    return f"Linked.\n{data([describe_link(memory.link(source, relation, target, weight=weight))])}"


update = Menu("update", "Change one memory. Actions:", "changes")


@update.action
def confirm(memory: Yaad, id: str) -> str:
    """still true of today's code"""
    return _done("Confirmed", memory.confirm(id))


@update.action
def revise(
    memory: Yaad,
    id: str,
    text: str | None = None,
    kind: str | None = None,
    about: About = None,
    tags: Names = None,
    topic: str | None = None,
    version: int | None = None,
) -> str:
    """add a version, or roll back to one"""
    revised = memory.revise(
        id, text, kind=kind, about=about, tags=tags, topic=topic, version=version
    )
    return _done(f"Now at version {revised.version}", revised)


@update.action
def feedback(memory: Yaad, id: str, verdict: str, note: str | None = None) -> str:
    """helpful, outdated or wrong"""
    rated = memory.feedback(id, verdict, note=note)
    return _done(f"Confidence is now {rated.confidence:g}", rated)


@update.action
def merge(memory: Yaad, id: str, other: str) -> str:
    """absorb a duplicate"""
    return _done("Merged", memory.merge(id, other))


@update.action
def task(memory: Yaad, id: str, state: str) -> str:
    """open, in_progress, blocked or done"""
    changed = memory.update_task(id, state)
    return _done(f"The task is now {changed.state}", changed)


@update.action
def pin(memory: Yaad, id: str) -> str:
    """first in every brief"""
    return _done("Pinned", memory.pin(id))


@update.action
def unpin(memory: Yaad, id: str) -> str:
    return _done("Unpinned", memory.unpin(id))


@update.action
def forget(memory: Yaad, id: str) -> str:
    """archive"""
    return f"Archived {short(memory.forget(id).id)}. The action `restore` undoes that."


@update.action
def restore(memory: Yaad, id: str) -> str:
    return _done("Restored", memory.restore(id))


def _done(what: str, memory: Memory) -> str:
    return f"{what}.\n{data([line(memory)])}"
