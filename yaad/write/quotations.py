"""Finds where else a journal holds a text that is being purged."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from yaad.model.operations import Operation
from yaad.text.redaction.values import is_scrambled
from yaad.text.tokenizer import content_terms

_MOST = 0.7  # of the terms
_SHORTEST = 8  # characters; a shorter text turns up by chance


class Quotations(NamedTuple):
    """`events` say what the text says. `others` hold it, or a word of it that may be the secret."""

    events: list[str]
    others: list[str]


class _Text:
    def __init__(self, text: str) -> None:
        self.words = _words(text)
        self.terms = set(content_terms(text))
        odd = (each for each in re.findall(r"\w+", text) if is_scrambled(each) or each.isdigit())
        self.odd = {f" {each.casefold()} " for each in odd if len(each) > 3}

    def is_in(self, words: str) -> bool:
        return len(self.words.strip()) >= _SHORTEST and self.words in words

    def has_odd_word_in(self, words: str) -> bool:
        return any(each in words for each in self.odd)

    def is_said_by(self, words: str, terms: set[str]) -> bool:
        """Verbatim, in other words, or in part: an event is cut short, and a prompt is reworded."""
        shared = len(self.terms & terms)
        return (
            self.is_in(words)
            or shared >= max(3, _MOST * len(self.terms))
            or shared >= max(6, _MOST * len(terms))
            or (2 * shared >= len(self.terms) and self.has_odd_word_in(words))
        )


def saying(events: Mapping[str, str], texts: Iterable[str]) -> list[str]:
    """The keys of those `events` that say one of the `texts`."""
    sought = [_Text(text) for text in set(texts)]
    read = {key: (_words(said), set(content_terms(said))) for key, said in events.items()}
    return [key for key in read if any(text.is_said_by(*read[key]) for text in sought)]


def quotations(operations: list[Operation], texts: Iterable[str], workspace: str) -> Quotations:
    sought = [_Text(text) for text in set(texts)]
    founding = [op for op in operations if op.type == "remember"]
    own = {op.memory: op.body for op in founding if op.body.get("workspace", "") == workspace}
    events, others = {}, {}
    for op in operations:
        if op.memory in own:
            said = " ".join(_strings(op))
            words = _words(said)
            terms = set(content_terms(said)) if own[op.memory].get("kind") == "event" else None
            if terms and any(text.is_said_by(words, terms) for text in sought):
                events[op.memory] = op
            elif any(text.is_in(words) or text.has_odd_word_in(words) for text in sought):
                others[op.memory] = op
    return Quotations(list(events), [id for id in others if id not in events])


def _strings(op: Operation) -> Iterator[str]:
    """What people wrote in it."""
    pending = [op.body.get(name) for name in ("metadata", "tags", "topic", "note", "label", "text")]
    while pending:
        if isinstance(value := pending.pop(), str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _words(text: str) -> str:
    """Without case, punctuation and a shell's quoting. Each CJK character is a word."""
    words = re.findall(r"[^\W\u3040-\u9fff]+|\w", text.replace("\\n", " ").casefold())
    return f" {' '.join(words)} "
