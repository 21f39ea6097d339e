"""The process that a hook leaves behind, for work that nobody should wait for."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from yaad.code.git import is_tracked
from yaad.config.hook_files import TICKET_SECONDS
from yaad.config.locations import locate
from yaad.model.errors import NotFound, StoreBusy, StoreError, YaadError
from yaad.store.hook_log import HookLog


def update(job: str, workspace: str = "", session: str = "") -> None:
    locations = locate(".", is_tracked)
    log, ticket = HookLog(locations, job), Path(locations.hook_files.ticket(job, workspace))
    if not ticket.exists():
        _do(job, workspace, session, log)
        return
    from filelock import FileLock, Timeout

    # One works and one waits, holding the ticket that keeps hooks from starting a third.
    with suppress(Timeout), FileLock(f"{ticket}.lock", timeout=TICKET_SECONDS):
        ticket.unlink(missing_ok=True)
        _do(job, workspace, session, log)


def _do(job: str, workspace: str, session: str, log: HookLog) -> None:
    try:
        from yaad.engine import Backstage, Yaad  # here, so that a broken installation is logged

        with Yaad.open(workspace=workspace or None) as memory:
            if job == "git":
                Backstage(memory).catch_up_with_git()
            if job in ("git", "search"):
                with suppress(StoreError):  # the first search will try again, and can say why not
                    Backstage(memory).prepare_code_search()
                return
            if job == "session-end":
                with suppress(NotFound):  # it began before the project had a journal
                    memory.end_session(session)
                with log.sparing(YaadError), suppress(StoreBusy):  # another process is at it
                    Backstage(memory).learn(is_over=True)
            elif job == "lessons":
                with suppress(StoreBusy):
                    Backstage(memory).learn(is_over=False)
            elif job == "cache":
                memory.index()  # builds the graph, and parses what the anchors need
            Backstage(memory).prepare_for_hooks()
        log.finish()
    except Exception as error:
        log.fail(error)
        raise


if __name__ == "__main__":
    if sys.platform != "win32":  # where it was started with a low priority
        os.nice(10)
    update(*sys.argv[1:])
