"""Lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel

from yaad.model.limits import RESULTS

T = TypeVar("T")

_LONGEST_PAGE = 1000


class Page(BaseModel, Generic[T]):
    """`next_offset` is null on the last page."""

    items: list[T]
    next_offset: int | None


@dataclass
class _Window:
    limit: Annotated[int, Query(ge=1, le=_LONGEST_PAGE)] = 50
    offset: Annotated[int, Query(ge=0, lt=RESULTS - _LONGEST_PAGE)] = 0

    @property
    def needed(self) -> int:
        """How many to fetch, to fill the page and to know whether another follows."""
        return self.offset + self.limit + 1

    def of(self, items: Sequence[T]) -> Page[T]:
        end = self.offset + self.limit
        following = end if len(items) > end else None
        return Page(items=list(items[self.offset : end]), next_offset=following)


Window = Annotated[_Window, Depends()]
