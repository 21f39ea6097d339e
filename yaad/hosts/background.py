"""The process that a hook leaves behind, for work that nobody should wait for."""

import sys
from contextlib import suppress

from yaad.engine import Backstage, Yaad
from yaad.model.errors import NotFound, YaadError


def update(job: str, workspace: str = "", session: str = "") -> None:
    with Yaad.open(workspace=workspace or None) as memory:
        if job == "git":
            Backstage(memory).catch_up_with_git()
            return
        if job == "session-end":
            _after_session(memory, session)
        else:
            memory.stale()  # builds the graph, and parses what the anchors need
        Backstage(memory).prepare_brief()


def _after_session(memory: Yaad, session: str) -> None:
    with suppress(NotFound):  # it began before the project had a journal
        memory.end_session(session)
    with suppress(YaadError):  # another process is at it, or the next session's end will be
        memory.consolidate()


if __name__ == "__main__":
    update(*sys.argv[1:])
