"""What every part of the facade shares: the store, and its one kind of error."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

from yaad import learn, recall
from yaad.model.errors import StoreError
from yaad.model.records import Memory
from yaad.projection.store import Store

P = ParamSpec("P")
T = TypeVar("T")
StrPath = str | os.PathLike[str]


def public(method: Callable[P, T]) -> Callable[P, T]:
    """Every error is a YaadError, those of the file system too."""

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(*args, **kwargs)
        except OSError as error:
            raise StoreError(
                f"{error}. Check the path, its permissions and the free space."
            ) from error

    return call


class Base:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def root(self) -> Path:
        return self._store.locations.root

    @property
    def is_in_use(self) -> bool:
        """Whether the project or the user has a journal."""
        return any(journal.exists() for journal in self._store.journals)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Keep the graph open across calls, for loops. Other processes wait meanwhile."""
        with self._store.cache().hold():
            yield self

    def _written(self, id: str) -> Memory:
        return recall.reading.show_written(self._store, learn.ledger.find(self._store, id))
