"""Removes secrets from text before it reaches any file."""

import math
import re
from collections import Counter
from functools import partial
from typing import Any

from yaad.model.operations import digest

_TOKENS = {
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    "GitLab token": r"gl(?:pat|ptt|dt|rt)-[\w-]{16,}",
    "AWS key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
    "API key": r"sk-(?=[\w-]*[A-Z0-9])[\w-]{20,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{30,}",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9]{20,}",
    "Slack token": r"xox[abeoprs]-[\w-]{10,}|xapp-[\w-]{10,}|hooks\.slack\.com/services/[\w/]+",
    "Google key": r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",
    "SendGrid key": r"SG\.[\w-]{16,}\.[\w-]{16,}",
    "registry token": r"npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,}",
    "cloud token": r"do[por]_v1_[a-f0-9]{40,}|shp(?:at|ss|ca)_[a-f0-9]{30,}|hvs\.[\w-]{24,}",
    "JSON web token": r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
}
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|pwd|(?<=_)pass|secret|token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|account|auth|master)[_ -]?key)"
)
_VALUE = r"""(?P<secret>"[^"\n]+"|'[^'\n]+'|[^\s"'`,;&]+)"""
# Where a pattern has a group named `secret`, only that is removed.
_PATTERNS = [
    ("private span", r"(?is)<private>.*?(?:</private>|\Z)"),
    (
        "private key",
        r"(?s)-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,9}-----.*?(?:-----END [A-Z ]+-----|\Z)",
    ),
    *((name, rf"(?<![A-Za-z0-9])(?:{pattern})") for name, pattern in _TOKENS.items()),
    ("URL credentials", r"://(?P<secret>[^\s:/@]{0,200}:[^\s/]{1,200})@"),
    (
        "authorization",
        r"(?i)\b(?:bearer|basic)\s+(?P<secret>(?-i:(?=[\w.~+/-]{0,200}(?:[\d=]|[a-z][A-Z])))[\w.~+/-]{16,}=*)",
    ),
    (
        "secret assignment",
        rf"""(?i){_SECRET_NAME}["']?[ \t]{{0,8}}(?P<sign>:=|=>|=(?!=)|:|[ \t]is[ \t])[ \t]{{0,8}}{_VALUE}""",
    ),
    ("high-entropy string", r"(?<![\w+/=-])[\w+/-]{24,}={0,2}"),
]
_COMPILED = [(name, re.compile(pattern, re.ASCII)) for name, pattern in _PATTERNS]
_NAMES_A_SECRET = re.compile(rf"(?i){_SECRET_NAME}$")

# A look-up, a call, a placeholder or a type says where a secret is, and not what it is.
_REFERENCE = re.compile(
    r"[$%{<\[(*]|.*\.\.\.|[A-Za-z_][\w.]*[(\[<]|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$"
    r"|[A-Z]+(?:_[A-Z0-9]+)+$|[A-Za-z]+(?:_[A-Za-z]+)+$|\d{1,5}[a-z]{0,7}$"
    r"|(?i:true|false|none|null|nil|undefined|str|string|bytes|int|await|new|token|password|secret)$"
    r"|[a-z]+(?:[A-Z][a-z]+)+$"
)
_DIGEST = re.compile(r"(?i)(?:sha\d+|md5|h1)[-:=]|[0-9a-f-]+$")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|[0-9a-f]{7,}")
_MIN_ENTROPY_BITS = 4.0
_MAX_SHARE_OF_WORDS = 0.62


class Redactor:
    """Keeps count, in `removed`, of what it took out of everything that it was shown."""

    def __init__(self) -> None:
        self.removed: list[str] = []

    def text(self, text: str) -> str:
        for name, pattern in _COMPILED:
            text = pattern.sub(partial(self._replace, name), text)
        return text

    def name(self, name: str | None) -> str | None:
        """For a key, session or source, which must stay distinct from others once redacted."""
        clean = name and self.text(name)
        return name if clean == name else f"{clean} {digest(name or '')[:12]}"

    def data(self, value: Any, name: str = "") -> Any:
        """Redact every string in JSON data, and what is stored under a secret's name."""
        if isinstance(value, dict):
            return {self.text(key): self.data(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self.data(each, name) for each in value]
        if not isinstance(value, str):
            return value
        if value and _NAMES_A_SECRET.search(name) and not _REFERENCE.match(value):
            return self._mark("secret assignment")
        return self.text(value)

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


def _is_harmless(name: str, match: re.Match[str]) -> bool:
    if name == "high-entropy string":
        return not _looks_random(match[0]) or match.string[: match.start()].endswith("h1:")
    if name == "URL credentials":
        return match["secret"].partition(":")[2].startswith(("$", "{", "<", "*"))
    if name != "secret assignment":
        return False
    value, sign = match["secret"], match["sign"].strip()
    if value[0] in "\"'" and sign != "is":
        return value[1] in "$%{<*" or value.endswith(("...'", '..."'))
    value = value.strip("\"'").rstrip(".)}]")
    if not value or _REFERENCE.match(value):
        return True
    if re.search(r"\d|[!@#$%^&*]\w", value):
        return sign == "is" and len(value) < 6
    # A plain word. PASSWORD=swordfish is a secret; "token: expired" and `secret = value` are not.
    name = match[0][: match.start("sign") - match.start()]
    if name.lower().startswith(("pass", "pwd")):
        ends_line = match.string[match.end() : match.end() + 1] in ("", "\n")
        return sign == "is" or (sign == ":" and not ends_line)
    return sign != "=" or name.endswith(" ")


def _looks_random(token: str) -> bool:
    if _DIGEST.match(token) or not all(re.search(kind, token) for kind in ("[a-z]", "[A-Z]")):
        return False
    shares = [count / len(token) for count in Counter(token).values()]
    entropy = -sum(share * math.log2(share) for share in shares)
    letters = re.sub(r"[_/-]", "", token)
    in_words = sum(map(len, _WORD.findall(token))) / len(letters)
    return entropy >= _MIN_ENTROPY_BITS and in_words < _MAX_SHARE_OF_WORDS
