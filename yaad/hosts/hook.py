"""`yaad hook EVENT`. It always exits 0, and never makes git or an agent wait.

Each import is made where it is needed, since the agent waits for every one.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaad.config.locations import Locations
    from yaad.hosts.payloads import Payload

_GIT_EVENTS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")
_AGENT_EVENTS = ("session-start", "prompt", "post-tool", "session-end")
_DEADLINE_SECONDS = 4.0
# A hidden console of its own: with none at all, each git that it runs would open a window.
_WINDOWS_FLAGS = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def run_hook(arguments: list[str]) -> None:
    event, *rest = arguments or [""]
    if event in _GIT_EVENTS:
        _quietly(lambda: _detach("git"))
    elif event in _AGENT_EVENTS:
        _quietly(_AgentHook(event, rest).run)
    else:
        events = ", ".join([*_AGENT_EVENTS, *_GIT_EVENTS])
        print(f"yaad: unknown hook event {event!r}. Use one of: {events}.", file=sys.stderr)


class _AgentHook:
    def __init__(self, event: str, arguments: list[str]) -> None:
        self._event = event
        self._host = _option(arguments, "--host") or "claude"
        self._workspace = _option(arguments, "--workspace") or ""
        self._root: Path | None = None
        self._reply = ""

    def run(self) -> None:
        worker = threading.Thread(target=_quietly, args=(self._work,), daemon=True)
        worker.start()
        worker.join(_DEADLINE_SECONDS)
        if worker.is_alive():
            if self._root:  # so that the next hook finds the cache ready
                _quietly(lambda: _detach("cache", self._workspace, cwd=self._root))
            os._exit(0)
        with suppress(BrokenPipeError):  # unbuffered, or exiting would try again and fail
            os.write(sys.stdout.fileno(), f"{self._reply}\n".encode() if self._reply else b"")

    def _work(self) -> None:
        from yaad.code.git import is_tracked
        from yaad.config.locations import locate
        from yaad.hosts.payloads import Payload, read_bounded
        from yaad.model.errors import one_of
        from yaad.model.hosts import HOST_TOOLS

        data = b"" if sys.stdin is None or sys.stdin.isatty() else read_bounded(sys.stdin.buffer)
        payload = Payload(one_of("host", self._host, HOST_TOOLS), self._event, data)
        locations = locate(payload.cwd, is_tracked)
        if not locations.journal.exists() or self._is_left_to_cursor(locations.root):
            return
        try:
            self._respond(locations, payload)
        except Exception as error:  # hosts hide what a hook prints when it exits 0
            from yaad.store.hook_log import HookLog

            HookLog(locations, self._event).fail(error)
            raise

    def _respond(self, locations: "Locations", payload: "Payload") -> None:
        if self._event == "session-end":
            if payload.session:
                _detach("session-end", self._workspace, payload.session, cwd=locations.root)
            return
        self._root = locations.root
        if self._event == "session-start":
            context = self._brief(locations, payload.session)
        else:
            context = self._reaction(locations.root, payload)
        self._reply = payload.reply(context) if context else ""

    def _is_left_to_cursor(self, root: Path) -> bool:
        """Cursor runs Claude Code's hooks as well as its own."""
        own = root / ".cursor/hooks.json"
        is_borrowed = self._host == "claude" and "CURSOR_VERSION" in os.environ
        return is_borrowed and own.is_file() and b"yaad hook " in own.read_bytes()

    def _brief(self, locations: "Locations", session: str | None) -> str:
        from yaad.sessions.shelf import Shelf

        # A host that also runs another's hooks asks twice, under two names.
        marks = ["brief", f"brief for {self._host}"]
        shelf = Shelf(locations, self._workspace)
        if kept := shelf.begin(session):
            text, keys = kept.text, [*marks, *kept.ids]
            new = shelf.usage.first_showing(session, keys) if session else marks
        else:
            from yaad.engine import Backstage
            from yaad.hosts.reactions import open_impatiently

            with open_impatiently(locations.root, self._workspace) as memory:
                made = Backstage(memory).opening_brief(session)
                text, keys = made.text, [*marks, *made.ids]
                new = Backstage(memory).first_showing(session, keys) if session else marks
        return "" if marks[1] in new and marks[0] not in new else text

    def _reaction(self, root: Path, payload: "Payload") -> str:
        call = payload.call if self._event == "post-tool" else None
        if not (call or (self._event == "prompt" and payload.prompt.strip())):
            return ""
        from yaad.hosts.reactions import Reactions, open_impatiently

        with open_impatiently(root, self._workspace) as memory:
            reactions = Reactions(memory, payload.session, can_reply=payload.can_reply)
            return reactions.to_call(call) if call else reactions.to_prompt(payload.prompt)


def _option(arguments: list[str], name: str) -> str | None:
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        flag, equals, value = argument.partition("=")
        if flag == name:
            return value if equals else following
    return None


def _quietly(work: Callable[[], object]) -> None:
    try:
        work()
    except Exception as error:
        print(f"yaad: {error}", file=sys.stderr)


def _detach(*arguments: str, cwd: Path | None = None) -> None:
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
        creationflags=_WINDOWS_FLAGS,
    )
