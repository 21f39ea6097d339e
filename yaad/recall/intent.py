"""What a question is asking for, read from its wording."""

import re
from dataclasses import dataclass


def _cues(*pairs: tuple[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(cue, re.IGNORECASE)) for name, cue in pairs]


# The first that matches wins, so "what is the reason for" is a why, and "how long ago" a when.
_INTENTS = _cues(
    (
        "why",
        r"\b(?:why|how come|reasons?|rationale|motivat\w+|root cause|cause of|thinking behind)\b"
        r"|\bwhat (?:led|caused|causes|made|prompted|drove)\b|为什么|为何|原因|为啥|导致",
    ),
    (
        "when",
        r"^\W*(?:since |and )?when\b|\bwhen (?:did|was|were|will)\b|\bhow long ago\b|\bhistory of\b"
        r"|\btimeline\b|\b(?:what|which) (?:date|day|month|year)\b|什么时候|何时|哪天|多久以前",
    ),
    (
        "who",
        r"^\W*(?:who|whom|whose)\b|\bwho (?:\w+ed|made|wrote|owns|knows|chose)\b|\bauthor of\b|谁",
    ),
    (
        "how",
        r"\bhow\b(?! (?:many|much|long|often|old|big|large)\b)"
        r"|\b(?:steps? (?:to|for)|way to|procedure|process (?:for|to|of)|instructions)\b"
        r"|怎么|如何|怎样|步骤",
    ),
    (
        "what",
        r"^\W*(?:what|which|define|describe|explain)\b|\b(?:what is|what are|parts of)\b|什么|哪些|哪个",
    ),
)
_KINDS = _cues(
    ("bug", r"\b(?:bugs?|known issues|defects)\b|缺陷"),
    ("convention", r"\b(?:conventions?|rules|guidelines)\b|约定|规范"),
    ("decision", r"\bdecisions\b|\bwhat (?:did|have) we decided?\b|决定"),
    ("task", r"\b(?:open tasks|tasks|to-?dos?|left to do)\b|待办"),
    ("preference", r"\bpreferences?\b|偏好"),
    ("spec", r"\b(?:specs?|requirements)\b|需求"),
    ("skill", r"\b(?:skills|playbooks?|runbooks?)\b"),
)
_LOOKING_BACK = re.compile(
    r"\b(?:did|was|were|had)\b.*\b(?:before|until|earlier|originally|previously|at first|prior to)\b"
    r"|\b(?:we|i|it|they) used to\b|\bdid \w+ use to\b|\b(?:previous(?:ly)?|former(?:ly)?|history of)\b"
    r"|\b(?:when|why)\b.*\b(?:stop|drop|switch|mov|migrat|replac|chang|abandon|giv)\w*"
    r"|以前|之前|原来|曾经|不再",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Intent:
    """`kinds` are those asked for by name; `looks_back` asks about what has been replaced."""

    name: str = "general"
    kinds: tuple[str, ...] = ()
    looks_back: bool = False


def classify(query: str) -> Intent:
    looks_back = bool(_LOOKING_BACK.search(query[:500]))
    name = next((name for name, cue in _INTENTS if cue.search(query)), "general")
    if looks_back and name in ("what", "general"):
        name = "when"
    return Intent(name, tuple(kind for kind, cue in _KINDS if cue.search(query)), looks_back)
