"""One way of finding a secret."""

import re
from collections.abc import Callable, Iterator

MARK = "[redacted]"
QUOTED = r"""\\"[^"\\\n]{1,999}+\\"|"(?:[^"\\\n]|\\.){1,999}+"|'[^'\n]{1,999}+'|`[^`\n]{1,999}+`"""

Span = tuple[int, int, str]  # start, end, and what kind of secret it is


class Rule:
    """It is tried on a text that, in lower case, holds one of its `cues`.

    The secret is the group named `secret`, or else the whole match. `judge` returns as much of it,
    from its start, as is to go.
    """

    def __init__(
        self,
        name: str,
        cues: tuple[str, ...],
        source: str,
        judge: Callable[[re.Match[str]], str] | None = None,
    ) -> None:
        self.cues = cues
        self._name = name
        self._source = source
        self._judge = judge

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.ASCII)

    def spans(self, text: str) -> Iterator[Span]:
        group = "secret" if "secret" in self.pattern.groupindex else 0
        end = 0
        for match in self.pattern.finditer(text):
            start = match.start(group)
            if start >= end and (found := self._judge(match) if self._judge else match[group]):
                end = start + len(found)
                if found.strip("\\\"'`") != MARK:
                    yield start, end, self._name
