"""The facade's methods that make the memory better over time."""

from collections.abc import Sequence

from yaad.curation import skills
from yaad.engine.base import Base
from yaad.model.kinds import MODEL_KEY, OUTLOOK_KEY
from yaad.model.records import Compaction, Concern, Memory, Skill
from yaad.model.reports import Consolidated
from yaad.recall import listings


class Curation(Base):
    def consolidate(self) -> Consolidated:
        """Derive memories, skills, links and summaries from all that is new since the last run."""
        from yaad.curation.consolidation import passes

        with self._assessor() as assessor:
            return passes.consolidate(self._projection, assessor, self._models, self._settings)

    def review(self, *, limit: int = 20) -> list[Concern]:
        """Conflicts, and stale, doubted, proposed, duplicate and long-silent memories, in that order."""
        from yaad.curation import review

        with self._assessor() as assessor:
            return review.review(
                self._projection, self._embeddings.embedder, assessor, self._decay, limit
            )

    def gc(self, *, dry_run: bool = False) -> list[Memory]:
        """Archive the events that have faded and the session-scope memories that have expired."""
        from yaad.curation import expiry

        with self._assessor() as assessor:
            return assessor.show(expiry.expire(self._projection, self._decay, dry_run=dry_run))

    def compact(self, *, dry_run: bool = False) -> list[Compaction]:
        """Fold weak, old memories into summaries, and archive them. Forgetting a summary undoes it."""
        from yaad.curation import expiry

        with self._assessor() as assessor:
            return expiry.compact(self._projection, assessor, self._decay, dry_run=dry_run)

    def mental_models(self) -> list[Memory]:
        """The summary of the project, then that of each cluster, as `consolidate` left them."""
        with self._assessor() as assessor:
            return listings.derived_summaries(self._projection, assessor, MODEL_KEY)

    def forward_intent(self) -> Memory | None:
        """What `consolidate` expects to be needed next, until that expires."""
        with self._assessor() as assessor:
            found = listings.derived_summaries(self._projection, assessor, OUTLOOK_KEY)
        return found[0] if found else None

    def store_skill(
        self, name: str, steps: Sequence[str], *, description: str | None = None
    ) -> Skill:
        """Store a procedure. It supersedes any skill of that name."""
        with self._pipeline() as pipeline:
            stored = pipeline.remember(skills.skill_note(name, steps, description))
        return self.skill(stored.memory.metadata["name"])

    def skill(self, name: str) -> Skill:
        with self._assessor() as assessor:
            return skills.skill(self._projection, assessor, name)

    def skills(self) -> list[Skill]:
        with self._assessor() as assessor:
            return skills.skills(self._projection, assessor)
