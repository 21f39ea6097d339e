"""Finds, with no model, the sentences of a turn that are worth keeping. It misses rather than guesses."""

import re
from collections.abc import Iterator

from yaad.text.tokenizer import content_terms

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)|^[^\S\n]*>.*?$", re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_LEAD_IN = re.compile(
    r"^(?:[-*] |(?:ok(?:ay)?|no|yes|so|also|and|actually|btw|please|fyi)\b[,:]? +)+", re.IGNORECASE
)
# Such a sentence means nothing, or something else, once its conversation is gone.
_OF_THE_MOMENT = re.compile(
    r"[?？…]|[:：]$|^(?:it|that|they|these|those)\b"
    r"|\b(?:this(?! (?:project|repo\w*|codebase))|these|those|here"
    r"|above|below|for now|right now|just yet|today|at the moment|maybe|perhaps|might|probably"
    r"|not sure|never ?mind|if we|suppose|what if)\b|\b(?:do|use|with|like|did) (?:it|that)\W*$"
    r"|^(?:never|always) (?:seen|heard|had|been|knew|thought|saw"
    r"|\w{2,}[^e]ed(?<!embed)(?<!shred)|happy|glad)\b"
    r"|再说|这个|那个|暂时|也许|可能|吗",
    re.IGNORECASE,
)
# For whose turn, the kind, and the cue. A group named `rest` is kept in place of the sentence.
_CUES = [
    (role, kind, re.compile(cue, re.IGNORECASE))
    for role, kind, cue in (
        *((None, kind, rf"^{kind}: *(?P<rest>.+)") for kind in ("decision", "convention", "bug")),
        ("user", None, r"^(?:remember|keep in mind|note|记住)(?: that |[:：，,] ?)(?P<rest>.+)"),
        (
            "user",
            "convention",
            r"^(?:from now on|going forward|in future|以后|今后)[,，]? ?(?P<rest>.+)",
        ),
        ("user", "convention", r"^(?:we |you should |we should )?(?:always|never|don't ever)\b"),
        ("user", "convention", r"^(?:我们)?(?:永远不要|一律|总是)"),
        ("user", "preference", r"^i (?:really |always )?prefer\b|^我(?:更喜欢|偏好)"),
        ("user", "decision", r"^we (?:now use|use|no longer|don't use|do not use)\b"),
        ("user", "decision", r"^let's (?:go with|use|switch to)\b.*\b(?:for|because|instead of)\b"),
        (
            None,
            "decision",
            r"^we(?:'ve| have)? (?:decided|chose|agreed|switched|went with)\b|^我们决定",
        ),
        (
            "agent",
            "decision",
            r"^(?:i )?(?:decided|chose|went with|opted)\b.*\b(?:because|since)\b",
        ),
        (
            None,
            "bug",
            r"^(?:the )?root cause(?::| was| is| of)|\b(?:was|were) caused by\b|根本原因",
        ),
    )
]
_SHORTEST, _LONGEST = 12, 300  # bytes
_CHATTER = re.compile(
    r"\b(?:i|me|my|you|your|let's|now|done|pass(?:es|ed|ing)?|green|check|make sure|ensure|see)\b",
    re.IGNORECASE,
)
_STATE = re.compile(
    r" (?:is|are|has|have|uses?|needs?|requires?|runs|lives?|expires?|must) |是|使用|需要"
)
_CAUSE = re.compile(
    r"not found|no such|no module|denied|refused|timed? ?out|missing|in use|cannot|unable|not set",
    re.IGNORECASE,
)


def sentences(text: str) -> Iterator[str]:
    """Those that can stand alone."""
    for part in _SENTENCE_END.split(_CODE_BLOCK.sub("\n", text.replace("’", "'"))):
        sentence = _LEAD_IN.sub("", part.replace("**", "").strip())
        if _SHORTEST <= len(sentence.encode()) <= _LONGEST and not _OF_THE_MOMENT.search(sentence):
            yield sentence


def statements(text: str, role: str | None) -> Iterator[tuple[str | None, str]]:
    """Each one's kind, where the cue tells it, and its text."""
    for sentence in sentences(text):
        for speaker, kind, cue in _CUES:
            if (role is None or speaker in (None, role)) and (match := cue.search(sentence)):
                kept = match.groupdict().get("rest") or sentence
                if not content_terms(kept):
                    break
                is_plain = kept.split()[0].isalpha() and kept.split()[0].islower()
                yield kind, kept[0].upper() + kept[1:] if is_plain else kept
                break


def is_assertion(sentence: str) -> bool:
    """Whether it says how something is, rather than asking for work or reporting on it."""
    return bool(_STATE.search(sentence)) and not _CHATTER.search(sentence)


def names_a_cause(failure: str) -> bool:
    return bool(_CAUSE.search(failure))
