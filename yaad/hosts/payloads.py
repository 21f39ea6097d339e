"""What each agent host sends to a hook, read into one shape, and the reply that each accepts."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from yaad.model import limits
from yaad.model.hosts import EVENT_NAMES, HOST_TOOLS

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Call(NamedTuple):
    """One use of a tool. `files` are absolute; `error` is None if it succeeded."""

    action: str
    files: list[Path]
    command: str
    error: str | None


class Payload:
    """Any key may be missing or of another type, and unknown ones are ignored."""

    def __init__(self, host: str, event: str, data: bytes) -> None:
        given = json.loads(data.decode("utf-8-sig", errors="replace").strip() or "{}")
        if not isinstance(given, dict):
            raise ValueError("the hook's input is not a JSON object")
        self._given: dict[str, Any] = given
        self.host = host
        self.event = event
        # Cursor gives `session_id` only to some events, and there it is the conversation's id.
        self.session = _text(given, "conversation_id", "session_id", "sessionId").strip() or None
        self.prompt = _text(given, "prompt")

    @property
    def cwd(self) -> Path:
        roots = (r for r in _listed(self._given.get("workspace_roots")) if isinstance(r, str))
        project = os.environ.get(f"{self.host.upper()}_PROJECT_DIR", "")
        return Path(_text(self._given, "cwd") or next(roots, "") or project).absolute()

    @property
    def call(self) -> Call | None:
        """None for a tool that yaad does not follow, or that the user interrupted."""
        action = HOST_TOOLS[self.host].get(_text(self._given, "tool_name", "toolName"))
        if action is None or self._given.get("is_interrupt"):
            return None
        given = _object(self._given.get("tool_input"))
        command = _text(given, "command", "input")
        holders = [given, *map(_object, _listed(given.get("replacements")))]
        names = [_text(each, *_PATH_KEYS) for each in holders] + _listed(given.get("files"))
        names += _PATCHED.findall(command) if action == "edit" else []
        files = [self.cwd / name for name in names if name and isinstance(name, str)]
        return Call(action, files, command if action == "run" else "", self._error())

    @property
    def can_reply(self) -> bool:
        """Cursor documents no way to add context to a prompt, or to a failure."""
        return self.host != "cursor" or (self.event != "prompt" and self._error() is None)

    def reply(self, context: str) -> str:
        if self.host == "cursor":
            return json.dumps({"additional_context": context})
        name = _text(self._given, "hook_event_name", "hookEventName") or EVENT_NAMES[self.event]
        return json.dumps(
            {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
        )

    def _error(self) -> str | None:
        result = _object(self._given.get("tool_response") or self._given.get("tool_output"))
        said = _text(self._given, "error", "error_message") or _text(result, "error")
        if said := said or _text(_object(result.get("error")), "message"):
            return said
        if code := result.get("exitCode") or result.get("exit_code"):
            return f"Exit code {code}\n{_text(result, 'stderr', 'stdout')}"
        return "" if _text(self._given, "hook_event_name").endswith("Failure") else None


def read_bounded(stream: BinaryIO) -> bytes:
    """One over the limit is still read to its end, or the host would meet a broken pipe."""
    data = stream.read(limits.HOOK_PAYLOAD_BYTES + 1)
    size = len(data) + sum(map(len, iter(lambda: stream.read(2**16), b"")))
    limits.check_size("bytes for a hook", size, limits.HOOK_PAYLOAD_BYTES, "It was not recorded")
    return data


def _text(given: Mapping[str, Any], *keys: str) -> str:
    found = (value for key in keys if isinstance(value := given.get(key), str) and value)
    return _UNSTORABLE.sub("\ufffd", next(found, ""))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _object(value: object) -> dict[str, Any]:
    """Some hosts give an object as a string of JSON."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}
