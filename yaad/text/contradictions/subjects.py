"""Decides whether two statements speak of the same thing."""

from collections.abc import Iterable

from yaad.model.frozen import Frozen
from yaad.text.contradictions.statements import Statement, Word

_SHORTEST_ROOT = 4
_BOUNDS = {"minimum", "maximum"}


class Overlap(Frozen):
    """The words that two statements share, and those that each has to itself."""

    shared: float
    left: list[Word]
    right: list[Word]

    @property
    def fewest(self) -> float:
        return min(weight(self.left), weight(self.right))

    @property
    def most(self) -> float:
        return max(weight(self.left), weight(self.right))

    def contrasts(self) -> bool:
        """Whether each fills one slot in its own way: "read timeout" and "connect timeout"."""
        return any(_are_rivals(one, other) for one in self.left for other in self.right)

    def names_two_things(self) -> bool:
        """The plainest contrasts alone, for where the other evidence is strong."""
        return any(_name_two_things(one, other) for one in self.left for other in self.right)

    def is_one_subject(self, *, slack: float) -> bool:
        """One may add detail. Both may have words of their own only within `slack`."""
        if not self.most:
            return self.shared > 0
        if self.fewest > slack or self.contrasts():
            return False
        return self.shared >= max(2 + self.fewest, self.most + 0.5)


def _are_rivals(one: Word, other: Word) -> bool:
    same_place = (one.scope and other.scope) or one.follows == other.follows
    return _name_two_things(one, other) or bool(same_place and one.is_choice == other.is_choice)


def _name_two_things(one: Word, other: Word) -> bool:
    return bool(
        (one.head and one.head == other.head)
        or {one.stem, other.stem} == _BOUNDS
        or (one.is_name and other.is_name and one.is_choice == other.is_choice)
    )


def overlap(one: list[Word], other: list[Word]) -> Overlap:
    left, right = own(one, other), own(other, one)
    return Overlap(min(weight(one) - weight(left), weight(other) - weight(right)), left, right)


def own(words: list[Word], others: list[Word]) -> list[Word]:
    stems = {word.stem for word in others}
    return [
        word
        for word in words
        if word.stem not in stems and not any(_share_a_root(word, other) for other in others)
    ]


def weight(words: Iterable[Word]) -> float:
    return sum({word.stem: word.weight for word in words}.values())


def narrows(statement: Statement, added: list[Word]) -> bool:
    """Whether a whole phrase is added, as in an exception: "not ... on a validation error"."""
    shared = {word.phrase for word in statement.without(added)}
    return any(word.scope and word.phrase not in shared for word in added)


def _share_a_root(one: Word, other: Word) -> bool:
    """As "config" and "configuration" do, which the stemmer leaves apart."""
    short, long = sorted((one.stem, other.stem), key=len)
    is_plain = long.isalpha() and not one.is_name and not other.is_name
    return is_plain and len(short) >= _SHORTEST_ROOT and long.startswith(short)
