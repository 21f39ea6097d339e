"""The search index: postings, vectors, the columns that filters need, and each record."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from yaad.model.entry import Entry
from yaad.model.frozen import Frozen
from yaad.model.kinds import SCOPES
from yaad.store.parameters import IN_ARRAY, any_of, array
from yaad.store.sqlite import connect, ensure_disposable_schema, transaction
from yaad.text.tokenizer import TOKENIZER, terms

_CARD = "m.doc, m.id, m.kind, m.status, m.at, m.session, m.author, m.activity"
OVERFETCH = 2  # enough for the usual filter, which drops few
_FEW = 100


class Card(NamedTuple):
    """What ranking knows of a memory before its whole record is read."""

    doc: int
    id: str
    kind: str
    status: str
    at: int
    session: str
    author: str
    is_activity: bool

    @property
    def is_in_a_conversation(self) -> bool:
        return self.kind == "event" and bool(self.session)


Scored = list[tuple[Card, float]]


def best_first(found: Scored, limit: int) -> Scored:
    return sorted(found, key=lambda pair: (-pair[1], -pair[0].at))[:limit]


class Filter(Frozen):
    """A memory must have one of the `kinds`, `scopes` and `authors`, and all of the `tags`."""

    workspace: str
    statuses: Sequence[str] = ("active",)
    kinds: Sequence[str] = ()
    scopes: Sequence[str] = ()
    tags: Sequence[str] = ()
    authors: Sequence[str] = ()
    since: int | None = None
    until: int | None = None
    role: str | None = None

    def sql(self) -> tuple[str, list[Any]]:
        # The plus signs keep SQLite from scanning by these columns' indexes.
        clauses = ["+m.workspace = ?"]
        values: list[Any] = [self.workspace]
        for column, allowed in (
            ("status", self.statuses),
            ("kind", self.kinds),
            ("scope", self.scopes),
            ("author", self.authors),
            ("role", [self.role] if self.role else []),
        ):
            if allowed:
                clauses.append(f"+m.{column} IN ({', '.join('?' * len(allowed))})")
                values += allowed
        for tag in self.tags:
            clauses.append("EXISTS (SELECT 1 FROM json_each(m.tags) WHERE value = ?)")
            values.append(tag.casefold())
        for compare, moment in ((">=", self.since), ("<", self.until)):
            if moment is not None:
                clauses.append(f"+m.at {compare} ?")
                values.append(moment)
        return " AND ".join(clauses), values


class SearchIndex:
    """A file in the cache, or with no `path`, an index in memory that lives for one call."""

    def __init__(self, path: Path | None) -> None:
        self.db = connect(path)
        try:
            self.db.execute("PRAGMA synchronous = OFF")  # the seal covers a loss of power
            self.db.execute("PRAGMA mmap_size = 268435456")
            ensure_disposable_schema(self.db, "schema/search.sql", TOKENIZER)
        except sqlite3.Error:
            self.db.close()
            raise

    def fact(self, name: str) -> str:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_fact(self, name: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def update(self, entries: Iterable[Entry], position: str) -> None:
        with transaction(self.db):
            # Apart, since FTS5 writes out what it has gathered at each statement on another table.
            postings = [self._put(entry) for entry in entries]
            self.db.executemany("INSERT INTO postings (rowid, terms) VALUES (?, ?)", postings)
            self.set_fact("position", position)

    def matching(
        self, words: Sequence[str], only: Filter, limit: int, *, most_pass: bool = True
    ) -> Scored:
        """Memories with any of the terms, best BM25 score first.

        `most_pass` is the caller's guess that the filter drops few of the best.
        """
        if not words:
            return []
        if most_pass:  # filtering after the cut is twice as quick, and nearly always leaves enough
            best = "SELECT rowid, -bm25(postings) AS score FROM postings WHERE postings MATCH ?"
            cut = f"{best} ORDER BY score DESC, rowid DESC LIMIT {limit * OVERFETCH:d}"
            scores = dict(self.db.execute(cut, [any_of(words)]))
            found = [(card, scores[card.doc]) for card in self.cards_of_docs(scores, only)]
            if len(found) >= limit or len(scores) < limit * OVERFETCH:
                return best_first(found, limit)
        where, values = only.sql()
        rows = self.db.execute(
            f"SELECT {_CARD}, -bm25(postings) AS score "
            "FROM postings CROSS JOIN memories m ON m.doc = postings.rowid "
            f"WHERE postings MATCH ? AND {where} ORDER BY score DESC, m.at DESC LIMIT ?",
            [any_of(words), *values, limit],
        )
        return [(Card(*row[:-1]), row[-1]) for row in rows]

    def size(self) -> int:
        return int(self.db.execute("SELECT max(doc) FROM memories").fetchone()[0] or 0)

    def count(self, workspace: str) -> int:
        select = "SELECT count(*) FROM memories WHERE workspace = ? AND status = 'active'"
        return int(self.db.execute(select, (workspace,)).fetchone()[0])

    def frequencies(self, words: Sequence[str]) -> dict[str, int]:
        """How many memories hold each term."""
        select = f"SELECT term, doc FROM vocabulary WHERE term {IN_ARRAY}"
        return dict.fromkeys(words, 0) | dict(self.db.execute(select, [array(words)]))

    def telling(self, words: Sequence[str], least: int = 2) -> list[str]:
        """Of those that at `least` so many hold, the rare or else the rarest: quick to search for."""
        counts = self.frequencies(words)
        shared = sorted((word for word in counts if counts[word] >= least), key=counts.__getitem__)
        return [word for word in shared if counts[word] <= _FEW] or shared[:1]

    def terms_of(self, docs: Iterable[int]) -> dict[int, list[str]]:
        select = f"SELECT rowid, terms FROM postings WHERE rowid {IN_ARRAY}"
        return {doc: words.split() for doc, words in self.db.execute(select, [array(docs)])}

    def sessions(self, workspace: str) -> dict[str, int]:
        """The time of each session's latest memory, its summary aside."""
        select = (
            "SELECT session, max(iif(kind = 'summary', 0, at)) FROM memories "
            "WHERE workspace = ? AND session != '' GROUP BY session"
        )
        return dict(self.db.execute(select, (workspace,)))

    def in_session(self, workspace: str, session: str) -> list[str]:
        select = f"SELECT id FROM memories WHERE workspace = ? AND scope {IN_ARRAY} AND session = ?"
        return [id for (id,) in self.db.execute(select, (workspace, array(SCOPES), session))]

    def authors(self) -> list[str]:
        return [name for (name,) in self.db.execute("SELECT name FROM authors")]

    def cards(self, ids: Iterable[str], only: Filter) -> dict[str, Card]:
        """Those of `ids` that pass the filter."""
        return {card.id: card for card in self._select(f"m.id {IN_ARRAY}", [array(ids)], only)}

    def cards_of_docs(self, docs: Iterable[int], only: Filter) -> list[Card]:
        return self._select(f"m.doc {IN_ARRAY}", [array(docs)], only)

    def docs(self, only: Filter) -> list[int]:
        where, values = only.sql()
        return [
            doc for (doc,) in self.db.execute(f"SELECT doc FROM memories m WHERE {where}", values)
        ]

    def newest(self, only: Filter, limit: int) -> list[Card]:
        return self._select("true", [], only, f"ORDER BY m.at DESC LIMIT {limit:d}")

    def first_page(self, only: Filter, limit: int) -> list[Card]:
        """As `newest`, with those of one time in the order of a listing."""
        return self._select("true", [], only, f"ORDER BY m.at DESC, m.id DESC LIMIT {limit:d}")

    def foremost(self, workspace: str, kinds: Sequence[str], limit: int) -> set[str]:
        """The newest active memories of each kind, and of the pinned, anchored and session-scoped."""
        by_kind = [("workspace = ? AND status = 'active' AND kind = ?", [kind]) for kind in kinds]
        marked: list[tuple[str, list[str]]] = [
            (f"+workspace = ? AND +status = 'active' AND {mark}", [])
            for mark in ("pinned", "anchored", "scope = 'session'")
        ]
        found = set()
        for where, values in by_kind + marked:
            select = f"SELECT id FROM memories WHERE {where} ORDER BY at DESC LIMIT ?"
            found |= {id for (id,) in self.db.execute(select, [workspace, *values, limit])}
        return found

    def refutable(self) -> list[str]:
        """Those that the checkout may have something to say about."""
        return [id for (id,) in self.db.execute("SELECT id FROM memories WHERE refutable")]

    def forbidding(self) -> list[str]:
        """Those that have code to avoid."""
        return [id for (id,) in self.db.execute("SELECT id FROM memories WHERE forbids")]

    def texts(self, ids: Iterable[str]) -> dict[str, str]:
        select = f"SELECT id, text FROM memories JOIN texts USING (doc) WHERE id {IN_ARRAY}"
        return dict(self.db.execute(select, [array(ids)]))

    def records(self, ids: Iterable[str]) -> list[tuple[str, str, str]]:
        select = f"SELECT id, text, record FROM memories JOIN texts USING (doc) WHERE id {IN_ARRAY}"
        return self.db.execute(select, [array(ids)]).fetchall()

    def all_records(self) -> list[tuple[str, str, str]]:
        return self.db.execute(
            "SELECT id, text, record FROM memories JOIN texts USING (doc)"
        ).fetchall()

    def beside(self, ids: Collection[str], *, later: bool) -> dict[str, str]:
        """Each memory's next or previous one in the timeline of its scope and session."""
        compare, order = (">", "ASC") if later else ("<", "DESC")
        rows = self.db.execute(
            "SELECT m.id, (SELECT n.id FROM memories n "
            "  WHERE (n.workspace, n.scope, n.session) = (m.workspace, m.scope, m.session) "
            f" AND (n.at, n.id) {compare} (m.at, m.id) ORDER BY n.at {order}, n.id {order} LIMIT 1)"
            f" FROM memories m WHERE m.id {IN_ARRAY}",
            [array(ids)],
        )
        return {one: other for one, other in rows if other}

    def _select(
        self, condition: str, given: list[Any], only: Filter, order: str = ""
    ) -> list[Card]:
        where, values = only.sql()
        select = f"SELECT {_CARD} FROM memories m WHERE {condition} AND {where} {order}"
        return [Card(*row) for row in self.db.execute(select, given + values)]

    def _put(self, entry: Entry) -> tuple[int | None, str]:
        """Returns its doc and its terms."""
        tags = array(tag.casefold() for tag in entry.tags)
        known = self.db.execute(
            "SELECT doc, text FROM memories JOIN texts USING (doc) WHERE id = ?", (entry.id,)
        ).fetchone()
        doc, text = known or (None, None)
        has_vector = "SELECT 1 FROM vectors WHERE doc = ?"
        embedded = text == entry.text and self.db.execute(has_vector, (doc,)).fetchone()
        columns = [entry.workspace, entry.scope, entry.kind, entry.status, entry.at]
        session = "" if entry.origin else entry.session or ""  # a teammate's is none of ours
        columns += [
            session,
            entry.author or "",
            entry.role,
            tags,
            entry.pinned,
            bool(entry.snapshots),
        ]
        columns += [bool(entry.snapshots) or (entry.is_refutable and entry.basis != [])]
        columns += [entry.kind == "event" and "action" in entry.metadata, bool(entry.avoid)]
        doc = self.db.execute(
            f"INSERT OR REPLACE INTO memories VALUES (?, ?, {'?, ' * len(columns)}?)",
            (doc, entry.id, *columns, bool(embedded)),
        ).lastrowid
        if entry.author:
            self.db.execute("INSERT OR IGNORE INTO authors VALUES (?)", (entry.author,))
        stored = (doc, entry.text, entry.to_record())
        self.db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", stored)
        if known and text != entry.text:
            self.db.execute("DELETE FROM vectors WHERE doc = ?", (doc,))
        words = " ".join(terms(" ".join([entry.text, *entry.tags, entry.topic or ""])))
        if known:
            self.db.execute("DELETE FROM postings WHERE rowid = ?", (doc,))
        return doc, words
