"""The facade's methods that store and change memories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from yaad import exchange, learn
from yaad.engine.base import Base, StrPath, public
from yaad.model.records import Forgotten, Memory, Remembered
from yaad.model.relations import Link


class Writing(Base):
    @public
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
        given = {name: value for name, value in locals().items() if name != "self"}
        return learn.remembering.remember(self._store, given)

    @public
    def remember_many(self, notes: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Store dicts of `remember`'s arguments, all or none. Does not look for conflicts."""
        return learn.remembering.remember_many(self._store, notes)

    @public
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
        given = {name: value for name, value in locals().items() if name not in ("self", "id")}
        return self._written(learn.revising.revise(self._store, id, given))

    @public
    def confirm(self, id: str) -> Memory:
        """Say that a memory is still true of today's code."""
        return self._written(learn.editing.confirm(self._store, id))

    @public
    def feedback(self, id: str, verdict: str, *, note: str | None = None) -> Memory:
        """Say that a memory was `helpful`, is `outdated` or is `wrong`."""
        return self._written(learn.editing.feedback(self._store, id, verdict, note))

    @public
    def link(self, source: str, relation: str, target: str, *, weight: float = 1.0) -> Link:
        """Record `source relation target`. Raises CycleError if a causal link would close a cycle."""
        return learn.editing.link(self._store, source, relation, target, weight)

    @public
    def unlink(self, source: str, relation: str, target: str) -> Link:
        """Remove a link. Removing `supersedes` makes the older memory active again."""
        return learn.editing.unlink(self._store, source, relation, target)

    @public
    def merge(self, keep: str, other: str) -> Memory:
        """Make `keep` supersede `other`, and take over its tags, anchors, pin and links."""
        return self._written(learn.reviewing.merge(self._store, keep, other))

    @public
    def pin(self, id: str) -> Memory:
        """Put a memory first in every brief."""
        return self._written(learn.editing.switch(self._store, id, "pin"))

    @public
    def unpin(self, id: str) -> Memory:
        return self._written(learn.editing.switch(self._store, id, "unpin"))

    @public
    def forget(self, id: str, *, purge: bool = False) -> Forgotten:
        """Archive a memory; or `purge` it, and all that was derived from it, beyond recovery."""
        if purge:
            purged = learn.purging.purge(self._store, id)
            shared = exchange.team.folder.remove_purged(self._store, purged.purged)
            return replace(purged, unreached=purged.unreached + shared)
        return Forgotten(learn.editing.switch(self._store, id, "forget"))

    @public
    def restore(self, id: str) -> Memory:
        """Undo `forget`."""
        return self._written(learn.editing.switch(self._store, id, "restore"))
