"""What a language model adds to consolidation, once the steps that need none are done.

It is asked under no lock, and all that it writes is derived, cites its sources and can be undone.
"""

from yaad.curation.consolidation.assisted import attention, comparison, summaries
from yaad.curation.consolidation.assisted.backlog import Run

__all__ = ["Run", "learn", "write_up"]


def learn(run: Run) -> None:
    """From events to memories."""
    if run.models.choose("gate") or run.models.choose("extraction"):
        run.work_through(attention.STEP)
    if run.models.choose("consolidation"):
        run.work_through(comparison.STEP)


def write_up(run: Run) -> None:
    """From memories to summaries."""
    if run.models.choose("mental_models"):
        run.work_through(summaries.STEP)
    summaries.predict(run)
