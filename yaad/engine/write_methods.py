"""The facade's methods that store and change memories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from yaad.engine.base import Base, StrPath
from yaad.freshness.assessor import Assessor
from yaad.model.entry import Entry
from yaad.model.etags import Seen, check_seen
from yaad.model.records import Forgotten, Memory, Remembered
from yaad.model.relations import Link
from yaad.write import edits, merges

if TYPE_CHECKING:
    from yaad.write.pipeline import Pipeline


class Writing(Base):
    def remember(
        self,
        text: str,
        *,
        kind: str | None = None,
        about: Sequence[StrPath] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        key: str | None = None,
        supersedes: str | Sequence[str] | None = None,
        pinned: bool = False,
        scope: str = "project",
        author: str | None = None,
        role: str | None = None,
        session: str | None = None,
        at: datetime | None = None,
        source: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        private: bool = False,
        avoid: Sequence[str] = (),
        caused_by: Sequence[str] = (),
    ) -> Remembered:
        """Store `text`, less its secrets, tied to the code in `about` and the code that it names.

        It retires what it `supersedes`, and any active memory with the same `key`.
        `check` objects to new uses of the code in `avoid`: within `about`, or else anywhere.
        `caused_by` are the ids of the memories that led to it.
        """
        note = {
            "text": text,
            "kind": kind,
            "about": about,
            "tags": tags,
            "topic": topic,
            "key": key,
            "supersedes": supersedes,
            "pinned": pinned,
            "scope": scope,
            "author": author,
            "role": role,
            "session": session,
            "at": at,
            "source": source,
            "metadata": metadata,
            "private": private,
            "avoid": avoid,
            "caused_by": caused_by,
        }
        with self._pipeline() as pipeline:
            return self._with_uses(pipeline.remember(note), pipeline)

    def remember_many(self, notes: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Store dicts of `remember`'s arguments, all or none. Does not look for conflicts."""
        with self._pipeline() as pipeline:
            return [self._with_uses(each, pipeline) for each in pipeline.remember_many(notes)]

    def revise(
        self,
        id: str,
        text: str | None = None,
        *,
        kind: str | None = None,
        about: Sequence[StrPath] | None = None,
        tags: Sequence[str] | None = None,
        topic: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        private: bool | None = None,
        version: int | None = None,
        seen: str | None = None,
        avoid: Sequence[str] | None = None,
    ) -> Memory:
        """Add a version with these changes, or one that rolls back to an earlier `version`.

        A new `text` or `about` vouches for today's code; the other changes leave freshness alone.
        Given the `etag` that was `seen`, it raises Overtaken if the memory or its code has changed.
        """
        from yaad.write.revisions import revise

        changes = {
            "text": text,
            "kind": kind,
            "about": about,
            "tags": tags,
            "topic": topic,
            "metadata": metadata,
            "private": private,
            "avoid": avoid,
            "version": version,
        }
        with self._pipeline() as pipeline:
            as_seen = self._as_seen(pipeline.assessor, seen, id)
            return self._written(revise(pipeline, id, changes, as_seen))

    def confirm(self, id: str, *, seen: str | None = None) -> Memory:
        """Say that a memory is still true of today's code."""
        with self._assessor() as assessor:
            as_seen = self._as_seen(assessor, seen, id)
            return self._written(
                edits.confirm(self._journals, self._projection, assessor.bench, id, as_seen)
            )

    def feedback(self, id: str, verdict: str, *, note: str | None = None) -> Memory:
        """Say that a memory was `helpful`, is `outdated` or is `wrong`."""
        return self._written(edits.feedback(self._journals, id, verdict, note))

    def link(
        self, source: str, relation: str, target: str, *, weight: float = 1.0, seen: Seen = None
    ) -> Link:
        """Record `source relation target`. Raises CycleError if a causal link would close a cycle.

        `seen` is the `etag` of either memory, or both.
        """
        as_seen = self._still_as_seen(seen, source, target)
        return edits.link(self._journals, source, relation, target, weight, as_seen)

    def unlink(self, source: str, relation: str, target: str, *, seen: Seen = None) -> Link:
        """Remove a link. Removing `supersedes` makes the older memory active, and undoes a merge."""
        as_seen = self._still_as_seen(seen, source, target)
        return edits.unlink(self._journals, source, relation, target, as_seen)

    def merge(self, keep: str, other: str, *, seen: Seen = None) -> Memory:
        """Make `keep` supersede `other`, and take over its tags, anchors and pin.

        It takes the links too, unless the two conflict.
        """
        with self._assessor() as assessor:
            as_seen = self._as_seen(assessor, seen, keep, other)
            return self._written(merges.merge(self._journals, assessor.bench, keep, other, as_seen))

    def pin(self, id: str, *, seen: str | None = None) -> Memory:
        """Put a memory first in every brief."""
        return self._written(self._switch(id, "pin", seen))

    def unpin(self, id: str, *, seen: str | None = None) -> Memory:
        return self._written(self._switch(id, "unpin", seen))

    def forget(self, id: str, *, purge: bool = False, seen: str | None = None) -> Forgotten:
        """Archive a memory; or `purge` it beyond recovery, with what records or derives from it."""
        if not purge:
            return Forgotten(self._switch(id, "forget", seen))
        from yaad.exchange.team.shared_folder import remove_purged
        from yaad.write.purge import erase

        self._still_as_seen(seen, id)
        erased = erase(self._projection, id)
        shared = remove_purged(self._journals, erased.purged)
        return replace(erased, unreached=erased.unreached + shared)

    def restore(self, id: str, *, seen: str | None = None) -> Memory:
        """Undo `forget`."""
        return self._written(self._switch(id, "restore", seen))

    def _switch(self, id: str, operation: str, seen: Seen) -> str:
        return edits.switch(self._journals, id, operation, self._still_as_seen(seen, id))

    def _as_seen(self, assessor: Assessor, seen: Seen, *ids: str) -> list[Entry]:
        """What the write must find unchanged. One that vouches for code uses this `assessor`'s view."""
        if seen is None:
            return []
        entries = [self._journals.find(id) for id in ids]
        check_seen(assessor.show(entries), seen)
        return entries

    def _still_as_seen(self, seen: Seen, *ids: str) -> list[Entry]:
        if seen is None:
            return []
        with self._assessor() as assessor:
            return self._as_seen(assessor, seen, *ids)

    def _with_uses(self, result: Remembered, pipeline: "Pipeline") -> Remembered:
        if not result.memory.avoid:
            return result
        from yaad.check.forbidden import existing_uses

        entry = self._journals.find(result.memory.id)
        return replace(result, existing_uses=existing_uses(pipeline.assessor.bench, entry))
