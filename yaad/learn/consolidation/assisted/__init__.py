"""What a language model adds to consolidation, once the steps that need none are done.

It is asked under no lock, and all that it writes is derived, cites its sources and can be undone.
"""

from yaad.learn.consolidation.assisted import judging, reading, writing_up
from yaad.learn.consolidation.assisted.backlog import Run
from yaad.model.operations import Operation
from yaad.projection.store import Store


def learn(store: Store, written: list[Operation]) -> list[str]:
    """From events to memories. Adds to `written`, and returns notes on what has to wait."""
    run = Run(store, written)
    if store.language_model("gate") or store.language_model("extraction"):
        run.work_through(reading.STEP)
    if store.language_model("consolidation"):
        run.work_through(judging.STEP)
    return run.notes


def write_up(store: Store, written: list[Operation]) -> list[str]:
    """From memories to summaries, likewise."""
    run = Run(store, written)
    if store.language_model("mental_models"):
        run.work_through(writing_up.STEP)
    writing_up.predict(run)
    return run.notes
