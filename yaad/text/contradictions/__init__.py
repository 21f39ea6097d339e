"""Spots a likely contradiction from the words. Embeddings cannot: opposites look most alike."""

import re
from functools import lru_cache

from yaad.text.contradictions.choices import choose_differently
from yaad.text.contradictions.statements import OPPOSITES, SETTINGS, Statement, read
from yaad.text.contradictions.subjects import narrows, overlap

_CHARACTERS_READ = 600
# Two pieces of work can both be done, one after the other.
_CHORE = re.compile(
    r"\W{0,20}(?:(?:\S+ )?\S+[:\]] *|(?:\S+ ){1,3}- )?"
    r"(?:fix|upgrade|update|bump|add|backport|release(?=(?: [\w-]+){1,2} v?\d+\.)"
    r"|replace|revert|remove|increase|reduce|升级|修复)(?![a-z])",
    re.IGNORECASE,
)
_read = lru_cache(maxsize=2**14)(read)  # in a backlog, each text is the neighbour of many


def contradicts(newer: str, older: str) -> bool:
    """Whether they cannot both hold. When in doubt it says no: a false alarm costs more."""
    new, old = _read(newer[:_CHARACTERS_READ]), _read(older[:_CHARACTERS_READ])
    if not new or not old or new == old or _name_different_things(new, old):
        return False
    are_chores = bool(_CHORE.match(newer) and _CHORE.match(older))
    pairs = [(new[0], each) for each in old] + [(each, old[0]) for each in new[1:]]
    if overlap(new[0].words, old[0].words).is_one_subject(slack=0):
        pairs = [(one, other) for one in new for other in old]
    return any(
        _denies(one, other)
        or _takes_the_opposite(one, other)
        or (not are_chores and (_changes_a_value(one, other) or choose_differently(one, other)))
        for one, other in pairs
    )


def _name_different_things(new: list[Statement], old: list[Statement]) -> bool:
    one, other = ({label for each in text for label in each.labels} for text in (new, old))
    return bool(one - other and other - one)


def _denies(one: Statement, other: Statement) -> bool:
    """ "Use tabs" and "Do not use tabs"."""
    if one.negated == other.negated or one.labels != other.labels or _changed(one, other):
        return False
    denial, claim = (one, other) if one.negated else (other, one)
    if denial.values - claim.values:  # "Retry uploads", "Do not retry 5 times"
        return False
    rest = overlap(denial.words, claim.words)
    is_exception = narrows(denial, rest.left) or claim.values != denial.values
    if rest.left and not rest.right and is_exception:
        return False
    return rest.is_one_subject(slack=1 if rest.shared >= 4 or rest.most <= 1 else 0)


def _changes_a_value(one: Statement, other: Statement) -> bool:
    """ "timeout is 30s" and "timeout is 60s"."""
    if one.negated or other.negated or one.labels != other.labels or not _changed(one, other):
        return False
    rest = overlap(one.words, other.words)
    left = [word for word in rest.left if word.stem in SETTINGS]
    right = [word for word in rest.right if word.stem in SETTINGS]
    if not (left and right):  # "The batch size is 5" names what "5 in a batch" leaves unsaid
        rest = overlap(one.without(left), other.without(right))
    return rest.is_one_subject(slack=1)


def _changed(one: Statement, other: Statement) -> bool:
    left, right = one.values - other.values, other.values - one.values
    return any(_differ(value, rival) for value in left for rival in right)


def _differ(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Of one dimension, and neither a finer form of the other, as 3.12.1 is of 3.12."""
    short, long = sorted((one[1], other[1]), key=len)
    if {one[0], other[0]} <= {"count", "version"} or one[0] == other[0] == "path":
        return short != long and not long.startswith((f"{short}.", f"{short}/"))
    return one[0] == other[0]


def _takes_the_opposite(one: Statement, other: Statement) -> bool:
    """ "Results are ascending" and "Results are descending"."""
    rest = overlap(one.words, other.words)
    if one.negated or other.negated or _changed(one, other) or not (rest.shared and rest.fewest):
        return False
    left, right = ({word.stem for word in words} for words in (rest.left, rest.right))
    is_default = "default" in one.stems & other.stems and len(left) == len(right) == 1
    are_choices = rest.left[0].is_choice and rest.right[0].is_choice
    are_opposed = is_default or _are_opposed(left, right) or _are_opposed(right, left)
    return are_opposed and (are_choices or (one.prefers and other.prefers))


def _are_opposed(one: set[str], other: set[str]) -> bool:
    is_prefixed = any({prefix + stem for stem in one} == other for prefix in ("un", "in", "non"))
    return is_prefixed or any(one <= pole and other <= opposite for pole, opposite in OPPOSITES)
