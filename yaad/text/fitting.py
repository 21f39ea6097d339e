"""Fits the sections of an answer into a number of tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from yaad.text.budget import count_tokens

T = TypeVar("T")

ANSWER_TOKENS = 1000
_FRAME_TOKENS = 70  # for a fence, and for saying how to get the rest
_COUNT = "  and 1,000 more\n"


@dataclass(frozen=True)
class Section(Generic[T]):
    """`items` are best first, and `left_out` counts those that came after them."""

    title: str
    items: Sequence[T]
    left_out: int = 0

    def first(self, count: int | None) -> "Section[T]":
        kept = self.items[:count]
        return replace(self, items=kept, left_out=self.left_out + len(self.items) - len(kept))

    @property
    def rest(self) -> str:
        return f"and {self.left_out:,} more" if self.left_out else ""


def fit(
    sections: Sequence[Section[Any]], text: Callable[[Any], str], tokens: int = ANSWER_TOKENS
) -> list[Section[Any]]:
    """Each keeps its first item. Then whichever has had least gets its next, while there is room.

    So a long section cannot crowd out another, and takes what the short ones leave.
    """
    sections = [each for each in sections if each.items]
    kept = [1] * len(sections)
    spent = [count_tokens(f"{each.title}\n{text(each.items[0])}\n{_COUNT}") for each in sections]
    waiting = [at for at, each in enumerate(sections) if len(each.items) > 1]
    while waiting:
        at = min(waiting, key=spent.__getitem__)
        cost = count_tokens(f"{text(sections[at].items[kept[at]])}\n")
        if has_room := sum(spent) + cost + _FRAME_TOKENS <= tokens:
            kept[at] += 1
            spent[at] += cost
        if not has_room or kept[at] == len(sections[at].items):
            waiting.remove(at)
    return [each.first(count) for each, count in zip(sections, kept, strict=True)]
