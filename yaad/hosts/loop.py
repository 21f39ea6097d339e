"""Questions that an agent's loop asks each turn. They use no store and no model."""

import re
from collections.abc import Iterable, Sequence

from yaad.hosts.tools.results import line
from yaad.model.arguments import check_list
from yaad.model.limits import BATCH_NOTES, check_count
from yaad.model.records import Memory, Recall
from yaad.text.budget import count_tokens
from yaad.text.fence import fenced
from yaad.text.tokenizer import content_terms

_LOOKS_BACK = re.compile(
    r"\b(?:last (?:time|week|month|session)|earlier|previously|yesterday|remind me|as usual"
    r"|do you (?:remember|recall)|(?:did|have|had) (?:we|i)|(?:we|you|i) (?:said|decided|agreed))\b"
    r"|上次|之前|以前|记得|昨天|说过",
    re.IGNORECASE,
)
_LASTS = re.compile(
    r"\b(?:i (?:really )?(?:prefer|like|love|dislike|hate|don't like|always|never)"
    r"|we (?:decided|agreed|chose|always|never)|from now on|in (?:the )?future"
    r"|remember (?:that|to))\b|(?:^|[.!:,] |please )(?:always|never(?! mind))\b"
    r"|喜欢|偏好|讨厌|以后|记住|决定",
    re.IGNORECASE,
)
_PLEASANTRIES = frozenset(
    content_terms(
        "ok okay yes yeah sure thanks thank please great good fine hi hello go ahead continue "
        "sounds looks 好的 谢谢 继续 你好"
    )
)
_RECENT_MESSAGES = 6
_NEW_SUBJECT = 0.5  # the share of a message's terms that the recent ones lack


def should_recall(message: str, history: Sequence[str] = ()) -> bool:
    """Whether `message` looks back, or brings up what the last few of `history` did not."""
    if _LOOKS_BACK.search(message):
        return True
    terms = set(content_terms(message)) - _PLEASANTRIES
    recent = check_list("messages", history, BATCH_NOTES)[-_RECENT_MESSAGES:]
    new = terms.difference(*map(content_terms, recent))
    return bool(new) and len(new) >= _NEW_SUBJECT * len(terms)


def should_reflect(message: str, turns_since: int = 0, *, every: int = 6) -> bool:
    """Whether to ask what to remember: `message` states something lasting, or it is time."""
    check_count("every", every, BATCH_NOTES)
    is_question = message.rstrip().endswith(("?", "？"))
    return turns_since >= every or bool(_LASTS.search(message) and not is_question)


def format_for_prompt(found: Recall | Iterable[Memory], *, budget: int = 800) -> str:
    """Those memories that fit in `budget` tokens, fenced as data. Empty if there are none."""
    check_count("The budget", budget, 10**7)
    body = ""
    for memory in (hit.memory for hit in found.hits) if isinstance(found, Recall) else found:
        longer = f"{body}{line(memory)}\n"
        if count_tokens(fenced(longer)) <= budget:
            body = longer
    return body and fenced(body)
