"""`yaad hook EVENT`. It always exits 0, and never makes git or an agent wait.

An agent's hook runs at every tool call, so this package imports only the lightest of the standard
library, and each of its own modules only where that is needed. The rest of yaad is loaded when the
shelf is out of date.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress

from yaad.hosts.hook.discovery import projects_of
from yaad.hosts.hook.payloads import Payload, read_bounded
from yaad.hosts.hook.project import Project, detach
from yaad.model.hosts import HOST_TOOLS

_GIT_EVENTS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")
_AGENT_EVENTS = ("session-start", "subagent-start", "prompt", "post-tool", "stop", "session-end")
_DEADLINE_SECONDS = 4.0


def run_hook(arguments: list[str]) -> None:
    event, *rest = arguments or [""]
    host = _option(rest, "--host") or "claude"
    if event in _GIT_EVENTS:
        _quietly(lambda: detach("git"))
    elif event not in _AGENT_EVENTS:
        events = ", ".join([*_AGENT_EVENTS, *_GIT_EVENTS])
        print(f"yaad: unknown hook event {event!r}. Use one of: {events}.", file=sys.stderr)
    elif host not in HOST_TOOLS:
        print(f"yaad: unknown host {host!r}. Use one of: {', '.join(HOST_TOOLS)}.", file=sys.stderr)
    else:
        _quietly(_AgentHook(event, host, _option(rest, "--workspace") or "").run)


class _AgentHook:
    def __init__(self, event: str, host: str, workspace: str) -> None:
        self._event = event
        self._host = host
        self._workspace = workspace
        self._payload: Payload | None = None
        self._project: Project | None = None
        self._said: list[str] = []

    def run(self) -> None:
        worker = threading.Thread(target=_quietly, args=(self._work,), daemon=True)
        worker.start()
        worker.join(_DEADLINE_SECONDS)
        late = worker.is_alive()
        if late and (project := self._project):
            self._said.append(project.stopgap)
            _quietly(lambda: project.leave("cache"))  # so that the next hook finds all ready
        if reply := self._payload and self._payload.reply(self._said):
            with suppress(BrokenPipeError):  # unbuffered, or exiting would try again and fail
                os.write(sys.stdout.fileno(), f"{reply}\n".encode())
        if late:
            os._exit(0)

    def _work(self) -> None:
        data = b"" if sys.stdin is None or sys.stdin.isatty() else read_bounded(sys.stdin.buffer)
        self._payload = payload = Payload(self._host, self._event, data)
        for project in projects_of(payload, self._workspace):
            self._project = project
            with closing(project):
                try:
                    self._said.append(_respond(project, payload))
                except Exception as error:
                    self._said.append(project.stopgap)
                    project.complain(error)


def _respond(project: Project, payload: Payload) -> str:
    if payload.event in ("session-start", "subagent-start"):
        from yaad.hosts.hook import briefs

        start = briefs.for_session if payload.event == "session-start" else briefs.for_subagent
        return start(project, payload)
    if payload.event in ("prompt", "post-tool"):
        from yaad.hosts.hook import reactions

        react = reactions.to_prompt if payload.event == "prompt" else reactions.to_call
        return react(project, payload)
    if payload.event == "stop":
        from yaad.hosts.hook.requests import at_stop

        return at_stop(project, payload)
    if payload.session:
        project.leave_ending()
    return ""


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
