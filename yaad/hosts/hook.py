"""`yaad hook EVENT`. It always exits 0, and never makes git or an agent wait."""

import json
import os
import subprocess
import sys
import threading

_GIT_EVENTS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")
_DEADLINE_SECONDS = 4.0


def run_hook(arguments: list[str]) -> None:
    event = arguments[0] if arguments else ""
    try:
        if event in _GIT_EVENTS:
            _detach_update()
        elif event == "session-start":
            _brief_within_deadline()
        else:
            events = ", ".join([*_GIT_EVENTS, "session-start"])
            print(f"yaad: unknown hook event {event!r}. Use one of: {events}.", file=sys.stderr)
    except Exception as error:
        print(f"yaad: {error}", file=sys.stderr)


def _detach_update() -> None:
    # git's variables describe the operation that is ending, and in a worktree would mislead.
    kept = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in kept}
    subprocess.Popen(
        [sys.executable, "-P", "-m", "yaad.hosts.update"],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def _brief_within_deadline() -> None:
    replies: list[str] = []
    worker = threading.Thread(target=_brief, args=(replies,), daemon=True)
    worker.start()
    worker.join(_DEADLINE_SECONDS)
    if replies:
        print(replies[0], flush=True)
    if worker.is_alive():
        _detach_update()  # so that the next session finds the cache ready
        os._exit(0)


def _brief(replies: list[str]) -> None:
    try:
        payload = {} if sys.stdin.isatty() else json.loads(sys.stdin.read().strip() or "{}")
        from yaad.engine import Yaad

        with Yaad.open(payload.get("cwd") or ".") as memory:
            if memory.is_in_use:
                reply = {
                    "hookEventName": "SessionStart",
                    "additionalContext": memory.context().text,
                }
                replies.append(json.dumps({"hookSpecificOutput": reply}))
    except Exception as error:
        print(f"yaad: {error}", file=sys.stderr)
