"""What each agent host sends to a hook, read into one shape, and the reply that each accepts."""

from __future__ import annotations

import json
import os
import re
from collections import namedtuple
from collections.abc import Mapping
from contextlib import suppress

from yaad.model.hosts import EVENT_NAMES, HOST_TOOLS, PAYLOAD_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
# Compiled where they are needed, as few calls need any.
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
_EXIT_CODES = {
    "gemini": r"(?m)^Exit Code: (-?\d+)\s*+(?:^[A-Z][\w ]+: .*\s*|</\w+>\s*)*+\Z",
    "vscode": r"Command exited with code (-?\d+)\.?\s*\Z",
}
_FILES = 500
_TRANSCRIPT_BYTES = 2_000_000
_CONTEXT_CHARACTERS = 9500  # past 10,000 Claude Code shows only a preview

# One use of a tool. `files` are absolute, `folder` is where a command ran, and `error` is None if
# it succeeded.
Call = namedtuple("Call", "action files command folder error")


class Payload:
    """Any key may be missing or of another type, and unknown ones are ignored."""

    def __init__(self, host: str, event: str, data: bytes) -> None:
        given = json.loads(data.decode(errors="replace").lstrip("\ufeff").strip() or "{}")
        if not isinstance(given, dict):
            raise ValueError("the hook's input is not a JSON object")
        self._given: dict[str, Any] = given
        self.host = host
        # Cursor runs Claude Code's hooks as well as its own.
        self.is_borrowed_by_cursor = host == "claude" and "CURSOR_VERSION" in os.environ
        self.event = event
        # Cursor gives `session_id` only to some events, and there it is the conversation's id.
        self.session = _text(given, "conversation_id", "session_id", "sessionId").strip() or None
        self.agent = _text(given, "agent_id")
        self.was_held_up = given.get("stop_hook_active") is True
        self.was_cut_short = _text(given, "status") in ("aborted", "error")
        roots = _listed(given.get("workspace_roots"))
        self.roots = [_local(each) for each in roots if isinstance(each, str) and each]
        self.project_folder = os.environ.get(f"{host.upper()}_PROJECT_DIR", "")
        named = _text(given, "cwd") or next(iter(self.roots), "") or self.project_folder
        self.cwd = os.path.abspath(_local(named))

    @property
    def prompt(self) -> str:
        """Gemini puts what hooks have said before the user's words."""
        prompt = _text(self._given, "prompt")
        while prompt.lstrip().startswith("<hook_context>"):
            prompt = prompt.partition("</hook_context>")[2]
        return prompt

    @property
    def closing_words(self) -> str:
        return _text(self._given, "last_assistant_message", "prompt_response")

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
        names += re.findall(_PATCHED, command) if action == "edit" and command else []
        named = [_clean(name) for name in names[:_FILES] if name and isinstance(name, str)]
        files = [os.path.join(self.cwd, _local(name)) for name in named]
        folder = os.path.join(self.cwd, _text(given, "dir_path", "workdir", "cwd"))
        return Call(action, files, command if action == "run" else "", folder, self._error(action))

    @property
    def can_reply(self) -> bool:
        """Cursor documents no way to add context to a prompt, or to a failure."""
        return self.host != "cursor" or (self.event != "prompt" and self._error("") is None)

    def reply(self, parts: list[str]) -> str:
        """Of several projects' parts, as many as a host will take."""
        text = ""
        for part in parts:
            text += "" if text and len(text + part) > _CONTEXT_CHARACTERS else part
        shape = self._request if self.event == "stop" else self._context
        return json.dumps(shape(text)) if text else ""

    def _request(self, text: str) -> dict[str, object]:
        if self.host == "cursor":
            return {"followup_message": text}
        decision: dict[str, object] = {"decision": "deny" if self.host == "gemini" else "block"}
        decision["reason"] = text
        if self.host == "vscode":
            return {"hookSpecificOutput": {"hookEventName": "Stop", **decision}}
        return decision

    def _context(self, text: str) -> dict[str, object]:
        if self.host == "cursor":
            return {"additional_context": text}
        name = _text(self._given, "hook_event_name", "hookEventName") or EVENT_NAMES[self.event]
        output: dict[str, object] = {"additionalContext": text}
        if name == "BeforeTool":  # Gemini has no event for a subagent: its task carries the brief
            given = _object(self._given.get("tool_input"))
            output = {"tool_input": given | {"prompt": f"{text}\n{_text(given, 'prompt')}"}}
        return {"hookSpecificOutput": {"hookEventName": name, **output}}

    def _error(self, action: str) -> str | None:
        response = self._given.get("tool_response") or self._given.get("tool_output")
        result = _object(response)
        said = _text(self._given, "error", "error_message") or _text(result, "error")
        if said := said or _text(_object(result.get("error")), "message"):
            return said
        if code := result.get("exitCode") or result.get("exit_code"):
            return f"Exit code {code}\n{_text(result, 'stderr', 'stdout')}"
        if _text(self._given, "hook_event_name").endswith("Failure"):
            return ""
        output = _clean(response) if isinstance(response, str) else _text(result, "llmContent")
        return self._exit(output) if action == "run" else None

    def _exit(self, output: str) -> str | None:
        """Three hosts report a command that failed as a tool call that succeeded."""
        code: object = None
        if self.host == "codex":
            log, call_id = (_text(self._given, key) for key in ("transcript_path", "tool_use_id"))
            code = _logged_exit_code(log, call_id)
        elif self.host in _EXIT_CODES and (
            found := re.search(_EXIT_CODES[self.host], output[-500:])
        ):
            code, output = int(found[1]), output.removesuffix(found[0])
            output = output.removeprefix("<untrusted_context>").strip().removeprefix("Output: ")
        return f"Exit code {code}\n{output.strip()}" if code else None


def read_bounded(stream: BinaryIO) -> bytes:
    """One over the limit is still read to its end, or the host would meet a broken pipe."""
    data = stream.read(PAYLOAD_BYTES + 1)
    if (size := len(data) + sum(map(len, iter(lambda: stream.read(2**16), b"")))) > PAYLOAD_BYTES:
        raise ValueError(
            f"Too many bytes for a hook: {size:,}, and the limit is {PAYLOAD_BYTES:,}. "
            "It was not recorded."
        )
    return data


def _logged_exit_code(transcript: str, call_id: str) -> object:
    if not (call_id and os.path.isfile(transcript)):
        return None
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_BYTES))
        tail = file.read()
    end = len(tail)
    while (at := tail.rfind(call_id.encode(), 0, end)) >= 0:
        end = max(0, tail.rfind(b"\n", 0, at))
        line = tail[end:].lstrip().partition(b"\n")[0].decode(errors="replace")
        item = _object(_object(_object(line).get("payload")).get("item"))
        if item.get("id") == call_id and item.get("exit_code") is not None:
            return item["exit_code"]
    return None


def _local(path: str) -> str:
    """Cursor on Windows writes /c:/…"""
    return path[1:] if os.name == "nt" and path[:1] + path[2:3] == "/:" else path


def _text(given: Mapping[str, Any], *keys: str) -> str:
    return _clean(next((v for key in keys if isinstance(v := given.get(key), str) and v), ""))


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _object(value: object) -> dict[str, Any]:
    """Some hosts give an object as a string of JSON."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}
