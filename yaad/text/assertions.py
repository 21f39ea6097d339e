"""Finds, with no model, the sentences of a turn that may be worth keeping.

It looks widely, and is sure of little: whoever reads a proposal can judge it better than a rule.
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from yaad.model.lazy import pattern
from yaad.text.tokenizer import content_terms


class Assertion(NamedTuple):
    """`kind` is None where the cue does not tell it."""

    text: str
    kind: str | None
    is_sure: bool


def _pattern(text: str) -> re.Pattern[str]:
    return pattern(text, re.IGNORECASE)


_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)|^[^\S\n]*>.*?$", re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])|\n+")
_JOINT = _pattern(
    r"(; | [-–—]{1,2} |, (?:so|but|and) |, (?=(?:can|could|would|will) you\b|please\b))"
)
_LEAD_IN = _pattern(
    r"^(?:[-*] |(?:ok(?:ay)?|no+|nope|yes|so|also|and|but|actually|btw|by the way|please|fyi|oh|again"
    r"|wait|anyway|hey|ugh|hmm+|just so you know|heads[ -]up|one more thing|for the record"
    r"|for context|reminder|important|nah|(?:it )?turns out(?: that)?|change of plans?)\b[,:!]? +"
    r"|from (?:the|that) \w+: "
    r"|(?:that's|this is|i (?:already )?told you|(?:like|as) i said)[^,]{0,30}, ){1,5}"
)
_TASKS = (
    "add|bump|change|check|clean|commit|continue|convert|create|cut|debug|delete|deploy|do|draft|drop|explain"
    "|extract|figure|find|finish|fix|generate|get|give|go|have|help|implement|investigate|let(?!')|list"
    "|look|make|merge|move|open|prepare|pull|push|read|rebase|refactor|remove|rename|replace|rerun"
    "|revert|review|run|see|set|ship|show|split|start|summari[sz]e|take|tell|tidy|try|undo|update"
    "|upgrade|wire|write|i (?:need|want|'d like) (?:a|an|the|you to)|we need|time to|now|then"
    "|(?:can|could|would|will) you"
)
_NO_TASKS = "all|in|on|for|when|if|use|remember|note|keep|avoid|prefer"
_TASK = _pattern(
    rf"(?:let's (?:just )?)?(?:{_TASKS})\b|(?!(?:{_NO_TASKS}) )\w{{1,30}} (?:the|an?|it|them|this|that|up)\b"
)
_STANDING = _pattern(
    r"\b(?:always|never|whenever|every|each time|from now on|going forward|as a rule"
    r"|(?:before|after) (?:you|each|any|\w{3,12}ing)|make sure (?:to|you)|not \w+$)\b"
    r"|^let's (?:just )?(?:go with|use|switch|stick|standardi[sz]e)"
    r"|^(?:commit messages|pull requests|merge commits)"
)
# Such a sentence means nothing, or something else, once its conversation is gone.
_OF_THE_MOMENT = _pattern(
    r"[?？…]|[:：]$|^(?:it|that|they|these|those|this(?! (?:project|repo|codebase|team)))\b"
    r"|\b(?:(?:this|that|the other) (?:one|time)|like this|the other|above|below|for now|right now"
    r"|yet|today|tonight|tomorrow|yesterday|this (?:morning|afternoon|week)|at the moment|meanwhile"
    r"|maybe|perhaps|might|probably|not sure|i (?:think|guess|wonder)|never ?mind|if we|suppose"
    r"|(?:the (?:first|second|third|last)) (?:one|option|approach|way)|option \w|before you finish"
    r"|(?:this|that) (?:change|task|ticket|function)|later|let me|hurry|(?:have|in) a meeting|lunch"
    r"|what if|ugh|lol|thanks?|sorry|no idea|don't (?:worry|bother|know|understand|see|think|get))\b"
    r"|\b(?:do|use|with|like|did) (?:it|that)\W{0,3}$"
    r"|^(?:never|always) (?:the|an?|this|that|so|seen|heard|had|been|knew|thought|saw|happy|glad|fun"
    r"|good|nice|something|got|did|was|felt|met|\w{2,20}[^su]s|\w{2,20}[^e]ed(?<!embed)(?<!shred)|\w{2,20}(?<!br)(?<!str)ing)\b"
    r"|\b(?:is|are|'s|went) (?:still |now |currently |all )?"
    r"(?:red|green|down|broken|failing|flaky|stuck|back|done|fine|behind|passing)\b"
    r"|再说|这个|那个|暂时|也许|可能|吗"
)
# An aside with one of these limits what came before it.
_LIMITS = _pattern(r"for now|today|yet|maybe|perhaps|hurry|i (?:think|guess)")
_POINTS = _pattern(
    r"\b(?:this(?! (?:project|repo|codebase|team))|these|those|here"
    r"|(?:in|from|to|of) that|(?:talk|discuss)ed)\b"
)
_COMPLAINT = _pattern(
    r"^(?:i|i'm|i've|you|you're|why|what|how|nothing|something|there's|there is|got|getting|still)\b"
    r"|\b(?:crash\w*|fail(?:s|ed|ing)?|(?:an|the|this|same) error|broke\w*|wrong|bug|slow|too \w+|off by"
    r"|keeps \w+ing|hangs|looks?|seems?|(?:is|are|'m) \w{2,20}ing|nothing|i swear"
    r"|(?:doesn't|isn't|aren't|won't|didn't|can't|not) (?:work|load|show|start|render)\w*"
    r"|missing|throw\w*|works|great|nice|perfect|good|report(?:s|ed)|was|were|just|again|forever)\b"
    r"|[{}=<>]|\d:\d\d:\d|\.\w{1,4}:\d"
)
# For whose turn, the kind, and the cue. A group named `rest` is kept alone.
_SURE = [
    *((None, kind, rf"^{kind}: *(?P<rest>.+)") for kind in ("decision", "convention", "bug")),
    ("user", None, r"^(?:remember|keep in mind|记住)(?: that |[:：，,] ?)(?P<rest>.+)"),
    (
        "user",
        "convention",
        r"^(?:from now on|going forward|in future|以后|今后)[,，]? ?(?P<rest>.+)",
    ),
    ("user", "convention", r"^(?:we |you should |we should )?(?:always|never|don't ever)\b"),
    ("user", "convention", r"^(?:我们)?(?:永远不要|一律|总是)|\bmust (?:always|never)\b"),
    ("user", "convention", r"\bfrom now on\b|\b(?:is|are) (?:banned|forbidden)\b"),
    ("user", "convention", r"^(?:all|every) .{1,60} must\b|\bthis (?:project|repo\w*) uses\b"),
    ("user", "preference", r"^i (?:really |always )?prefer\b|^我(?:更喜欢|偏好)"),
    ("user", "decision", r"^we (?:now use|use|no longer|don't use|do not use)\b"),
    ("user", "decision", r"^let's (?:go with|use|switch to)\b.*\b(?:for|because|instead of)\b"),
    (
        None,
        "decision",
        r"^we(?:'ve| have)? (?:chose|went with|switched (?:\S+ ){0,3}(?:to|from))\b",
    ),
    (
        None,
        "decision",
        r"^we(?:'ve| have)? (?:decided|agreed) (?:on|against|that|not|to (?:use|go|drop))\b",
    ),
    (None, "decision", r"^我们决定"),
]
_LIKELY = [
    ("agent", "decision", r"^(?:i )?(?:decided|chose|went with|opted)\b.*\b(?:because|since)\b"),
    (None, "decision", r"^we(?:'ve| have)? (?:decided|agreed)\b"),
    ("user", "bug", r"^the (?:bug|problem|issue|cause) was\b"),
    ("agent", "bug", r"\b(?:happened|failed|broke|occurred) because\b"),
    (None, "bug", r"^(?:the )?root cause(?::| was| is| of)|\b(?:was|were) caused by\b|根本原因"),
    ("user", None, r"^note(?: that |: ?)(?P<rest>.+)"),
    (
        "user",
        "preference",
        r"^i(?:'d| would)? (?:really )?(?:like|hate|rather|prefer|don't (?:like|want)|can't stand"
        r"|(?:always |never )?want)\b|^my preference\b",
    ),
    (
        "user",
        "decision",
        r"^(?:let's(?: just)?|we(?:'re|'ve|'ll| are| have| will)?(?: \w+)?) (?:go(?:ing)? with|us(?:e|ing)"
        r"|(?:mov|switch|migrat|dropp?|replac|adopt|ditch|stick|settl|standardi[sz]|retir|deprecat"
        r"|stopp?|pick)(?:e|ed|ing)?)\b",
    ),
    (
        "user",
        "convention",
        r"^(?:don'?t|do not|stop \w+ing|avoid|no|prefer|only|use|keep|we (?:don'?t|do not|only))\b"
        r"|\b(?:always|never|must|mustn't|whenever|ha(?:ve|s) to|not allowed|off[- ]limits"
        r"|from now on|going forward|our (?:convention|rule|policy))\b|必须|不要",
    ),
]
_CUES = [
    (role, kind, cues is _SURE, _pattern(cue))
    for cues in (_SURE, _LIKELY)
    for role, kind, cue in cues
]
_SHORTEST, _LONGEST = 12, 300  # bytes
_FEWEST_TERMS = 3
_PASTED = 1500  # characters: in a longer turn, a sentence with no cue is from a log or a document
_MOST = 8
_CHATTER = _pattern(
    r"\b(?:i|me|my|you|your|let's|now|done|pass(?:es|ed|ing)?|green|check|make sure|ensure|see)\b"
)
_STATE = re.compile(
    r" (?:is|are|has|have|uses?|needs?|requires?|runs|lives?|expires?|must) |是|使用|需要"
)


def sentences(text: str) -> list[str]:
    parts = _SENTENCE_END.split(_CODE_BLOCK.sub("\n", text.replace("’", "'")))
    return [each for part in parts if (each := part.replace("**", "").strip().removeprefix("- "))]


def assertions(text: str, role: str | None) -> list[Assertion]:
    clauses = (each for sentence in sentences(text) for each in _standing_alone(sentence))
    found = (_read(each, role, is_typed=len(text) < _PASTED) for each in clauses)
    return list(islice(filter(None, found), _MOST))


def is_plain_fact(text: str) -> bool:
    """Whether it is one sentence that says how something is, and neither asks nor reports."""
    is_alone = [each for part in sentences(text) for each in _standing_alone(part)] == [text]
    is_telling = is_alone and len(content_terms(text)) >= _FEWEST_TERMS
    return is_telling and bool(_STATE.search(text)) and not _CHATTER.search(text)


def _standing_alone(sentence: str) -> Iterator[str]:
    """The runs of its clauses that neither ask for a piece of work nor belong to the moment."""
    if len(sentence.encode()) > 2 * _LONGEST:
        return
    head, _, aside = sentence.rpartition(", ")
    has_aside = len(head.split()) > _FEWEST_TERMS and "?" not in aside
    # Searched in place, so that `^` does not match: an aside's "it" has its meaning in the head.
    if has_aside and _OF_THE_MOMENT.search(sentence, len(head)):
        sentence = sentence if _LIMITS.search(aside) else head
    parts = ["", *_JOINT.split(sentence)]
    clauses = list(zip(parts[::2], parts[1::2], strict=True))
    is_question = sentence.endswith(("?", "？")) and not _TASK.match(clauses[-1][1])

    def stands(pair: tuple[str, str]) -> bool:
        clause = _LEAD_IN.sub("", pair[1])
        is_task = _TASK.match(clause) and not _STANDING.search(clause)
        return not (is_question or is_task or _OF_THE_MOMENT.search(clause))

    for is_kept, run in groupby(clauses, stands):
        (_, first), *others = run
        text = _LEAD_IN.sub("", first) + "".join(joint + clause for joint, clause in others)
        if is_kept and _SHORTEST <= len(text.encode()) <= _LONGEST:
            yield text


def _read(clause: str, role: str | None, *, is_typed: bool) -> Assertion | None:
    for speaker, kind, is_sure, cue in _CUES:
        if (speaker in (None, role) or (role is None and is_sure)) and (
            match := cue.search(clause)
        ):
            text = match.groupdict().get("rest") or clause
            if not content_terms(text) or _OF_THE_MOMENT.search(text):
                return None
            return Assertion(_capitalised(text), kind, is_sure and not _POINTS.search(text))
    head = clause.partition(", ")[0] if ", " in clause[_SHORTEST:] else clause
    is_telling = len(content_terms(clause)) >= _FEWEST_TERMS and not _COMPLAINT.search(head)
    if role == "user" and is_typed and is_telling:
        kind = "convention" if _STANDING.search(clause) and _TASK.match(clause) else "fact"
        return Assertion(_capitalised(clause), kind, False)
    return None


def _capitalised(text: str) -> str:
    first = text.split()[0].replace("'", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
