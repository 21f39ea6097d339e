"""What two notes have in common, beyond the words in which anyone states a rule or a choice."""

import re
from functools import lru_cache
from typing import NamedTuple

from yaad.text.tokenizer import content_terms

_CHARACTERS = 600
_FRAMING = frozenset(
    content_terms(
        """use using used always never please ever must now new project repo repository codebase team
        let decided decision chose chosen choose picked agreed went go going switch move adopt
        instead rather prefer stop drop replace longer stick remember note everything everywhere every
        anything thing run keep make sure need one way avoid rule convention forward standard"""
    )
)
# "Use pnpm" and "Install packages with pnpm" give one rule.
TOOLING = frozenset(content_terms("package manager install dependency deps command script tool"))
_NAME = r"(?:the |our |using |use |run )?([\w.+#@/-]{1,60})"
_ABANDONED = re.compile(
    r"\b(?:instead of|rather than|(?:away|moving|moved|switch\w*|migrat\w+)(?: \w+){0,3} from|no longer"
    r"|no more|stop(?:ped)?|drop(?:ped|ping)?|ditch\w*|replac(?:e[ds]?|ing)|abandon\w*|retir(?:ed|ing)"
    rf"|(?:don't|do not|never) (?=use|run))\s{{0,3}}{_NAME}|(?:,| and) (?:not|never) {_NAME}",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:switch|mov|migrat|chang)(?:e|ed|ing)?\b.{0,60}\bto\b|\bnow\b|\binstead\b", re.IGNORECASE
)
_CHOICE = re.compile(r"\b(?:us(?:e|es|ing)|prefer|with|manager|stick to)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|never|no|don't|doesn't|mustn't|avoid|without)\b", re.IGNORECASE)
_REASON = re.compile(r" because | since |, it | as it ", re.IGNORECASE)
_MOSTLY = 0.6


class Gist(NamedTuple):
    """`subject` has the terms that it affirms, less those of its reason."""

    subject: frozenset[str]
    abandoned: frozenset[str]
    terms: frozenset[str]
    is_denial: bool


@lru_cache(maxsize=4096)
def gist(text: str) -> Gist:
    text = text[:_CHARACTERS].replace("’", "'")
    names = " ".join(name for pair in _ABANDONED.findall(text) for name in pair)
    abandoned = frozenset(content_terms(names)) - _FRAMING
    affirmed = re.sub(r"\bmigrat(?:e|ed|ing)\b", " ", _ABANDONED.sub(" ", text))
    subject = frozenset(content_terms(_REASON.split(affirmed)[0])) - _FRAMING
    terms = frozenset(content_terms(affirmed)) - _FRAMING
    return Gist(subject - abandoned, abandoned, terms - abandoned, bool(_DENIAL.search(affirmed)))


def share_a_subject(one: str, other: str) -> bool:
    first, second = gist(one), gist(other)
    return not (first.subject | first.abandoned).isdisjoint(second.subject | second.abandoned)


def overtakes(newer: str, older: str) -> bool:
    """Whether a choice gives up what an older one chose, or moves its subject to something else."""
    new, old = gist(newer), gist(older)
    if old.is_denial or not _CHOICE.search(older):
        return False
    shared = new.subject & old.subject
    is_moved = _CHANGE.search(newer) and shared and new.subject - shared and old.subject - shared
    is_narrow = len(shared) * 3 >= min(len(new.subject), len(old.subject))
    return bool(new.abandoned & old.subject or (is_moved and is_narrow))


def say_the_same(one: str, other: str) -> bool:
    """Whether one adds little or nothing to the other. In doubt they differ."""
    from yaad.text.contradictions import contradicts  # slow to load, and recall does without

    if max(len(one), len(other)) > _CHARACTERS:
        return False
    first, second = gist(one), gist(other)
    are_choices = all(_CHOICE.search(text) for text in (one, other))
    less, more = sorted(
        (g.terms - TOOLING if are_choices else g.terms for g in (first, second)), key=len
    )
    if not (less and less <= more and len(less) >= _MOSTLY * len(more)):
        return False
    is_alike = first.is_denial == second.is_denial and _marks(one) == _marks(other)
    return is_alike and not contradicts(one, other) and _order(one, less) == _order(other, less)


def _marks(text: str) -> set[str]:
    """What the tokenizer passes over, and may be all that tells two notes apart."""
    words = (
        r"\d+|\b(?:before|after|on|off|over|under|up|down|more|only|[b-hj-z])\b|[<>!]=?(?=\s?\d)"
    )
    return set(re.findall(words, text.lower().replace("'", "").replace("’", "")))


def _order(text: str, terms: frozenset[str]) -> list[str]:
    """ "A calls B" is not "B calls A"."""
    return [term for term in content_terms(text) if term in terms]
