"""Removes secrets from text before it reaches any file."""

import math
import re
from collections import Counter
from functools import cache, partial
from typing import Any

from yaad.model.operations import digest
from yaad.text.assignments import ASSIGNMENT, NAMES_A_SECRET, assigns_a_secret, is_placeholder

_TOKENS = {
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    "GitLab token": r"gl(?:pat|ptt|dt|rt)-[\w-]{16,}",
    "AWS key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
    "API key": r"sk-(?=[\w-]{0,40}(?:\d|[A-Za-z]{20}))[\w-]{20,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{30,}",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9]{20,}",
    "Slack token": r"xox[abeoprs]-[\w-]{10,}|xapp-[\w-]{10,}|hooks\.slack\.com/services/[\w/]+",
    "Google key": r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",
    "SendGrid key": r"SG\.[\w-]{16,}\.[\w-]{16,}",
    "registry token": r"npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,}",
    "cloud token": r"do[por]_v1_[a-f0-9]{40,}|shp(?:at|ss|ca)_[a-f0-9]{30,}|hvs\.[\w-]{24,}",
    "JSON web token": r"(?<!-)eyJ[\w-]{8,}+\.[\w-]{8,}\.[\w-]*",
}
# Where a pattern has a group named `secret`, only that is removed.
_PATTERNS = [
    (
        "private key",
        r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,9}-----"
        r"(?:(?:[^-]|-(?!----)){0,20000}+-----END [A-Z ]+-----|(?:\r?\n|\\n)[\w+/=\r\n\\]++|[ ][\w+/=]{40,})",
    ),
    *((name, rf"(?<![A-Za-z0-9])(?:{pattern})") for name, pattern in _TOKENS.items()),
    (
        "URL credentials",
        r"://(?P<secret>[^\s:/@?#]{0,200}:(?!\d+[/?#])\S{1,200}|\w{20,200})@(?=[\w\[])",
    ),
    ("URL credentials", r"\bcurl\b.{0,200}? (?:-u|--user) (?P<secret>[^\s:]{1,99}:\S+)"),
    (
        "authorization",
        r"(?i)(?:\bbearer|\bauthorization\W{1,4}(?:basic|token))\s+"
        r"(?P<secret>(?-i:(?=[\w.~+/-]{0,200}(?:[\d=]|[a-z][A-Z]{2})))[\w.~+/-]{12,}=*)",
    ),
    ("secret assignment", ASSIGNMENT),
    ("high-entropy string", r"(?<![\w+/-])[\w+/-]{24,}={0,2}"),
]
_PRIVATE_TAG = re.compile(r"((?<!`)</?private>|</private>)", re.IGNORECASE)
_DIGEST = re.compile(r"(?i)(?:sha\d+|md5|h1)[-:=]|[0-9a-f-]+$")
_WORD = re.compile(
    r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|(?<=[a-z0-9])[A-Z][a-z]{2}(?=[A-Z]|$)|[0-9a-f]{7,}"
)
_MIN_ENTROPY_BITS = 4.0
_MAX_SHARE_OF_WORDS = 0.62


class Redactor:
    """Keeps count, in `removed`, of what it took out of everything that it was shown."""

    def __init__(self) -> None:
        self.removed: list[str] = []

    def text(self, text: str) -> str:
        text = self._without_private_spans(text)
        for name, pattern in _compiled():
            text = pattern.sub(partial(self._replace, name), text)
        return text

    def name(self, name: str | None) -> str | None:
        """For a key, session or source, which must stay distinct from others once redacted."""
        clean = name and self.text(name)
        return name if clean == name else f"{clean} {digest(name or '')[:12]}"

    def data(self, value: Any, is_secret: bool = False) -> Any:
        """Redact every string in JSON data, and all that is stored under a secret's name."""
        if isinstance(value, dict):
            return {
                self.text(key): self.data(each, is_secret or _names_a_secret(key, each))
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.data(each, is_secret) for each in value]
        if is_secret and value and not is_placeholder(str(value)):
            return self._mark("secret assignment")
        return self.text(value) if isinstance(value, str) else value

    def _without_private_spans(self, text: str) -> str:
        """Spans nest, and one never closed runs to the end. A tag in backticks is only mentioned."""
        kept, depth = [], 0
        for piece in _PRIVATE_TAG.split(text):
            if piece.lower() == "<private>":
                kept += [] if depth else [self._mark("private span")]
                depth += 1
            elif not depth:
                kept.append(piece)
            elif piece.lower() == "</private>":
                depth -= 1
        return "".join(kept)

    def _replace(self, name: str, match: re.Match[str]) -> str:
        group = "secret" if "secret" in match.re.groupindex else 0
        found = match[group]
        if found.lstrip("\"'").startswith("[redacted") or _is_harmless(name, match):
            return match[0]
        start, end = (position - match.start() for position in match.span(group))
        return match[0][:start] + self._mark(name) + match[0][end:]

    def _mark(self, name: str) -> str:
        self.removed.append(name)
        return "[redacted]"


@cache
def _compiled() -> list[tuple[str, re.Pattern[str]]]:
    """At first use, since it takes milliseconds and most reads redact nothing."""
    return [(name, re.compile(pattern, re.ASCII)) for name, pattern in _PATTERNS]


def _is_harmless(name: str, match: re.Match[str]) -> bool:
    if name == "high-entropy string":
        return not _looks_random(match[0]) or match.string.endswith("h1:", 0, match.start())
    if name == "URL credentials":
        return match["secret"].partition(":")[2].startswith(("$", "{", "<", "*"))
    return name == "secret assignment" and not assigns_a_secret(match)


def _names_a_secret(key: str, value: object) -> bool:
    counts_tokens = "token" in key.lower() and (key.endswith("s") or isinstance(value, int | float))
    return bool(NAMES_A_SECRET.search(key)) and not counts_tokens


def _looks_random(token: str) -> bool:
    if _DIGEST.match(token) or not all(re.search(kind, token) for kind in ("[a-z]", "[A-Z]")):
        return False
    shares = [count / len(token) for count in Counter(token).values()]
    entropy = -sum(share * math.log2(share) for share in shares)
    letters = re.sub(r"[_/-]", "", token)
    in_words = sum(map(len, _WORD.findall(token))) / len(letters)
    return entropy >= _MIN_ENTROPY_BITS and in_words < _MAX_SHARE_OF_WORDS
