"""Claude Code's transcripts: the rules, decisions and causes stated in them, not the talk."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from yaad.exchange.importers.source_files import Record, SourceFile
from yaad.text.assertions import assertions
from yaad.text.fence import unfenced

_ROLES = {"user": "user", "assistant": "agent"}
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary")
_INSERTED = re.compile(r"<([a-z]+(?:[-_][a-z]+)+)>(?:(?!<\1>).)*?</\1>", re.DOTALL)  # by the host
_LINES_TO_TELL = 50


def recognises(file: SourceFile) -> bool:
    lines = (line for _, line in islice(file.json_lines(), _LINES_TO_TELL) if line)
    return any("sessionId" in line or "leafUuid" in line or _role(line) for line in lines)


def read(file: SourceFile) -> Iterator[Record]:
    for _, line in file.json_lines():
        if line is None:
            file.skip("a damaged line of a transcript")
        if not line or not (role := _role(line)) or any(map(line.get, _NOT_SAID)):
            continue
        turn = unfenced(_text(line["message"])).replace("\xa0", " ")
        said = [
            (each.kind, each.text)
            for each in assertions(_INSERTED.sub("", turn), role)
            if each.is_sure or each.kind == "bug" or role == "agent"
        ]
        if not said:
            file.skip("a turn with nothing to keep")
        for kind, text in said:
            fields = {"kind": kind, "role": role, "private": True}
            yield Record(file.part(text), text, file.date(line.get("timestamp")), fields)


def _role(line: dict[str, Any]) -> str | None:
    return _ROLES.get(str(line.get("type"))) if isinstance(line.get("message"), dict) else None


def _text(message: dict[str, Any]) -> str:
    content = message.get("content")
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    blocks = (each for each in content if isinstance(each, dict) and each.get("type") == "text")
    return "\n".join(str(each.get("text", "")) for each in blocks)
