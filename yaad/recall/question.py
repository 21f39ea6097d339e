"""A query, read once for all four paths."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from yaad.model import limits
from yaad.model.operations import to_microseconds
from yaad.model.strength import DAY
from yaad.recall.intent import (
    Intent,
    classify,
    ends_a_noun_with_a_kind,
    is_in_the_present,
    without_cues,
)
from yaad.store.search_index import Card, Filter
from yaad.text.dates import Period, find_period
from yaad.text.tokenizer import content_terms, query_terms

_WRITTEN_UP_WITHIN = 7 * DAY  # things are noted after they happen
_LATE = 0.8
_AUTHORSHIP = re.compile(r"\b(?:by|from|did|has)\b|'s\b", re.IGNORECASE)


@dataclass
class Question:
    """`only` says which memories may answer.

    `terms` are searched for; `subject` holds those of them that say what it is about. The kinds
    of its `intent`, its `period` and its `authors` favour memories and exclude none. `places`
    are the files and symbols that it names. `literal` is how it reads if what names a
    period or a kind is only a word, as in "the recent files menu" and "firewall rules".
    A path looks `depth` memories deep, and a cosine below `floor` is no likeness.
    """

    text: str
    terms: list[str]
    subject: list[str]
    intent: Intent
    period: tuple[int, int] | None
    only: Filter
    authors: list[str] = field(default_factory=list)
    places: list[tuple[str, str | None]] = field(default_factory=list)
    literal: Question | None = None
    slack: int = 0  # how long after its period a memory may have been written up
    depth: int = 0
    floor: float = 0.0
    is_poorly_covered: bool = False  # no memory has much of its vocabulary

    @property
    def filters(self) -> list[Filter]:
        """Searched one by one, so that what it favours is not lost below the cut."""
        return [self.only, focus] if (focus := self.focus) else [self.only]

    @property
    def focus(self) -> Filter | None:
        """The memories that it favours in every way, if it favours any."""
        only = self.only
        if self.intent.kinds and not only.kinds:
            only = replace(only, kinds=self.intent.kinds)
        if self.authors:
            only = replace(only, authors=self.authors)
        if self.period:
            start, end = self.period
            only = replace(only, since=max(start, only.since or start), until=end + self.slack)
        return None if only is self.only else only

    def slights(self, card: Card) -> bool:
        """A command or an edit repeats the words of the work, and says nothing about them."""
        asks_what_happened = self.period or self.intent.name == "when"
        return bool(card.is_activity) and not (asks_what_happened or self.only.kinds)

    def timeliness(self, card: Card) -> float:
        """1 within its period, less if written up soon after, and else 0."""
        if not self.period or not self.period[0] <= card.at < self.period[1] + self.slack:
            return 0
        return 1 if card.at < self.period[1] else _LATE

    @property
    def is_only_a_name(self) -> bool:
        """Such as "admin", which may be an author and may be a word."""
        is_bare = not (self.subject or self.period or self.intent.kinds)
        return is_bare and not _AUTHORSHIP.search(self.text)

    def find_authors(self, known: list[str]) -> None:
        """Note those named, in whole or by a first name."""
        asked = set(self.terms)
        for author in known:
            name = content_terms(author)
            if name and (asked.issuperset(name) or (" " in author and name[0] in asked)):
                self.authors.append(author)
                self.subject = [term for term in self.subject if term not in name]


def read_question(query: str, only: Filter, *, steered: bool) -> Question:
    period = find_period(query, datetime.now())
    question = _read(query, period, only, steered)
    if not period and steered and question.subject and ends_a_noun_with_a_kind(query):
        words = content_terms(query)[: limits.QUERY_TERMS]
        intent = replace(question.intent, kinds=())
        question.literal = replace(question, terms=words, subject=words, intent=intent)
    if not period or classify(query).era != "now":
        return question
    is_current = period.end > datetime.now()
    if question.subject and is_in_the_present(query) and re.search(r"(?i)\btoday\W*$", query):
        return replace(question, period=None)  # "how do we deploy today?" means nowadays
    if (is_current and question.subject) or re.search(r"\d", query):
        question.literal = _read(query, None, only, steered)
    return question


def _read(query: str, period: Period | None, only: Filter, steered: bool) -> Question:
    words = period.rest if period else query
    intent = classify(words if period and period.is_strict else query) if steered else Intent()
    if period and intent.era == "now" and period.end <= datetime.now():
        intent = replace(intent, era="past")
    subject = content_terms(without_cues(words) if steered else words)[: limits.QUERY_TERMS]
    terms = subject or ([] if period else query_terms(words)[: limits.QUERY_TERMS])
    question = Question(query, terms, subject, intent, None, only)
    if period:
        question.period = to_microseconds(period.start), to_microseconds(period.end)
        question.slack = _WRITTEN_UP_WITHIN if subject and not period.is_strict else 0
    return question
