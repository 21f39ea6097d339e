"""What a question is asking for, read from its wording."""

import re

from yaad.model.frozen import Frozen
from yaad.text.tokenizer import content_terms


def _cues(*pairs: tuple[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(cue, re.IGNORECASE)) for name, cue in pairs]


def _word(cue: str) -> str:
    """Alone, and not a part of `requirements.txt`, `spec/models` or `tasks()`."""
    return rf"(?<![\w./`-])(?:{cue})(?![\w/(`]|[.-]\w)"


# The first that matches wins, so "what is the reason for" is a why, and "how long ago" a when.
_INTENTS = _cues(
    (
        "why",
        r"\b(?:why|how come|reasons?|rationale|motivat\w+|root cause|purpose of|cause of|thinking behind)\b"
        r"|\bwhat (?:led|caused|causes|made|prompted|drove)\b|\bwhat(?:'s| is| are)\b.{0,500} for(?:\W*$|,)"
        r"|为什么|为何|原因|为啥|导致",
    ),
    (
        "when",
        r"^\W*(?:since |and )?when\b|\bwhen (?:did|was|were|will)\b|\bhow long ago\b|\bhistory of\b"
        r"|\btimeline\b|^\W*date of\b|\b(?:what|which) (?:date|day|month|year)\b|什么时候|何时|哪天|多久以前",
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
    ("bug", _word("bugs?|known issues|defects") + "|缺陷"),
    ("convention", _word("conventions?|rules|guidelines") + "|约定|规范"),
    ("decision", _word("decisions|what (?:did|have) we decided?") + "|决定"),
    ("task", _word("open tasks|tasks|to-?dos?|left to do") + "|待办"),
    ("preference", _word("preferences?") + "|偏好"),
    ("spec", _word("specs?|requirements") + "|需求"),
    ("skill", _word("skills|playbooks?|runbooks?")),
)
_FRAMING = re.compile(
    r"\b(?:reasons?|rationale|motivation|led to|prompted|how come|steps (?:to|for)|long ago"
    r"|happen(?:ed|s|ing)?|going on|back then|anything|everything|(?:tell|show) me|list (?:all|our|the))\b"
    r"|为什么|什么时候|是什么|有哪些|发生了|什么|我们的?|怎么|如何",
    re.IGNORECASE,
)
_LEAVING = (
    r"stop|drop|quit|leav|left|end(?:ed)?\b|abandon|ditch|retir|remov|replac|deprecat|get rid|got rid"
    r"|g[ia]v\w+ up|no longer|(?:mov|switch|migrat)\w+ (?:\w+ )?(?:away|off|from)"
)
_PAST = r"\b(?:did|was|were|had|led|made|prompted|happened|went|ago)\b"
_ERAS = _cues(
    (
        "before",
        rf"{_PAST}.{{0,500}}\b(?:before|until|earlier|originally|at first|prior to)\b"
        r"|\b(?:we|i|it|they) used to\b|\bdid \w+ use to\b|\b(?:previous|former)(?:ly)?\b"
        r"|(?:以前|之前)(?!.{0,3}(?:[要需应先该]|必须))|原来|曾经",  # not "before X, we must"
    ),
    (
        "after",
        rf"(?:{_PAST}|\b(?:why|reason|motivation)\b).{{0,500}}\b(?:{_LEAVING})|不再|停用|弃用|放弃",
    ),
    ("past", rf"{_PAST}|\b(?:history of|date of|timeline|old)\b|什么时候|何时|历史"),
)
_PRESENT = re.compile(
    rf"(?!.*(?:{_PAST}|\bused to\b|\b(?:previous|former)ly\b))"
    r"\W*(?:how (?:do|does|to|can|should)"
    r"|(?:what|which|where)\b.*\b(?:do|does|should|can)|do|does|should|can)\b",
    re.IGNORECASE,
)
_CUE_CHARACTERS = 500  # a question is at the start, and some cues take quadratic time


class Intent(Frozen):
    """`kinds` are those asked for by name.

    `era` is `now`, or else replaced memories may answer: any of the `past`, the one that came
    `before` what the question names, or the one that came `after` it.
    """

    name: str = "general"
    kinds: tuple[str, ...] = ()
    era: str = "now"


def classify(query: str) -> Intent:
    query = query[:_CUE_CHARACTERS]
    name = next((name for name, cue in _INTENTS if cue.search(query)), "general")
    era = next((era for era, cue in _ERAS if cue.search(query)), "now")
    if is_in_the_present(query):  # "how do I get the previous page", "how to delete old logs"
        era = "now"
    if era == "before" and name in ("what", "general"):
        name = "when"
    return Intent(name, tuple(kind for kind, cue in _KINDS if cue.search(query)), era)


def is_in_the_present(query: str) -> bool:
    return bool(_PRESENT.match(query[:_CUE_CHARACTERS]))


def ends_a_noun_with_a_kind(query: str) -> bool:
    """As "firewall rules" does, which may ask for no convention."""
    found = (match for _, cue in _KINDS for match in cue.finditer(query[:_CUE_CHARACTERS]))
    return any(content_terms("".join(query[: match.start()].split()[-1:])) for match in found)


def without_cues(query: str) -> str:
    """The query less the words that only say what sort of answer is wanted."""
    for _, cue in _KINDS:
        query = cue.sub(" ", query)
    return _FRAMING.sub(" ", query)
