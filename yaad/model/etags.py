"""An etag names a memory as someone saw it, so that a change can be refused if it has moved on."""

from collections.abc import Iterable, Sequence

from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, Overtaken
from yaad.model.operations import ID_LENGTH, compact_json, digest
from yaad.model.records import Memory

Seen = str | Sequence[str] | None


def etag(entry: Entry, rivals: Iterable[Entry], code: Iterable[str]) -> str:
    return f"{digest(*map(stamp, [entry, *rivals]))[:8]}-{digest(*code)[:8]}"


def stamp(entry: Entry) -> str:
    """What someone who changes a memory goes by. Being read, or found helpful, is no part of it."""
    state = [entry.status, sorted(entry.superseded_by), entry.pinned, entry.state, entry.private]
    code = sorted(f"{each.anchor} {each.fingerprint}" for each in entry.snapshots)
    said = [entry.id, entry.version, entry.tags, entry.avoid]
    return compact_json([*said, entry.is_disputed, state, code])


def check_seen(memories: Sequence[Memory], seen: str | Sequence[str]) -> None:
    """Each etag in `seen` must be that of one of these."""
    given = list(seen) if isinstance(seen, list | tuple) else [seen]
    for each in given:
        if not (isinstance(each, str) and each):
            raise InvalidInput(f"{each!r:.40} is no etag. Give the `etag` of the memory as read.")
        if all(each != memory.etag for memory in memories):
            same = [m for m in memories if m.etag.partition("-")[0] == each.partition("-")[0]]
            raise overtaken([m.id for m in same or memories], "The code of " if same else "")


def overtaken(ids: Iterable[str], what: str = "") -> Overtaken:
    named = " or ".join(id[:ID_LENGTH] for id in ids)
    return Overtaken(
        f"{what}{named} has changed since you saw it, so nothing was done. Look at it again."
    )
