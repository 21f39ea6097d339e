"""Decides whether two statements choose different things for one purpose."""

from yaad.text.contradictions.statements import MEANS, Statement, Word
from yaad.text.contradictions.subjects import narrows, overlap, own, weight


def choose_differently(one: Statement, other: Statement) -> bool:
    if one.negated or other.negated:
        return False
    is_replaced = _rejects(one, other) or _rejects(other, one)
    return is_replaced or _swaps(one, other) or _changes_a_name(one, other)


def _swaps(one: Statement, other: Statement) -> bool:
    """ "Speed over safety" and "Safety comes before speed"."""
    if not ((one.behind - other.behind) & other.stems and (other.behind - one.behind) & one.stems):
        return False
    ranked = one.behind | other.behind
    unranked = ([word for word in each.words if word.stem not in ranked] for each in (one, other))
    rest = overlap(*unranked)
    return rest.fewest <= rest.shared + 1 and not rest.names_two_things()


def _rejects(one: Statement, other: Statement) -> bool:
    """Whether `one` says "A instead of B" where `other` asks for B."""
    dropped = one.rejected - one.stems
    ousted = [word for word in other.words if word.stem in dropped]
    if not ousted or not own(one.words, other.words):
        return False
    rest = overlap(other.without(ousted), one.words)
    if _is_one_thing(rest.right) and one.rejected <= other.stems:  # it adds A, and no subject
        if rest.shared:
            return not (one.prefers and narrows(other, rest.left))
        if not one.prefers and any(word.is_choice for word in ousted):
            return True
    is_named = any(word.is_name for word in ousted)  # a name is itself evidence of one subject
    if rest.names_two_things() or (rest.contrasts() and not is_named):
        return False
    if not rest.left:
        return weight(rest.right) <= 2 + 2 * rest.shared
    return rest.shared >= (weight(rest.left) if is_named else max(2, weight(rest.left) + 1))


def _is_one_thing(words: list[Word]) -> bool:
    """One word, or one name of several: "GitHub Actions"."""
    is_one_name = all(word.is_name and word.phrase == words[0].phrase for word in words)
    return is_one_name or weight(words) <= 1


def _changes_a_name(one: Statement, other: Statement) -> bool:
    """ "Jobs are queued in Redis" and "Moved the job queue to SQS"."""
    differing = overlap(one.words, other.words)
    left, right = _answers(differing.left), _answers(differing.right)
    if not left or not right or one.rejected or other.rejected:
        return False
    rest = overlap(one.without(left), other.without(right))
    announced = one.announces_change or other.announces_change
    both_prefer = one.prefers and other.prefers
    has_purpose = any(word.scope in ("for", "as", "to") for word in one.words + other.words)
    named = left[0].is_name + right[0].is_name
    if named and announced:
        # News of a change may name its subject more briefly than the note that it overturns.
        is_brief = not (rest.left if one.announces_change else rest.right)
        return rest.is_one_subject(slack=1) or (is_brief and rest.shared >= rest.most > 0)
    if named and both_prefer:
        return (has_purpose or rest.shared > 1) and rest.is_one_subject(slack=1)
    if rest.most or rest.shared < 2:
        return False
    if both_prefer:
        return has_purpose or rest.shared >= 3
    # "The app uses X" leaves room for Y. "The app uses X for tests" does not.
    if not has_purpose and any(word.verb == "use" for word in left + right):
        return False
    if named == 2:
        return any(word.is_choice for word in left + right)
    is_one_slot = all(word.is_choice and word.scope == left[0].scope for word in left + right)
    return announced or (is_one_slot and bool(left[0].scope))


def _answers(words: list[Word]) -> list[Word]:
    """The words that say which, where or with what: the names among them, if there are any."""
    found = [word for word in words if word.is_choice or (word.is_name and word.scope in MEANS)]
    return [word for word in found if word.is_name] or found
