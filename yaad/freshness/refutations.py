"""A name, value or piece of code that a claim states, and that the code no longer has.

A refutation fails commits, so each rule holds back where there is another explanation.
"""

from collections.abc import Callable, Iterator, Sequence

from yaad.code.statements import Statement
from yaad.freshness.claims import Claim, is_shaped_like_code, number, words_in
from yaad.freshness.edits import Edit
from yaad.freshness.passages import Passage, Point
from yaad.freshness.vocabulary import terms_of, terms_of_tokens, words_of

_TRUTHS = {
    "true": {"true", "on", "enabled"},
    "false": {"false", "off", "disabled"},
}
_TELLING_NUMBER = 3  # smaller ones come and go in all code
_SHORTEST_VALUE = 3


def refutations(
    claim: Claim, passages: Sequence[Passage], reach: Callable[[], list[Statement]]
) -> list[Point]:
    """`reach` gives today's code with its helpers: what moved into one of those has not gone."""
    found = []
    for passage in passages:
        for edit in passage.edits:
            if edit.before and edit.removed:
                facts = [
                    *_lost_values(claim, passage, edit, edit.before, reach),
                    *_lost_code(claim, passage, edit, edit.before, reach),
                ]
                found += [Point(passage, edit, reason, keys) for reason, keys in facts[:1]]
    return found


def _lost_code(
    claim: Claim,
    passage: Passage,
    edit: Edit,
    before: Statement,
    reach: Callable[[], list[Statement]],
) -> Iterator[tuple[str, list[str]]]:
    removed = set(words_of(edit.removed))
    for name in claim.names:
        if passage.is_used and not is_shaped_like_code(name):
            continue
        if name in removed and not any(name in words_of(each.tokens) for each in reach()):
            heir = _replacement(edit, name)
            yield f"`{name}` is now `{heir}`" if heir else f"`{name}` is gone", [name]
    for phrase in claim.phrases:
        if any(phrase in token for token in edit.removed if token[0] == '"') and not any(
            phrase in token for each in reach() for token in each.tokens
        ):
            yield f'"{phrase}" is gone', [phrase]
    for snippet in claim.snippets:
        words = words_of([snippet])
        if len(words) > 1 and removed.intersection(words) and _has(before, words):
            is_left = any(_has(each, words) for each in reach())
            if not is_left:
                yield f"`{snippet}` is gone", sorted(removed.intersection(words))


def _lost_values(
    claim: Claim,
    passage: Passage,
    edit: Edit,
    before: Statement,
    reach: Callable[[], list[Statement]],
) -> Iterator[tuple[str, list[str]]]:
    def bearing(statement: Statement) -> int:
        around = [statement, *statement.lineage()[:1]]
        return len((frozenset().union(*map(terms_of, around)) & claim.terms) - values)

    def is_unrivalled(value: str) -> bool:
        """Where the value is left elsewhere, the claim may be speaking of that place."""
        rivals = [each for each in reach() if value in words_of(each.tokens)]
        return all(bearing(each) < bearing(before) for each in rivals)

    removed, added = words_of(edit.removed), words_of(edit.added)
    values = terms_of_tokens(word for word in removed if number(word))
    numbers = [word for word in added if number(word) and word not in removed]
    for value in claim.values.intersection(removed).difference(added):
        is_telling = not value.isdigit() or int(value[:9]) >= _TELLING_NUMBER
        if numbers and (is_telling or bearing(before)) and is_unrivalled(value):
            yield f"{value} is now {numbers[0]}", [value, numbers[0]]
        elif is_telling and not any(value in words_of(each.tokens) for each in reach()):
            yield f"{value} is gone", [value]
    if not edit.after or len(edit.removed) != 1 or len(edit.added) != 1:
        return
    (was,), (now,) = edit.removed, edit.added
    said = {word.lower() for word in claim.words}
    if {was.lower(), now.lower()} == _TRUTHS.keys():
        is_named = any(word in claim.words for word in words_of(before.tokens) if word != was)
        if is_named and said & _TRUTHS[was.lower()] and not said & _TRUTHS[now.lower()]:
            yield f"{was} is now {now}", [was, now]
    elif not passage.then.is_code or was[0] == now[0] == '"':
        # In code the whole value must be stated. A setting's key says enough about its words.
        words = [word for word in words_in(was) if word not in words_in(now)]
        is_whole = all(word.lower() in said for word in words_in(was))
        is_keyed = not passage.then.is_code and terms_of_tokens(before.tokens[:1]) & claim.terms
        lost = [word for word in words if word.lower() in said and not number(word)]
        is_stated = lost and len(was.strip('"')) >= _SHORTEST_VALUE and (is_whole or is_keyed)
        if is_stated and is_unrivalled(lost[0]):
            yield f"{was} is now {now}", lost[:1]


def _replacement(edit: Edit, name: str) -> str | None:
    is_swap = edit.removed == [name] and len(edit.added) == 1 and edit.added[0].isidentifier()
    return edit.added[0] if is_swap else None


def _has(statement: Statement, words: list[str]) -> bool:
    """In that order, in it or in it and the one that governs it."""
    around = [*statement.lineage()[:1], statement]
    rest = iter(words_of(token for each in around for token in each.tokens))
    return all(word in rest for word in words)
