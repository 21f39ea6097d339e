"""Writes the shelf that an agent's hooks read."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from yaad.store.parameters import IN_ARRAY, array
from yaad.store.shelf import Card
from yaad.store.sqlite import connect, delete_database, ensure_disposable_schema, transaction

_BY_CARD = {
    "postings": "rowid",
    **dict.fromkeys(("watches", "neighbours", "places", "bans", "cards"), "doc"),
}


class Stock(NamedTuple):
    """A card, with its rows in the other tables of schema/shelf.sql."""

    card: Card
    terms: list[str]
    watches: Mapping[str, str]
    neighbours: Collection[str]
    places: Mapping[str, str | None]
    bans: Collection[tuple[str, str, str | None]]


@contextmanager
def writing_shelf(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, in a file that only the user can read. A damaged one is replaced."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    try:
        db = _open(path)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        delete_database(path)
        db = _open(path)
    with closing(db), transaction(db):
        yield db


def put_fact(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))


def put_cards(db: sqlite3.Connection, ids: Collection[str] | None, stock: Sequence[Stock]) -> None:
    """In place of the cards of these `ids`, or of all."""
    among = f"IN (SELECT doc FROM cards WHERE id {IN_ARRAY})"
    for table, key in _BY_CARD.items():
        if ids is None:
            db.execute(f"DELETE FROM {table}")
        else:
            db.execute(f"DELETE FROM {table} WHERE {key} {among}", (array(ids),))
    (last,) = db.execute("SELECT coalesce(max(doc), 0) FROM cards").fetchone()
    numbered = list(enumerate(stock, last + 1))
    rows: dict[str, list[tuple[object, ...]]] = {
        "cards": [(doc, *each.card[1:]) for doc, each in numbered],
        "postings (rowid, terms)": [(doc, " ".join(each.terms)) for doc, each in numbered],
        "watches": [(*file, doc) for doc, each in numbered for file in each.watches.items()],
        "neighbours": [(id, doc) for doc, each in numbered for id in each.neighbours],
        "places": [(p, doc, regex) for doc, each in numbered for p, regex in each.places.items()],
        "bans": [(*ban, doc) for doc, each in numbered for ban in each.bans],
    }
    for table, own in rows.items():
        if own:
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(own[0]))})", own)


def _open(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(0o600)
    db = connect(path)
    try:
        db.execute("PRAGMA synchronous = OFF")
        ensure_disposable_schema(db, "schema/shelf.sql")
    except sqlite3.Error:
        db.close()
        raise
    return db
