"""Which statements differ between two versions of some code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from yaad.code.statements import Statement
from yaad.freshness.claims import terms_in

_ALIKE = 0.4  # the share of tokens that makes one statement a rewording of another
_MOST_COMPARED = 300  # in one symbol: beyond it, statements only come and go


class Edit(NamedTuple):
    """With both sides and no token `removed` or `added`, the statement changed its place."""

    before: Statement | None
    after: Statement | None
    removed: list[str]
    added: list[str]
    is_renaming: bool = False  # of a local variable, and nothing else

    @property
    def statements(self) -> list[Statement]:
        return [each for each in (self.before, self.after) if each]


def compare(old: Sequence[Statement], new: Sequence[Statement]) -> list[Edit]:
    """In the order of the file."""
    kept = _pair(old, new, lambda each: (each.symbol, *each.tokens, *_governor(each)))
    edits = list(_reordered(kept))
    for key in (lambda each: (each.symbol, *each.tokens), lambda each: tuple(each.tokens)):
        kept |= _pair(*_unpaired(old, new, kept), key)
    gone, come = _unpaired(old, new, kept)
    reworded = _reworded(gone, come)
    edits += [_edit(each, reworded.get(each)) for each in gone]
    edits += [_edit(None, each) for each in _unpaired(gone, come, reworded)[1]]
    edits = _renamings_marked(edits, old, new)
    return sorted(edits, key=lambda edit: edit.statements[-1].line)


def _renamings_marked(
    edits: list[Edit], old: Sequence[Statement], new: Sequence[Statement]
) -> list[Edit]:
    was, now = ({token for each in side for token in each.tokens} for side in (old, new))
    left = {name for each in old for name in _assigned(each)} - now
    come = {name for each in new for name in _assigned(each)} - was
    return [
        edit._replace(is_renaming=True)
        if len(edit.removed) == len(edit.added) > 0
        and left.issuperset(edit.removed)
        and come.issuperset(edit.added)
        else edit
        for edit in edits
    ]


def _assigned(statement: Statement) -> list[str]:
    tokens = statement.tokens
    end = next((n for n, token in enumerate(tokens) if token in ("=", ":=", "in", "of")), 0)
    return [] if "." in tokens[:end] else tokens[:end]


def _governor(statement: Statement) -> list[str]:
    return next((each.tokens for each in statement.lineage()), [])


def _unpaired(
    old: Sequence[Statement], new: Sequence[Statement], pairs: dict[Statement, Statement]
) -> tuple[list[Statement], list[Statement]]:
    taken = set(pairs.values())
    return [each for each in old if each not in pairs], [each for each in new if each not in taken]


def _pair(
    old: Sequence[Statement], new: Sequence[Statement], key: Callable[[Statement], Hashable]
) -> dict[Statement, Statement]:
    waiting = defaultdict(list)
    for each in reversed(new):
        waiting[key(each)].append(each)
    return {each: twins.pop() for each in old if (twins := waiting.get(key(each)))}


def _reordered(kept: dict[Statement, Statement]) -> Iterator[Edit]:
    """Steps of one block that now run in another order."""
    blocks = defaultdict(list)
    for before, after in kept.items():
        above = next(iter(before.lineage()), None)
        if above and before.symbol and above.symbol == before.symbol:
            blocks[above].append((before, after))
    for pairs in blocks.values():
        order = sorted(pairs, key=lambda pair: pair[1].line)
        if order != pairs and len(pairs) <= _MOST_COMPARED:
            for what, start, end, *_ in SequenceMatcher(None, pairs, order, False).get_opcodes():
                if what != "equal":
                    yield from (Edit(*pair, [], []) for pair in pairs[start:end])


def _reworded(gone: list[Statement], come: list[Statement]) -> dict[Statement, Statement]:
    arrivals = defaultdict(list)
    for each in come:
        arrivals[each.symbol].append((each, _features(each)))
    likeness = []
    for before in gone:
        tokens, rivals = _features(before), arrivals[before.symbol]
        for after, others in rivals if len(rivals) <= _MOST_COMPARED else ():
            share = 2 * len(tokens & others) / (len(tokens) + len(others))
            if share >= _ALIKE and bool(before.lineage()) == bool(after.lineage()):
                likeness.append(
                    (share + (_governor(before) == _governor(after)) / 4, before, after)
                )
    pairs: dict[Statement, Statement] = {}
    taken = set()
    for _, before, after in sorted(likeness, key=lambda each: -each[0]):
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return pairs


def _features(statement: Statement) -> set[str]:
    """Its tokens, and the parts of its names. Every other statement has a `=` or a `.`."""
    tokens = {*statement.tokens} - {"=", ":=", ".", "self", "this"} or {*statement.tokens}
    return {*tokens, *(term for token in tokens if token[0] != '"' for term in terms_in(token))}


def _edit(before: Statement | None, after: Statement | None) -> Edit:
    old, new = (Counter(each.tokens if each else ()) for each in (before, after))
    return Edit(before, after, list(old - new), list(new - old))
