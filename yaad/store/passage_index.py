"""The code search index."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from yaad.store.disposable import DisposableDatabase
from yaad.store.sqlite import IN_ARRAY, any_of, array
from yaad.text.tokenizer import TOKENIZER

_FIELD_WEIGHTS = "8, 3, 1"  # a word in the name, in the signature, doc or path, in the body


class Passage(NamedTuple):
    path: str
    name: str
    kind: str
    line: int
    end_line: int
    signature: str = ""
    doc: str = ""


class Source(NamedTuple):
    """A file's passages, each with the terms of its three fields."""

    hash: str
    passages: list[tuple[Passage, list[str]]]


class PassageIndex(DisposableDatabase):
    def __init__(self, folder: Path, timeout: float) -> None:
        super().__init__(folder / "passages.sqlite", timeout, "schema/passages.sql", TOKENIZER)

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
                db.execute("DELETE FROM sources WHERE path = ?", (path,))
            for path, source in sources.items():
                if source:
                    db.execute("INSERT INTO sources VALUES (?, ?)", (path, source.hash))
                    for passage, fields in source.passages:
                        row = db.execute(
                            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", passage
                        ).lastrowid
                        insert = (
                            "INSERT INTO postings (rowid, name, about, body) VALUES (?, ?, ?, ?)"
                        )
                        db.execute(insert, (row, *fields))

        self._use(write)

    def matching(self, terms: Sequence[str], limit: int) -> list[tuple[Passage, float]]:
        select = (
            f"SELECT p.*, score FROM (SELECT rowid, -bm25(postings, {_FIELD_WEIGHTS}) AS score FROM postings "
            "WHERE postings MATCH ? ORDER BY score DESC LIMIT ?) best JOIN passages p ON p.rowid = best.rowid"
        )
        rows = self._rows(select, any_of(terms), limit) if terms else []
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
