"""Spots a likely contradiction from the words. Embeddings cannot: opposites look most alike."""

import re
from functools import lru_cache

from yaad.learn.conflicts.statements import MEANS, OPPOSITES, SETTINGS, Statement, Word, read
from yaad.learn.conflicts.subjects import overlap, own, weight

_CHARACTERS_READ = 600
# Two pieces of work can both be done, one after the other.
_CHORE = re.compile(
    r"\W*(?:(?:\S+ )?\S+[:\]] *|(?:\S+ ){1,3}- )?"
    r"(?:fix|upgrade|update|bump|add|backport|release(?=(?: [\w-]+){1,2} v?\d+\.)"
    r"|replace|revert|remove|increase|reduce|升级|修复)(?![a-z])",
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
        or (not are_chores and _chooses_otherwise(one, other))
        for one, other in pairs
    )


def _chooses_otherwise(one: Statement, other: Statement) -> bool:
    if one.negated or other.negated:
        return False
    is_replaced = _swaps(one, other) or _rejects(one, other) or _rejects(other, one)
    return is_replaced or _changes_a_value(one, other) or _changes_a_name(one, other)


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
    if rest.left and not rest.right and (claim.values - denial.values or _narrows(denial, rest.left)):
        return False
    return rest.is_one_subject(slack=1 if rest.shared >= 4 or rest.most <= 1 else 0)


def _narrows(statement: Statement, added: list[Word]) -> bool:
    """Whether a whole phrase is added, as in an exception: "not ... on a validation error"."""
    shared = {word.phrase for word in _without(statement, added)}
    return any(word.scope and word.phrase not in shared for word in added)


def _changes_a_value(one: Statement, other: Statement) -> bool:
    """ "timeout is 30s" and "timeout is 60s"."""
    if one.labels != other.labels or not _changed(one, other):
        return False
    rest = overlap(one.words, other.words)
    measures = [[word for word in words if word.stem in SETTINGS] for words in (rest.left, rest.right)]
    if rest.is_one_subject(slack=1) or all(measures):
        return rest.is_one_subject(slack=1)
    # "The batch size is 5" names what "5 in a batch" leaves unsaid.
    return overlap(_without(one, measures[0]), _without(other, measures[1])).is_one_subject(slack=1)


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
    if one.rejected or other.rejected:
        return False
    announced = one.announces_change or other.announces_change
    both_prefer = one.prefers and other.prefers
    differing = overlap(one.words, other.words)
    left, right = _answers(differing.left), _answers(differing.right)
    if not left or not right or not (announced or both_prefer or any(word.is_choice for word in left + right)):
        return False
    rest = overlap(_without(one, left), _without(other, right))
    named = sum(any(word.is_name for word in words) for words in (left, right))
    if (announced or both_prefer) and named:
        # News of a change may name its subject more briefly than the note it overturns.
        is_brief = any(each.announces_change and not words for each, words in ((one, rest.left), (other, rest.right)))
        return (rest.is_one_subject(slack=1) and (announced or rest.shared + rest.most > 1)) or (is_brief and rest.shared >= rest.most > 0)
    if rest.most or rest.shared < 2:
        return False
    has_purpose = any(word.scope in ("for", "as", "to") for word in one.words + other.words)
    if both_prefer:
        return has_purpose or rest.shared >= 3
    # "The app uses X" leaves room for Y. "The app uses X for tests" does not.
    if not has_purpose and any(word.verb == "use" for word in left + right):
        return False
    is_one_slot = len({word.scope for word in left + right}) == 1 and bool(left[0].scope)
    return named == 2 or announced or (is_one_slot and all(word.is_choice for word in left + right))


def _answers(words: list[Word]) -> list[Word]:
    """The words that say which, where or with what. Names come before ordinary words."""
    found = [word for word in words if word.is_choice or (word.is_name and word.scope in MEANS)]
    return [word for word in found if word.is_name] or found


def _takes_the_opposite(one: Statement, other: Statement) -> bool:
    """ "Results are ascending" and "Results are descending"."""
    rest = overlap(one.words, other.words)
    if one.negated or other.negated or _changed(one, other) or not (rest.shared and rest.fewest):
        return False
    left, right = ({word.stem for word in words} for words in (rest.left, rest.right))
    is_default = "default" in one.stems & other.stems and len(left) == len(right) == 1
    is_claim = (one.prefers and other.prefers) or (rest.left[0].is_choice and rest.right[0].is_choice)
    return is_claim and (is_default or _are_opposed(left, right) or _are_opposed(right, left))


def _are_opposed(one: set[str], other: set[str]) -> bool:
    is_prefixed = any({prefix + stem for stem in one} == other for prefix in ("un", "in", "non"))
    return is_prefixed or any(one <= pole and other <= opposite for pole, opposite in OPPOSITES)


def _swaps(one: Statement, other: Statement) -> bool:
    """ "Speed over safety" and "Safety comes before speed"."""
    if not ((one.behind - other.behind) & other.stems and (other.behind - one.behind) & one.stems):
        return False
    ranked = one.behind | other.behind
    rest = overlap(*([word for word in each.words if word.stem not in ranked] for each in (one, other)))
    return rest.fewest <= rest.shared + 1 and not rest.names_two_things()


def _without(statement: Statement, words: list[Word]) -> list[Word]:
    return [word for word in statement.words if word not in words]


def _rejects(one: Statement, other: Statement) -> bool:
    """Whether `one` says "A instead of B" where `other` asks for B."""
    dropped = (one.rejected - one.stems) & other.stems
    if not dropped:
        return False
    asked = [word for word in other.words if word.stem not in one.rejected - one.stems]
    if not own(one.words, other.words):
        return False
    rest = overlap(asked, one.words)
    ousted = [word for word in other.words if word.stem in dropped]
    # All that `one` adds is the successor, so it is meant wherever B was the choice.
    if _is_one_thing(rest.right) and one.rejected - one.stems <= other.stems:
        if rest.shared or (any(word.is_choice for word in ousted) and not one.prefers):
            return not _narrows(other, rest.left) or not one.prefers
    if rest.names_two_things() or (rest.contrasts() and not any(w.is_name for w in ousted)):
        return False
    if not rest.left:
        return weight(rest.right) <= 2 + 2 * rest.shared
    if any(word.is_name for word in ousted):
        return rest.shared >= weight(rest.left)  # the name is itself evidence of one subject
    return rest.shared >= max(2, weight(rest.left) + 1)


def _is_one_thing(words: list[Word]) -> bool:
    """One word, or one name of several: "GitHub Actions"."""
    return weight(words) <= 1 or all(word.is_name and word.phrase == words[0].phrase for word in words)
