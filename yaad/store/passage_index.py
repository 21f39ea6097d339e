"""The code search index."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from posixpath import splitext
from typing import NamedTuple, TypeVar

from yaad.store.disposable import DisposableDatabase
from yaad.store.leads import FIELD_WEIGHTS, PASSAGES_FILE, Leads
from yaad.store.parameters import IN_ARRAY, any_of, array
from yaad.text.tokenizer import TOKENIZER, terms

T = TypeVar("T")
_CHURN_HALF_LIFE = 100  # commits


class Passage(NamedTuple):
    path: str
    name: str
    kind: str
    line: int
    end_line: int
    signature: str = ""
    doc: str = ""


class Source(NamedTuple):
    """A file's passages, each with the terms of its three fields; and the terms of all of it."""

    hash: str
    sort: str
    contents: str
    passages: list[tuple[Passage, list[str]]]


class NewCommit(NamedTuple):
    id: str
    subject: str
    paths: list[str]
    renames: dict[str, str]


class PassageIndex(DisposableDatabase):
    def __init__(self, folder: Path, timeout: float) -> None:
        super().__init__(folder / PASSAGES_FILE, timeout, "schema/passages.sql", TOKENIZER)

    def hashes(self) -> dict[str, str]:
        return dict(self._rows("SELECT path, hash FROM sources"))

    def replace(self, sources: Mapping[str, Source | None]) -> None:
        def write(db: sqlite3.Connection) -> None:
            for path in sources:
                db.execute(
                    "DELETE FROM postings WHERE rowid IN (SELECT rowid FROM passages WHERE path = ?)",
                    (path,),
                )
                db.execute("DELETE FROM passages WHERE path = ?", (path,))
                for table in ("by_path", "by_contents"):
                    own = "rowid IN (SELECT doc FROM sources WHERE path = ?)"
                    db.execute(f"DELETE FROM {table} WHERE {own}", (path,))
                db.execute("DELETE FROM sources WHERE path = ?", (path,))
            for path, source in sources.items():
                if source:
                    insert = "INSERT INTO sources VALUES (NULL, ?, ?, ?)"
                    doc = db.execute(insert, (path, source.hash, source.sort)).lastrowid
                    _post(db, "by_path", doc, " ".join(terms(splitext(path)[0])))
                    _post(db, "by_contents", doc, source.contents)
                    for passage, fields in source.passages:
                        row = db.execute(
                            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", passage
                        ).lastrowid
                        insert = (
                            "INSERT INTO postings (rowid, name, about, body) VALUES (?, ?, ?, ?)"
                        )
                        db.execute(insert, (row, *fields))

        self._use(write)

    def head(self) -> str:
        return self._use(_head, "DEFERRED")

    def add_commits(
        self, after: str, head: str, commits: Sequence[NewCommit], *, afresh: bool
    ) -> None:
        """`commits` are oldest first. Nothing happens if another process has gone on from `after`."""

        def write(db: sqlite3.Connection) -> None:
            if _head(db) != after:
                return
            for table in ("head", "churn", *("commits", "by_subject", "touches") * afresh):
                db.execute(f"DELETE FROM {table}")
            db.execute("INSERT INTO head VALUES (?)", (head,))
            for id, subject, paths, renames in commits:
                rename = "UPDATE OR REPLACE touches SET path = ?2 WHERE path = ?1"
                db.executemany(rename, renames.items())
                if paths:
                    insert = "INSERT INTO commits VALUES (NULL, ?, ?)"
                    doc = db.execute(insert, (id, subject)).lastrowid
                    _post(db, "by_subject", doc, " ".join(terms(subject)))
                    touch = "INSERT OR IGNORE INTO touches VALUES (?, ?)"
                    db.executemany(touch, ((doc, path) for path in paths))
            churn: dict[str, float] = defaultdict(float)
            for commit in Leads(db).newest_commits(10 * _CHURN_HALF_LIFE):
                for path in commit.paths:
                    churn[path] += 0.5 ** (commit.age / _CHURN_HALF_LIFE) / len(commit.paths) ** 0.5
            db.executemany("INSERT INTO churn VALUES (?, ?)", churn.items())

        self._use(write)

    def read(self, look: Callable[[Leads], T]) -> T:
        return self._use(lambda db: look(Leads(db)), "DEFERRED")

    def matching(self, wanted: Sequence[str], limit: int) -> list[tuple[Passage, float]]:
        select = (
            f"SELECT p.*, score FROM (SELECT rowid, -bm25(postings, {FIELD_WEIGHTS}) AS score FROM postings "
            "WHERE postings MATCH ? ORDER BY score DESC LIMIT ?) best JOIN passages p ON p.rowid = best.rowid"
        )
        rows = self._rows(select, any_of(wanted), limit) if wanted else []
        return [(Passage(*row[:-1]), row[-1]) for row in rows]

    def symbols(self, limit: int) -> list[Passage]:
        return [
            Passage(*row)
            for row in self._rows("SELECT * FROM passages WHERE kind != 'text' LIMIT ?", limit)
        ]

    def vectors(self, keys: Iterable[str]) -> dict[str, bytes]:
        return dict(
            self._rows(f"SELECT key, vector FROM vectors WHERE key {IN_ARRAY}", array(keys))
        )

    def keep_vectors(self, vectors: Mapping[str, bytes]) -> None:
        self._use(
            lambda db: db.executemany(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items()
            )
        )


def _post(db: sqlite3.Connection, table: str, doc: int | None, words: str) -> None:
    db.execute(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", (doc, words))


def _head(db: sqlite3.Connection) -> str:
    return "".join(id for (id,) in db.execute("SELECT id FROM head"))
