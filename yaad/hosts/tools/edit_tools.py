"""The tools that change memories. None purges: a model must not be able to erase for good."""

from typing import Annotated, Literal

from pydantic import BaseModel

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import About, Menu, Names, Tool, among, described
from yaad.hosts.tools.results import data, line
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.kinds import TASK_STATES, VERDICTS
from yaad.model.records import Memory
from yaad.text.descriptions import counted, describe_link, short

_MOST_SETTLED = 100


@Tool.that("changes")
def link(
    memory: Yaad,
    source: str,
    relation: Annotated[str, described("led_to, supersedes, depends_on...")],
    target: str,
    remove: bool = False,
    *,
    weight: float = 1,
    seen: str | None = None,
) -> str:
    """Link two memories by id."""
    if remove:
        removed = memory.unlink(source, relation, target, seen=seen)
        return f"Unlinked.\n{data([describe_link(removed)])}"
    made = memory.link(source, relation, target, weight=weight, seen=seen)
    return f"Linked.\n{data([describe_link(made)])}"


update = Menu("update", "Change the memory `id`, or settle several `memories`.", "changes")


class _Ruling(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    id: str
    action: Literal["confirm", "revise", "forget"]
    text: str | None = None
    supersedes: str | None = None


@update.action
def settle(memory: Yaad, memories: list[_Ruling]) -> str:
    """confirm, revise or forget each"""
    if not 0 < len(memories) <= _MOST_SETTLED:
        raise InvalidInput(f"There are {len(memories):,} memories. Give 1 to {_MOST_SETTLED}.")
    for each in memories:  # so that a slip in the list changes nothing
        memory.get(each.id)
        if each.supersedes:
            memory.get(each.supersedes)
        if (each.action == "revise") != bool(each.text and each.text.strip()):
            raise InvalidInput(f"{each.id}: give `text` with revise, and only with revise.")
    settled, refused = [], []
    for each in memories:
        try:
            settled.append(line(_carry_out(memory, each)))
        except YaadError as error:
            refused.append(f"{each.id}: {error}")
    if refused:
        raise InvalidInput(f"Settled {len(settled)} of {len(memories)}. Not {' '.join(refused)}")
    return f"Settled {counted(len(settled), 'memory')}.\n{data(settled)}"


@update.action
def confirm(memory: Yaad, id: str, *, seen: str | None = None) -> str:
    """still true of today's code"""
    return _done("Confirmed", memory.confirm(id, seen=seen))


@update.action
def revise(
    memory: Yaad,
    id: str,
    text: str | None = None,
    *,
    kind: str | None = None,
    about: About = None,
    tags: Names = None,
    topic: str | None = None,
    version: int | None = None,
    seen: str | None = None,
    avoid: Names = None,
) -> str:
    """add a version, or roll back to one"""
    revised = memory.revise(
        id,
        text,
        kind=kind,
        about=about,
        tags=tags,
        topic=topic,
        version=version,
        seen=seen,
        avoid=avoid,
    )
    return _done(f"Now at version {revised.version}", revised)


@update.action
def feedback(
    memory: Yaad, id: str, verdict: Annotated[str, among(VERDICTS)], *, note: str | None = None
) -> str:
    rated = memory.feedback(id, verdict, note=note)
    return _done(f"Confidence is now {rated.confidence:g}", rated)


@update.action
def merge(memory: Yaad, id: str, other: str, *, seen: str | None = None) -> str:
    """absorb a duplicate or rival"""
    return _done("Merged", memory.merge(id, other, seen=seen))


@update.action
def task(memory: Yaad, id: str, state: Annotated[str, among(TASK_STATES)]) -> str:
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
def forget(memory: Yaad, id: str, *, seen: str | None = None) -> str:
    """archive"""
    return f"Archived {short(memory.forget(id, seen=seen).id)}. The action `restore` undoes that."


@update.action
def restore(memory: Yaad, id: str) -> str:
    return _done("Restored", memory.restore(id))


def _carry_out(memory: Yaad, ruling: _Ruling) -> Memory:
    if ruling.action == "forget":
        return memory.get(memory.forget(ruling.id).id)
    if ruling.supersedes:
        memory.link(ruling.id, "supersedes", ruling.supersedes)
    return memory.revise(ruling.id, ruling.text) if ruling.text else memory.confirm(ruling.id)


def _done(what: str, memory: Memory) -> str:
    return f"{what}.\n{data([line(memory)])}"
