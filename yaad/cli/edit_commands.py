"""Commands that link a memory, change it or retire it."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from yaad.cli.application import CURATING, Report, command
from yaad.cli.display import note, say, show_memory
from yaad.cli.options import About, AllSeen, Avoid, Id, Kind, Seen, Tags, targets
from yaad.engine import Backstage, Yaad
from yaad.model.errors import YaadError
from yaad.model.etags import check_seen
from yaad.model.records import Memory
from yaad.model.relations import Link
from yaad.text.descriptions import (
    describe_link,
    one_line,
    short,
)
from yaad.text.redaction.rule import MARK

Source = Annotated[str, typer.Argument(help="A memory's id.")]
Relation = Annotated[str, typer.Argument(help="led_to, caused_by, part_of, depends_on, …")]
Others = Annotated[list[str], typer.Argument(help="Another memory's id, or several.")]


@command(CURATING)
def link(
    memory: Yaad,
    source: Source,
    relation: Relation,
    others: Others,
    weight: Annotated[float, typer.Option(help="How strong the link is.")] = 1.0,
    seen: AllSeen = None,
) -> Report:
    """Link two memories: `yaad link A led_to B`."""
    change = partial(memory.link, source, relation, weight=weight)
    return _links(memory, "Linked", change, [source, *others], seen)


@command(CURATING)
def confirm(
    memory: Yaad,
    ids: Annotated[list[str], typer.Argument(help="Ids, or unique starts of them.")],
    seen: AllSeen = None,
) -> Report:
    """Say that memories are still true of today's code."""
    done = Backstage(memory).confirm_all(ids, seen)

    def show() -> None:
        for each in done:
            _changed("Confirmed", each).show()

    return Report(done[0] if len(ids) == 1 else done, show)


@command(CURATING)
def feedback(
    memory: Yaad,
    id: Id,
    verdict: Annotated[str, typer.Argument(help="helpful, outdated or wrong.")],
    note: Annotated[str | None, typer.Option(help="Why.")] = None,
) -> Report:
    """Say how a memory served, which changes its confidence."""
    rated = memory.feedback(id, verdict, note=note)
    return _changed(f"Confidence is now {rated.confidence:g} for", rated)


@command(CURATING)
def merge(memory: Yaad, keep: Source, others: Others, seen: AllSeen = None) -> Report:
    """Make one memory stand for others that say the same, or that conflict."""
    return _changed("Merged into", Backstage(memory).keep_one(keep, others, seen))


@command(CURATING)
def unlink(
    memory: Yaad, source: Source, relation: Relation, others: Others, seen: AllSeen = None
) -> Report:
    """Remove a link."""
    change = partial(memory.unlink, source, relation)
    return _links(memory, "Unlinked", change, [source, *others], seen)


@command(CURATING)
def revise(
    memory: Yaad,
    id: Id,
    text: Annotated[str | None, typer.Argument(help="The new text.")] = None,
    kind: Kind = None,
    about: About = None,
    tags: Tags = None,
    version: Annotated[int | None, typer.Option(help="Roll back to this version.")] = None,
    private: Annotated[
        bool | None, typer.Option("--private/--shared", help="Stop sharing it, or start.")
    ] = None,
    seen: Seen = None,
    avoid: Avoid = None,
) -> Report:
    """Add a new version of a memory. --about, --tag and --avoid replace what it had."""
    about = targets(about, memory.root) or None
    was = memory.get(id)
    revised = memory.revise(
        id,
        text,
        kind=kind,
        about=about,
        tags=tags or None,
        version=version,
        private=private,
        seen=seen,
        avoid=list(filter(None, avoid)) if avoid else None,
    )
    remarks = [f"version {revised.version}" + ", unchanged" * (revised.version == was.version)]
    if text and revised.text.count(MARK) > text.count(MARK):
        remarks.append("What looked like a secret was redacted.")
    return Report(revised, lambda: show_memory(revised, remarks))


@command(CURATING)
def forget(
    memory: Yaad,
    id: Id,
    purge: Annotated[bool, typer.Option("--purge", help="Erase its text, for good.")] = False,
    seen: Seen = None,
) -> Report:
    """Archive a memory, or erase it."""
    result = memory.forget(id, purge=purge, seen=seen)
    id = short(result.id)
    if not purge:
        return Report(result, lambda: say(f"Forgot {id}. `yaad restore {id}` undoes that."))

    def show() -> None:
        say(f"Purged {', '.join(map(short, result.purged))}.")
        for place in ["any export or backup that you made", *result.unreached]:
            note(f"Not reached: {place}")

    return Report(result, show)


@command(CURATING)
def restore(memory: Yaad, id: Id) -> Report:
    """Undo `forget`."""
    return _changed("Restored", memory.restore(id))


@command(CURATING)
def pin(memory: Yaad, id: Id) -> Report:
    """Put a memory first in every brief."""
    return _changed("Pinned", memory.pin(id))


@command(CURATING)
def unpin(memory: Yaad, id: Id) -> Report:
    """Undo `pin`."""
    return _changed("Unpinned", memory.unpin(id))


def _changed(verb: str, memory: Memory) -> Report:
    return Report(memory, lambda: say(f"{verb} {short(memory.id)}: {one_line(memory.text, 70)}"))


def _links(
    memory: Yaad, verb: str, change: Callable[..., Link], ids: list[str], seen: list[str] | None
) -> Report:
    """From the first to each of the others. If one is refused, those before it are still told."""
    if ids[2:]:  # checked together, since each link may change the first's etag
        check_seen([memory.get(id) for id in ids], seen or [])
        seen = None
    links, lines = [], []
    try:
        for other in ids[1:]:
            links.append(change(other, seen=seen))
            lines.append(f"{verb} {describe_link(links[-1])}")
    except YaadError:
        note(*lines)
        raise
    return Report(links if links[1:] else links[0], lambda: say("\n".join(lines)))
