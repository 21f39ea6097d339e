"""What yaad puts in a host's files. Each part edits a file's text, and raises ValueError if it cannot."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from functools import reduce
from typing import Any

import tomlkit

from yaad.admin.host_setup.jsonc import Document, Key
from yaad.model.frozen import Frozen

_WORD = r"""(?:[^\s'";&|]|'[^']*'|"[^"]*")+"""
# A command that does anything besides calling yaad is the user's own.
_OUR_COMMAND = re.compile(
    rf"(?:(?:\S*/)?yaad|{_WORD} -P -m yaad) hook(?: {_WORD})+(?: (?:\|\||;) exit 0)?"
)
_OUR_TABLE = re.compile(r"(?m)(?:^\r?\n)?^\[mcp_servers\.yaad(?:\.\w+)*\].*\n?(?:[^\[#\r\n].*\n?)*")


class JsonServer(Frozen):
    """Keys that the user added to the entry, such as `env`, stay."""

    section: str
    entry: Mapping[str, object]

    def add(self, text: str) -> str:
        document = Document(text)
        for key, value in self.entry.items():
            document.set(self.section, "yaad", key, value=value)
        return document.text

    def remove(self, text: str) -> str:
        document = Document(text)
        if document.get(self.section, "yaad") is None:
            return text
        document.remove(self.section, "yaad")
        return _unless_only(document, {})


class TomlServer(Frozen):
    """Edited as plain text where that will do: tomlkit moves comments, and with dotted keys, values."""

    entry: Mapping[str, object]
    approved: Sequence[str] = ()

    def add(self, text: str) -> str:
        wanted, entry = _read_toml(text), dict(self.entry)
        present = wanted["mcp_servers"].setdefault("yaad", {})
        if self.approved and isinstance(own := present.get("tools", {}), dict):
            entry["tools"] = {name: {"approval_mode": "approve"} for name in self.approved} | own
        present.update(entry)
        table = tomlkit.dumps({"mcp_servers": {"yaad": entry}})
        newline = "\r\n" if "\r\n" in text else "\n"
        appended = text + ("\n" * bool(text) + table).replace("\n", newline)
        document: Any = tomlkit.parse(text)
        servers = document.setdefault("mcp_servers", {})
        if "yaad" in servers:
            servers["yaad"].update(entry)
        else:
            servers["yaad"] = entry
        return _first_meaning(wanted, text, appended, tomlkit.dumps(document))

    def remove(self, text: str) -> str:
        wanted = _read_toml(text)
        if wanted["mcp_servers"].pop("yaad", None) is None:
            return text
        document: Any = tomlkit.parse(text)
        del document["mcp_servers"]["yaad"]
        return _first_meaning(wanted, _OUR_TABLE.sub("", text), tomlkit.dumps(document))


class Hooks(Frozen):
    """`entries` are by the host's event; `required` is what else the file must hold."""

    entries: Mapping[str, Sequence[Mapping[str, Any]]]
    required: Mapping[str, object] = field(default_factory=dict)

    def add(self, text: str) -> str:
        document = Document(text)
        for key, value in self.required.items():
            if document.get(key) is None:
                document.set(key, value=value)
        for event, entries in self.entries.items():
            present = [document.get(*path) for path in _ours(document, event)]
            wanted = [handler["command"] for entry in entries for handler in _handlers(entry)]
            if [handler["command"] for handler in present] != wanted:
                _remove_ours(document, event)
                for entry in entries:
                    document.append("hooks", event, value=_keeping(entry, *present[:1]))
        return document.text

    def remove(self, text: str) -> str:
        document = Document(text)
        removed = [_remove_ours(document, event) for event in self.entries]
        return _unless_only(document, self.required) if any(removed) else text


class Allowances(Frozen):
    """The tools that Claude Code may call without asking."""

    tools: Sequence[str]

    def add(self, text: str) -> str:
        document = Document(text)
        for tool in self.tools:
            if tool not in _allowed(document):
                document.append("permissions", "allow", value=tool)
        return document.text

    def remove(self, text: str) -> str:
        document = Document(text)
        ours = [index for index, tool in enumerate(_allowed(document)) if tool in self.tools]
        for index in reversed(ours):
            document.remove("permissions", "allow", index)
        return _unless_only(document, {}) if ours else text


class OwnFile(Frozen):
    """A whole file, which is the user's once its `mark` is gone."""

    text: str
    mark: str

    def add(self, text: str) -> str:
        return text if text and self.mark not in text else self.text

    def remove(self, text: str) -> str:
        return "" if self.mark in text else text


class Exclusion(Frozen):
    """Has git ignore one `path`."""

    path: str

    @property
    def _lines(self) -> str:
        return f"# Holds your approvals of yaad's tools.\n/{self.path}\n"

    def add(self, text: str) -> str:
        if f"/{self.path}" in text.splitlines():
            return text
        return text + "\n" * (text[-1:] not in "\n") + self._lines

    def remove(self, text: str) -> str:
        return text.replace(self._lines, "")


# `add` and `remove` give the file's new text: empty when nothing else is left in it.
Part = JsonServer | TomlServer | Hooks | Allowances | OwnFile | Exclusion


def written(parts: Iterable[Part]) -> str:
    """A file with nothing else in it."""
    return reduce(lambda text, part: part.add(text), parts, "")


def _allowed(document: Document) -> list[object]:
    if not isinstance(tools := document.get("permissions", "allow"), list | None):
        raise ValueError("permissions.allow is not a list")
    return tools or []


def _handlers(entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return list(entry.get("hooks", [entry]))


def _keeping(entry: Mapping[str, Any], older: Mapping[str, Any] | None = None) -> object:
    """With what the user set on the handler that it replaces, such as a timeout."""
    own = {key: value for key, value in (older or {}).items() if key not in ("command", "async")}
    (handler,) = ({**each, **own} for each in _handlers(entry))
    return {**entry, "hooks": [handler]} if "hooks" in entry else handler


def _read_toml(text: str) -> dict[str, Any]:
    values = {"mcp_servers": {}, **tomllib.loads(text)}
    servers = values["mcp_servers"]
    if not (isinstance(servers, dict) and isinstance(servers.get("yaad", {}), dict)):
        raise ValueError("mcp_servers is not a table of tables")
    return values


def _first_meaning(wanted: Mapping[str, Any], *texts: str) -> str:
    for text in texts:
        with suppress(ValueError):
            if _read_toml(text) == wanted:
                return text
    raise ValueError("its layout cannot be edited safely")


def _ours(document: Document, event: str) -> Iterator[tuple[Key, ...]]:
    """The paths of yaad's handlers, which most hosts put in groups."""
    entries = document.get("hooks", event)
    if not isinstance(entries, list | None):
        raise ValueError(f"hooks.{event} is not a list")
    for index, entry in enumerate(entries or ()):
        if _is_ours(entry):
            yield "hooks", event, index
        elif isinstance(entry, dict) and isinstance(group := entry.get("hooks"), list):
            yield from (
                ("hooks", event, index, "hooks", n)
                for n, each in enumerate(group)
                if _is_ours(each)
            )


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OUR_COMMAND.fullmatch(str(handler.get("command"))))


def _remove_ours(document: Document, event: str) -> bool:
    paths = list(_ours(document, event))
    for path in reversed(paths):
        is_alone_in_group = len(path) > 3 and len(document.get(*path[:-1])) == 1
        document.remove(*(path[:3] if is_alone_in_group else path))
    return bool(paths)


def _unless_only(document: Document, rest: Mapping[str, object]) -> str:
    is_bare = "".join(document.text.split()) == json.dumps(rest, separators=(",", ":"))
    return "" if is_bare else document.text
