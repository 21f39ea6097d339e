"""Whether edits that refute nothing outright are to the lines that a claim speaks of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log1p

from yaad.code.statements import Statement
from yaad.freshness.claims import Claim, terms_in
from yaad.freshness.edits import Edit
from yaad.freshness.passages import Passage, Point
from yaad.freshness.vocabulary import terms_of, terms_of_tokens

# Each signal's weight, from benchmarks/claims.py. Together they must reach 1.
WEIGHTS = {
    "reworded": 3.4,  # the share of the claim's words that an edit brings or takes
    "touched": 1.0,  # the share that is in the edited statement
    "its line": 1.45,  # that statement has all of them
    "excepted": 0.95,  # a new branch, against "only", "never" or "not"
    "excepted in a helper": 1.75,
    "lost by a helper": 0.4,
}
_BRANCHES = frozenset(
    "if elif else elsif unless case when switch match guard except catch rescue @ or || and &&".split()
)
_COMMON = (
    "return none self str string int value key type get set func def class name call use list map"
)
_FAINT = 0.3  # what a word counts that all code has, or that only names the anchor


def weigh(claim: Claim, passages: Sequence[Passage]) -> tuple[bool, list[Point]]:
    """Whether it is in doubt, and the edits that bear on it, strongest first."""
    heard = list(signals(claim, passages))
    heard.sort(key=lambda pair: -_score(pair[1]))
    points = [point for point, each in heard if _score(each) >= _score(heard[0][1]) / 2 > 0]
    return _score(strongest(heard)) >= 1, points


def strongest(heard: Sequence[tuple[Point, dict[str, float]]]) -> dict[str, float]:
    return {name: max((each.get(name, 0) for _, each in heard), default=0) for name in WEIGHTS}


def signals(claim: Claim, passages: Sequence[Passage]) -> Iterator[tuple[Point, dict[str, float]]]:
    own = [each for each in passages if not each.is_used]
    faint = terms_in(_COMMON).union(*(terms_in(each.symbol or "") for each in own))
    for passage in (each for each in passages if each.edits):
        around = [one for each in {*own, passage} if passage.is_used for one in each.old]
        scale = _Scale(claim, passage, around or passage.old, faint)
        for edit in passage.edits:
            yield scale.read(edit)


class _Scale:
    """A word that the claim shares with the code counts less, the more statements have it."""

    def __init__(
        self, claim: Claim, passage: Passage, around: list[Statement], faint: frozenset[str]
    ) -> None:
        self._claim, self._passage, self._faint = claim, passage, faint
        self._holders = Counter(term for each in around for term in self._shared(each))
        self._whole = sum(_FAINT if term in faint else 1 for term in self._holders)
        self._below: dict[Statement, set[str]] = defaultdict(set)
        for each in [*passage.old, *passage.new]:
            for above in each.lineage():
                self._below[above] |= self._shared(each)

    def read(self, edit: Edit) -> tuple[Point, dict[str, float]]:
        claim, passage = self._claim, self._passage
        removed, added = (
            terms_of_tokens(side) & claim.terms for side in (edit.removed, edit.added)
        )
        inside = frozenset().union(*map(self._shared, edit.statements))
        if edit.is_renaming and claim.words.isdisjoint(edit.removed):
            removed = added = inside = frozenset()
        is_exception = bool(claim.absolute) and not _BRANCHES.isdisjoint(edit.added)
        if passage.is_used:
            below = inside.union(*(self._below[each] for each in edit.statements))
            found = {
                "excepted in a helper": is_exception * self._weight(below),
                "lost by a helper": self._weight(removed - added),
            }
        else:
            touched = self._touched(edit, inside)
            found = {
                "reworded": self._weight(added ^ removed) / (self._whole or 1),
                "touched": touched**2,
                "its line": float(touched > 0 and self._is_its_line(edit.before)),
                "excepted": is_exception * (1.0 + claim.is_emphatic),
            }
        changed = edit.removed + edit.added
        keys = [each for each in changed if terms_in(each) & (added ^ removed)] or changed
        return Point(
            passage, edit, self._reason(edit, is_exception, bool(removed - added)), keys
        ), found

    def _touched(self, edit: Edit, inside: frozenset[str]) -> float:
        changed, statement = edit.removed + edit.added, edit.statements[0]
        if edit.is_renaming or (changed and all(t[0] == '"' and " " in t for t in changed)):
            return 0  # the same thing, or a message, in other words
        if not statement.lineage() and statement.symbol == "." and "@" not in changed:
            return self._weight(inside) if len(self._passage.old) == 1 else 0
        if self._whole < 1 and self._passage.symbol:  # it speaks of the whole, in its own words
            edited = sum(each.before is not None for each in self._passage.edits)
            return min(3 * edited / len(self._passage.old), 1) if edit.before else 0
        return self._weight(inside) / (self._whole or 1)

    def _is_its_line(self, statement: Statement | None) -> bool:
        shared = self._shared(statement) if statement else frozenset()
        return shared == self._holders.keys() and len(shared - self._faint) > 1

    def _reason(self, edit: Edit, is_exception: bool, is_reworded: bool) -> str:
        where = self._passage.symbol or (self._passage.now or self._passage.then).path
        if is_exception and not is_reworded:
            return f'{where} has a new case, and the memory says "{self._claim.absolute}"'
        if edit.before and edit.after:
            what = "changed" if edit.removed or edit.added else "reordered"
        else:
            what = "lost" if edit.before else "gained"
        return f"{where} {what} a line that the memory speaks of"

    def _shared(self, statement: Statement) -> frozenset[str]:
        return terms_of(statement) & self._claim.terms

    def _weight(self, terms: Iterable[str]) -> float:
        return sum((_FAINT if t in self._faint else 1) / max(self._holders[t], 1) for t in terms)


def _score(strengths: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * log1p(strength) for name, strength in strengths.items())
