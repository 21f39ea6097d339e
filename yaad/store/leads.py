"""What the code search index says of a task's words. A hook reads it too, so this imports little."""

from __future__ import annotations

import json
import math
import sqlite3
from collections import namedtuple
from collections.abc import Iterable, Sequence

from yaad.store.parameters import IN_ARRAY, any_of, array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PASSAGES_FILE = "passages.sqlite"
FIELD_WEIGHTS = "8, 3, 1"  # a word in a passage's name; in its signature, doc or path; in its body
_MANY = 100

# `age` counts the commits since. `paths` are under today's names, and may be gone.
PastCommit = namedtuple("PastCommit", "id subject age paths")


class Leads:
    """Each search gives its best first, with their BM25 scores."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def files(self, postings: str, terms: Sequence[str], limit: int) -> dict[str, float]:
        """`postings` is `by_path` or `by_contents`."""
        join = "JOIN sources ON sources.doc = best.doc"
        return dict(self._best("path, score", postings, "", join, terms, limit))

    def passages(self, terms: Sequence[str], limit: int) -> list[tuple[str, str, float]]:
        """Each with its path, and its name if it is a symbol."""
        columns = "path, iif(kind = 'text', '', name), score"
        join = "JOIN passages ON passages.rowid = best.doc"
        return self._best(columns, "postings", f", {FIELD_WEIGHTS}", join, terms, limit)

    def commits(self, terms: Sequence[str], limit: int) -> list[tuple[PastCommit, float]]:
        scores = dict(self._best("doc, score", "by_subject", "", "", terms, limit))
        found = self._commits(f"doc {IN_ARRAY}", array(scores))
        return [(found[doc], score) for doc, score in scores.items()]

    def newest_commits(self, limit: int) -> list[PastCommit]:
        return list(self._commits("true ORDER BY doc DESC LIMIT ?", limit).values())

    def busiest(self, limit: int) -> list[str]:
        select = (
            "SELECT path FROM sources LEFT JOIN churn USING (path) "
            "ORDER BY sort, weight DESC, path LIMIT ?"
        )
        return [path for (path,) in self._db.execute(select, (limit,))]

    def standing(self, paths: Iterable[str]) -> dict[str, tuple[str, float]]:
        """The sort and the churn of those that are indexed."""
        select = (
            "SELECT path, sort, coalesce(weight, 0) FROM sources LEFT JOIN churn USING (path) "
            f"WHERE path {IN_ARRAY}"
        )
        rows = self._db.execute(select, (array(paths),))
        return {path: (sort, churn) for path, sort, churn in rows}

    def _commits(self, condition: str, value: object) -> dict[int, PastCommit]:
        select = (
            "SELECT doc, id, subject, (SELECT max(doc) FROM commits) - doc, "
            "(SELECT json_group_array(path) FROM touches WHERE touches.doc = commits.doc) "
            f"FROM commits WHERE {condition}"
        )
        return {
            doc: PastCommit(id, subject, age, tuple(json.loads(paths)))
            for doc, id, subject, age, paths in self._db.execute(select, (value,))
        }

    def _best(
        self, columns: str, table: str, weights: str, join: str, terms: Sequence[str], limit: int
    ) -> list[Any]:
        select = (
            f"SELECT {columns} FROM (SELECT rowid AS doc, -bm25({table}{weights}) AS score "
            f"FROM {table} WHERE {table} MATCH ? ORDER BY score DESC, rowid DESC LIMIT ?) AS best "
            f"{join} ORDER BY score DESC"
        )
        rows = self._db.execute(select, (any_of(terms), limit)).fetchall() if terms else []
        # Among few documents no word is rare, so scores are raised to what they would be among many.
        count = f"SELECT count(*) FROM (SELECT 1 FROM {table}_docsize LIMIT {_MANY})"
        scale = _rarest(_MANY) / _rarest(self._db.execute(count).fetchone()[0] or 1)
        return [(*row[:-1], row[-1] * scale) for row in rows]


def _rarest(documents: int) -> float:
    """What FTS5 weighs a word by that only one of them has."""
    return max(1e-6, math.log((documents - 0.5) / 1.5))
