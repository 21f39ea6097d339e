"""One project, as one call of a hook sees it."""

from __future__ import annotations

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from yaad.config.hook_files import TICKET_SECONDS, HookFiles, checksum
from yaad.hosts.hook.payloads import Payload
from yaad.store.session_notes import SessionNotes
from yaad.store.shelf import Card, Shelf
from yaad.store.spool import Spool
from yaad.text.fence import unfenced
from yaad.text.redaction import Redactor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yaad.config.locations import Locations
    from yaad.engine import Backstage

_LOCK_SECONDS = "1.5"
_REDACTED_CHARACTERS = 20_000  # well past what is kept, so that no secret is cut in half unseen
_KEPT_CHARACTERS = 4001  # one more than an event holds, which shows that it was cut
_EVENTS_A_TURN = 100


class Project:
    """Of several in a workspace, the one that `is_main` records prompts and commands."""

    def __init__(self, files: HookFiles, workspace: str, payload: Payload, is_main: bool) -> None:
        self.began = time.time_ns()
        self.files = files
        self.host = "cursor" if payload.is_borrowed_by_cursor else payload.host
        self.is_main = is_main
        self.workspace = Redactor().name(workspace.strip()) or ""
        self.session = Redactor().name(payload.session) or ""
        self.tag = checksum((self.workspace, self.session))
        self.notes = SessionNotes(files.usage, self.workspace, self.session)
        self.shelf = Shelf(files.shelf(self.workspace), files.root)
        self.spool = Spool(files.spool)
        self.stopgap = ""  # what the agent is told if the hook fails, or runs out of time
        self._payload = payload

    def close(self) -> None:
        self.notes.close()
        self.shelf.close()

    def inside(self, files: list[str]) -> list[str]:
        """Those that are in the project, from its root."""
        root = os.path.join(self.files.root, "")
        real = (os.path.realpath(file) for file in files)
        paths = (each.removeprefix(root) for each in real if each.startswith(root))
        return list(dict.fromkeys(path.replace(os.sep, "/") for path in paths))

    def record(self, text: str, role: str, **details: object) -> None:
        """Without a session, nothing is recorded. If that fails, the agent is still answered."""
        said = Redactor().text(unfenced(text)[:_REDACTED_CHARACTERS])[:_KEPT_CHARACTERS]
        if self.session and said:
            event = {"workspace": self.workspace, "session": self.session, "role": role}
            try:
                waiting = self.spool.add(
                    self.tag, event | {"text": said, **Redactor().data(details)}
                )
            except OSError as error:
                self.complain(error)
                return
            if waiting % _EVENTS_A_TURN == 0 and not self.files.is_read_only:
                self.leave("shelf")

    def look_up(self, find: Callable[[Shelf], list[Card]], *, anywhere: bool = False) -> list[Card]:
        """What `find` gives once that is true of the checkout; or with `anywhere`, all the shelf."""
        try:
            if self.shelf.is_current():
                cards = find(self.shelf)
                if not self.shelf.changed_files(None if anywhere else cards):
                    return self._for_session(cards)
        except sqlite3.DatabaseError:
            self.shelf.discard()
        with self.backstage() as backstage:
            backstage.restock()
        return self._for_session(find(self.shelf))

    def catch_up_later(self) -> None:
        """So that what the user changed meanwhile is not taken for the agent's doing."""
        if not self.shelf.is_current() or self.shelf.changed_files():
            self.leave("shelf")

    def begin_turn(self) -> None:
        self.notes.discard("subagent")
        self.notes.add(f"brief for {self._payload.host}")  # by which the doctor knows that it ran
        self.disown_changes()

    def disown_changes(self) -> None:
        """What has changed by now is not this agent's doing, unless that is on record."""
        self.notes.discard("since")
        self.notes.add(f"since {self.began}")

    def untold(self, keys: list[str]) -> list[str]:
        """Those that this agent was not yet told, and now is. A subagent has its own ears."""
        if not keys:
            return keys
        told = self._told()
        noted = {f"{told} {key}": key for key in keys}
        new = self.notes.add(*noted)
        return keys if new is None else [noted[each] for each in new]

    def told(self) -> set[str]:
        return set(self.notes.under(self._told()))

    def unasked(self, things: Iterable[str]) -> list[str]:
        """Those not asked about before. Only once that is on record, or a host would loop."""
        new = self.notes.add(*(f"asked {each}" for each in things))
        return [each.removeprefix("asked ") for each in new or ()]

    def locations(self) -> Locations:
        from yaad.config.locations import locate

        return locate(self.files.root, lambda _: False)

    @contextmanager
    def backstage(self) -> Iterator[Backstage]:
        """All of yaad. Whatever the settings say, a hook does not queue long for the store."""
        from yaad.engine import Backstage, Yaad

        self.shelf.close()
        variable = "YAAD_STORE_LOCK_TIMEOUT"
        usual, os.environ[variable] = os.environ.get(variable), _LOCK_SECONDS
        try:
            memory = Yaad.open(self.files.root, workspace=self.workspace or None)
        finally:
            del os.environ[variable]
            os.environ.update({} if usual is None else {variable: usual})
        with memory:
            yield Backstage(memory)

    def leave(self, job: str) -> None:
        """Unless a process is about to do it. On a busy machine each hook would add another."""
        ticket = self.files.ticket(job, self.workspace)
        with suppress(OSError):
            if (
                os.path.exists(ticket)
                and abs(time.time() - os.path.getmtime(ticket)) < TICKET_SECONDS
            ):
                return
            open(ticket, "w").close()
        detach(job, self.workspace, cwd=self.files.root)

    def leave_ending(self) -> None:
        detach("session-end", self.workspace, self.session, cwd=self.files.root)

    def complain(self, error: Exception) -> None:
        """To the log too, since hosts hide what a hook prints when it exits 0."""
        from yaad.store.hook_log import HookLog

        HookLog(self.locations(), self._payload.event).fail(error)
        print(f"yaad: {error}", file=sys.stderr)

    def _told(self) -> str:
        listener = self._payload.agent or "".join(self.notes.under("subagent")[-1:])
        return f"told {checksum(listener)}"

    def _for_session(self, cards: list[Card]) -> list[Card]:
        return [card for card in cards if card.session in ("", self.session)]


def detach(*arguments: str, cwd: str | None = None) -> None:
    """Start a job of `yaad.hosts.background`, and do not wait for it."""
    import subprocess

    # git's variables describe the operation that is ending, and in a worktree would mislead.
    kept = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in kept}
    subprocess.Popen(
        [sys.executable, "-P", "-m", "yaad.hosts.background", *arguments],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # A hidden console of its own: with none at all, each git that it runs would open a window.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
        | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
