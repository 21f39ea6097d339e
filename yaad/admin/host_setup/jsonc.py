"""Edits to JSON that may have comments and trailing commas. All other characters stay as they are."""

import json
import re
from typing import Any, NamedTuple

from yaad.text.json_comments import strict_json, uncommented

Key = str | int

_SEPARATORS = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    """A member of an object or an array. Its key, if it has one, lies from `start` to `value`."""

    key: Key
    start: int
    value: int
    end: int


class Document:
    """A path is the keys and indexes that lead to a value. Text that is not JSON is a ValueError."""

    def __init__(self, text: str) -> None:
        self.text = text if text.strip() else "{}\n"
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'(?m)^([ \t]+)"', text)
        self._step = indented[1] if indented else "  "

    def get(self, *path: Key) -> Any:
        """None where there is no such value."""
        value: Any = json.loads(strict_json(self.text))
        for key in path:
            if isinstance(key, int):
                value = value[key]
            elif not isinstance(value, dict):
                raise ValueError(f"{key!r} cannot go inside {json.dumps(value):.40}")
            elif key in value:
                value = value[key]
            else:
                return None
        return value

    def set(self, *path: str, value: object) -> None:
        """Makes the objects on the way."""
        if self.get(*path) == value:
            return
        *parent, key = path
        if self.get(*parent) is None:
            self.set(*parent, value={key: value})
        elif key in self.get(*parent):
            item = self._find(*path)
            self._splice(item.value, item.end, self._render(value, self._margin(item.start)))
        else:
            self._insert(self._find(*parent), f"{json.dumps(key)}: ", value)

    def append(self, *path: str, value: object) -> None:
        if self.get(*path) is None:
            self.set(*path, value=[value])
        else:
            self._insert(self._find(*path), "", value)

    def remove(self, *path: Key) -> None:
        """Takes with it each object or array that it leaves with nothing inside, not even a comment."""
        parent, item = self._find(*path[:-1]), self._find(*path)
        code = uncommented(self.text)
        before, after = code[: item.start].rstrip(), code[item.end :].lstrip()
        if after.startswith(","):
            self._splice(len(code) - len(after), len(code) - len(after) + 1, "")
        # The line break before it may be what ends a comment.
        is_last_on_line = not self.text[item.end :].partition("\n")[0].strip()
        head = self.text[: item.start]
        start = len(head.rstrip() if is_last_on_line else head.rstrip(" "))
        self._splice(start, item.end, "")
        if before.endswith(",") and not after.startswith(","):
            self._splice(len(before) - 1, len(before), "")
        parent = self._find(*path[:-1])
        if not self.text[parent.value + 1 : parent.end - 1].strip():
            self._splice(parent.value + 1, parent.end - 1, "")
            if len(path) > 1:
                self.remove(*path[:-1])

    def _insert(self, parent: _Item, label: str, value: object) -> None:
        siblings, close = self._items(parent), parent.end - 1
        outer = self._margin(parent.start)
        is_spread = siblings and "\n" in self.text[parent.value : siblings[0].start]
        margin = self._margin(siblings[0].start) if is_spread else outer + self._step
        at = len(self.text[:close].rstrip())
        if siblings and "\n" not in self.text[parent.value : close]:
            added = f" {label}{json.dumps(value)}"
        else:
            added = self._newline + margin + label + self._render(value, margin)
        last = siblings[-1].end if siblings else close
        trails = "," in uncommented(self.text)[last:close]
        ending = self._newline + outer if not siblings and at == close else ""
        self._splice(at, at, added + "," * trails + ending)
        if siblings and not trails:
            self._splice(last, last, ",")

    def _find(self, *path: Key) -> _Item:
        plain = strict_json(self.text)
        start = len(plain) - len(plain.lstrip())
        item = _Item("", start, start, len(plain.rstrip()))
        for key in path:
            item = {each.key: each for each in self._items(item)}[key]
        return item

    def _items(self, parent: _Item) -> list[_Item]:
        plain, at = strict_json(self.text), parent.value + 1
        items: list[_Item] = []
        while (start := _skip(plain, at)) < parent.end - 1:
            key, at = (
                _read_value(plain, start) if plain[parent.value] == "{" else (len(items), start)
            )
            value = _skip(plain, at)
            _, at = _read_value(plain, value)
            items.append(_Item(key, start, value, at))
        return items

    def _margin(self, offset: int) -> str:
        line = self.text[:offset].rpartition("\n")[2]
        return line[: len(line) - len(line.lstrip())]

    def _render(self, value: object, margin: str) -> str:
        return json.dumps(value, indent=self._step).replace("\n", self._newline + margin)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _skip(plain: str, offset: int) -> int:
    found = _SEPARATORS.match(plain, offset)
    return found.end() if found else offset
