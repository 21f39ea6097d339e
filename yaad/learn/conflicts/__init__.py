"""Spots a likely contradiction from the words. Embeddings cannot: opposites look most alike."""

import re
from functools import lru_cache

from yaad.learn.conflicts.statements import OPPOSITES, Statement, Word, read
from yaad.learn.conflicts.subjects import overlap, own, weight

_CHARACTERS_READ = 600
# Two pieces of work can both be done, one after the other.
_CHORE = re.compile(
    r"\W*(?:\S+[:\]] *|(?:\S+ ){1,3}- )?"
    r"(?:fix|upgrade|update|bump|add|backport|release(?=(?: [\w-]+){1,2} v?\d+\.)"
    r"|revert|remove|increase|reduce|升级|修复)(?![a-z])",
    re.IGNORECASE,
)
_read = lru_cache(maxsize=256)(read)  # a new memory meets each of its neighbours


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
        or _rejects(one, other)
        or _rejects(other, one)
        or (not are_chores and (_changes_a_value(one, other) or _changes_a_name(one, other)))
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
    if any(word.scope for word in rest.left) and not rest.right:  # an exception to the rule
        return False
    return rest.is_one_subject(slack=1 if rest.shared >= 4 else 0)


def _changes_a_value(one: Statement, other: Statement) -> bool:
    """ "timeout is 30s" and "timeout is 60s"."""
    if one.negated or other.negated or one.labels != other.labels or not _changed(one, other):
        return False
    return overlap(one.words, other.words).is_one_subject(slack=1)


def _changed(one: Statement, other: Statement) -> bool:
    left, right = one.values - other.values, other.values - one.values
    return any(_differ(value, rival) for value in left for rival in right)


def _differ(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Of one dimension, and neither a finer form of the other, as 3.12.1 is of 3.12."""
    short, long = sorted((one[1], other[1]), key=len)
    if {one[0], other[0]} <= {"count", "version"} or one[0] == other[0] == "path":
        return short != long and not long.startswith((f"{short}.", f"{short}/"))
    return one[0] == other[0]


def _changes_a_name(one: Statement, other: Statement) -> bool:
    """ "Jobs are queued in Redis" and "Moved the job queue to SQS"."""
    if one.negated or other.negated:
        return False
    announced = one.announces_change or other.announces_change or (one.prefers and other.prefers)
    differing = overlap(one.words, other.words)
    answers = [
        [word for word in words if word.is_name and (word.is_choice or (announced and word.scope))]
        for words in (differing.left, differing.right)
    ]
    if not all(answers) or one.rejected or other.rejected:
        return False
    rest = overlap(_without(one, answers[0]), _without(other, answers[1]))
    if announced:
        return rest.is_one_subject(slack=1)
    # "The app uses X" leaves room for Y. "The app uses X for tests" does not.
    has_purpose = any(word.scope in ("for", "as", "to") for word in one.words + other.words)
    is_open = not has_purpose and any(word.verb == "use" for word in answers[0] + answers[1])
    return rest.shared >= 2 and not rest.most and not is_open


def _takes_the_opposite(one: Statement, other: Statement) -> bool:
    """ "Results are ascending" and "Results are descending"."""
    rest = overlap(one.words, other.words)
    differing = rest.left + rest.right
    is_default = "default" in one.stems & other.stems and len(rest.left) == len(rest.right) == 1
    return (
        not (one.negated or other.negated or _changed(one, other))
        and rest.shared > 0
        and all(word.is_choice for word in differing)
        and (is_default or frozenset(word.stem for word in differing) in OPPOSITES)
    )


def _without(statement: Statement, words: list[Word]) -> list[Word]:
    return [word for word in statement.words if word not in words]


def _rejects(one: Statement, other: Statement) -> bool:
    """Whether `one` says "A instead of B" where `other` asks for B."""
    dropped = (one.rejected - one.stems) & other.stems
    if not dropped or one.negated or other.negated:
        return False
    asked = [word for word in other.words if word.stem not in one.rejected - one.stems]
    offered = [word for word in one.words if word.stem not in other.rejected - other.stems]
    if not own(one.words, other.words):
        return False
    rest = overlap(asked, offered)
    if len(offered) < len(one.words):  # each rejects what the other asks for
        return rest.fewest <= rest.shared and not rest.names_two_things()
    if rest.contrasts():
        return False
    if not rest.left:
        return weight(rest.right) <= 2 + 2 * rest.shared
    if any(word.is_name and word.stem in dropped for word in other.words):
        return rest.shared >= weight(rest.left)  # the name is itself evidence of one subject
    return rest.shared >= max(2, weight(rest.left) + 1)
