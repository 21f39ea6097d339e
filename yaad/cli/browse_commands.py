"""Commands that show memories, and need no query."""

import json
from typing import Annotated

import typer

from yaad.cli.application import CURATING, Report, command, listing, showing
from yaad.cli.display import say, show_memory
from yaad.cli.options import Id, Kinds, Tags
from yaad.engine import Yaad
from yaad.model.records import Memory, Subgraph
from yaad.text.descriptions import (
    describe_checks,
    describe_evidence,
    describe_link,
    short,
)


@command(CURATING)
def show(memory: Yaad, id: Id) -> Report:
    """Show one memory in full."""
    return showing(memory.get(id), lambda found: _show_details(found, memory.strength(found.id)))


@command(CURATING, "list")
def list_memories(
    memory: Yaad,
    status: Annotated[str, typer.Option(help="active, superseded, archived or all.")] = "active",
    kinds: Kinds = None,
    tags: Tags = None,
    topic: Annotated[str | None, typer.Option(help="Only of this topic.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most memories to list.")] = None,
) -> Report:
    """List memories, newest first."""
    found = memory.memories(
        kinds=kinds or (), status=status, limit=limit, tags=tags or (), topic=topic
    )
    return listing(found, show_memory, "No such memories. `yaad remember` adds one.")


@command(CURATING)
def history(memory: Yaad, id: Id) -> Report:
    """Show a memory's versions, what it replaced and what replaced it, oldest first."""
    return listing(memory.history(id), _show_version)


@command(CURATING)
def subgraph(
    memory: Yaad, id: Id, depth: Annotated[int, typer.Option(help="Links to follow.")] = 2
) -> Report:
    """Show the memories around one, and the links among them."""
    return showing(memory.subgraph(id, depth=depth), _show_linked)


def _show_version(memory: Memory) -> None:
    when = f"{memory.updated_at.astimezone():%Y-%m-%d %H:%M}"
    show_memory(memory, [f"version {memory.version}, {when}"])


def _show_details(memory: Memory, strength: float) -> None:
    show_memory(memory, in_full=True)
    details = {
        "id": memory.id,
        "created": f"{memory.created_at.astimezone():%Y-%m-%d %H:%M}",
        "version": memory.version,
        "confidence": memory.confidence,
        "evidence": "; ".join(map(describe_evidence, memory.evidence)),
        "checked by": describe_checks(memory),
        "strength": f"{strength:.2f}",
        "made from": ", ".join(map(short, memory.derived_from)),
        **{
            name: getattr(memory, name)
            for name in ("author", "role", "topic", "key", "session", "source", "private")
        },
        "tags": ", ".join(memory.tags),
        "entities": ", ".join(memory.entities),
        "metadata": memory.metadata and json.dumps(memory.metadata, ensure_ascii=False),
    }
    for name, value in details.items():
        if value:
            say((f"{name:<12}", "dim"), str(value), indent=10)


def _show_linked(found: Subgraph) -> None:
    """Each memory, with the links that start from it."""
    for each in found.memories:
        show_memory(each, [describe_link(link) for link in found.links if link.source == each.id])
