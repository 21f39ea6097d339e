"""Removes secrets from text before it reaches any file.

Every hook loads this, so it imports nothing slow, and compiles a pattern only for a text that
holds one of its cues.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from yaad.text.redaction import commands, names, tokens
from yaad.text.redaction.rule import MARK, Span
from yaad.text.redaction.values import is_placeholder

TYPE_CHECKING = False  # importing `typing` takes longer than all of this
if TYPE_CHECKING:
    from typing import Any

RULES = (*tokens.RULES, *commands.RULES, *names.RULES, tokens.RANDOM)


class Redactor:
    """Keeps count, in `removed`, of what it took out of everything that it was shown."""

    def __init__(self) -> None:
        self.removed: list[str] = []

    def text(self, text: str) -> str:
        lowered = text.lower()
        spans = list(_private_spans(text)) if "<private>" in lowered else []
        for rule in RULES:
            for cue in rule.cues:
                if cue in lowered:
                    spans += rule.spans(text)
                    break
        kept, position = [], 0
        # Those that overlap become one, under the name of the first.
        for start, end, name in sorted(spans, key=lambda span: span[0]):
            if start >= position:
                kept += [text[position:start], self._mark(name)]
            position = max(position, end)
        return "".join([*kept, text[position:]])

    def name(self, name: str | None) -> str | None:
        """For a key, session or source, which must stay distinct from others once redacted."""
        if not name or (clean := self.text(name)) == name:
            return name
        from yaad.model.operations import digest

        return f"{clean} {digest(name)[:12]}"

    def data(self, value: Any, is_secret: bool = False) -> Any:
        """Redact every string in JSON data, and all that is stored under a secret's name."""
        if isinstance(value, dict):
            return {
                self.text(key): self.data(each, is_secret or names.is_secret_field(key, each))
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.data(each, is_secret) for each in value]
        if is_secret and value and not is_placeholder(str(value)):
            return self._mark("secret assignment")
        return self.text(value) if isinstance(value, str) else value

    def _mark(self, name: str) -> str:
        self.removed.append(name)
        return MARK


def _private_spans(text: str) -> Iterator[Span]:
    """Spans nest, and one never closed runs to the end.

    A tag in backticks is only mentioned, and `List<Private>` is a type unless it is closed so.
    """
    start = depth = 0
    tags = list(re.finditer(r"(?i)(?<!`)<private>|</private>", text))
    spellings = {tag[0] for tag in tags}
    for tag in tags:
        before = text[max(0, tag.start() - 1) : tag.start()]
        is_type = not tag[0].islower() and (before.isalnum() or text.endswith("::", 0, tag.start()))
        if tag[0][1] == "/":
            if depth == 1:
                yield start, tag.end(), "private span"
            depth = max(0, depth - 1)
        elif not is_type or f"</{tag[0][1:]}" in spellings:
            start = start if depth else tag.start()
            depth += 1
    if depth:
        yield start, len(text), "private span"
