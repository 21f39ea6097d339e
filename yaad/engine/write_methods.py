"""The facade's methods that store and change memories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from yaad.engine.base import Base, StrPath
from yaad.model.records import Forgotten, Memory, Remembered
from yaad.model.relations import Link
from yaad.write import edits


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
    ) -> Remembered:
        """Store `text`, less its secrets, tied to the code in `about` and the code that it names.

        It retires what it `supersedes`, and any active memory with the same `key`.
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
        }
        with self._pipeline() as pipeline:
            return pipeline.remember(note)

    def remember_many(self, notes: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Store dicts of `remember`'s arguments, all or none. Does not look for conflicts."""
        with self._pipeline() as pipeline:
            return pipeline.remember_many(notes)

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
    ) -> Memory:
        """Add a version with these changes, or one that rolls back to an earlier `version`.

        A new `text` or `about` vouches for today's code; the other changes leave freshness alone.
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
            "version": version,
        }
        with self._pipeline() as pipeline:
            return self._written(revise(pipeline, id, changes))

    def confirm(self, id: str) -> Memory:
        """Say that a memory is still true of today's code."""
        with self._assessor() as assessor:
            return self._written(
                edits.confirm(self._journals, self._projection, assessor.bench, id)
            )

    def feedback(self, id: str, verdict: str, *, note: str | None = None) -> Memory:
        """Say that a memory was `helpful`, is `outdated` or is `wrong`."""
        return self._written(edits.feedback(self._journals, id, verdict, note))

    def link(self, source: str, relation: str, target: str, *, weight: float = 1.0) -> Link:
        """Record `source relation target`. Raises CycleError if a causal link would close a cycle."""
        return edits.link(self._journals, source, relation, target, weight)

    def unlink(self, source: str, relation: str, target: str) -> Link:
        """Remove a link. Removing `supersedes` makes the older memory active again."""
        return edits.unlink(self._journals, source, relation, target)

    def merge(self, keep: str, other: str) -> Memory:
        """Make `keep` supersede `other`, and take over its tags, anchors, pin and links."""
        return self._written(edits.merge(self._journals, keep, other))

    def pin(self, id: str) -> Memory:
        """Put a memory first in every brief."""
        return self._written(edits.switch(self._journals, id, "pin"))

    def unpin(self, id: str) -> Memory:
        return self._written(edits.switch(self._journals, id, "unpin"))

    def forget(self, id: str, *, purge: bool = False) -> Forgotten:
        """Archive a memory; or `purge` it beyond recovery, with what records or derives from it."""
        if not purge:
            return Forgotten(edits.switch(self._journals, id, "forget"))
        from yaad.exchange.team.shared_folder import remove_purged
        from yaad.write.purge import erase

        erased = erase(self._projection, id)
        shared = remove_purged(self._journals, erased.purged)
        return replace(erased, unreached=erased.unreached + shared)

    def restore(self, id: str) -> Memory:
        """Undo `forget`."""
        return self._written(edits.switch(self._journals, id, "restore"))
