"""The facade's methods that make the memory better over time."""

from collections.abc import Sequence

from yaad import learn, recall
from yaad.engine.base import Base, public
from yaad.model.kinds import MODEL_KEY, OUTLOOK_KEY
from yaad.model.records import Compaction, Concern, Memory, Skill
from yaad.model.reports import Consolidated


class Learning(Base):
    @public
    def consolidate(self) -> Consolidated:
        """Derive memories, skills, links and summaries from all that is new since the last run."""
        return learn.consolidation.consolidate(self._store)

    @public
    def review(self, *, limit: int = 20) -> list[Concern]:
        """Conflicts, and stale, doubted, duplicate and long-silent memories, in that order."""
        return learn.reviewing.review(self._store, limit)

    @public
    def gc(self, *, dry_run: bool = False) -> list[Memory]:
        """Archive the events that have faded and the session-scope memories that have expired."""
        return recall.reading.show_all(
            self._store, learn.tidying.expire(self._store, dry_run=dry_run)
        )

    @public
    def compact(self, *, dry_run: bool = False) -> list[Compaction]:
        """Fold weak, old memories into summaries, and archive them. Forgetting a summary undoes it."""
        return learn.tidying.compact(self._store, dry_run=dry_run)

    @public
    def mental_models(self) -> list[Memory]:
        """The summary of the project, then that of each cluster, as `consolidate` left them."""
        return recall.reading.derived_summaries(self._store, MODEL_KEY)

    @public
    def forward_intent(self) -> Memory | None:
        """What `consolidate` expects to be needed next, until that expires."""
        return next(iter(recall.reading.derived_summaries(self._store, OUTLOOK_KEY)), None)

    @public
    def store_skill(
        self, name: str, steps: Sequence[str], *, description: str | None = None
    ) -> Skill:
        """Store a procedure. It supersedes any skill of that name."""
        stored = learn.remembering.remember(
            self._store, learn.skills.skill_note(name, steps, description)
        )
        return learn.skills.skill(self._store, stored.memory.metadata["name"])

    @public
    def skill(self, name: str) -> Skill:
        return learn.skills.skill(self._store, name)

    @public
    def skills(self) -> list[Skill]:
        return learn.skills.skills(self._store)
