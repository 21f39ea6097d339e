"""Reads what was prepared for an agent's hooks, at about the cost of starting Python."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections import namedtuple
from collections.abc import Iterable
from contextlib import suppress

from yaad.config.hook_files import checksum
from yaad.store.parameters import IN_ARRAY, any_of
from yaad.store.provenance import news_since, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FULL_BRIEF, SHORT_BRIEF = "brief", "short brief"  # among the facts
PRECEDENCE = 2**61  # what a card's rank may have on top of its time, and beyond any time
_WAIT_SECONDS = 1.5

# A row of `cards` in schema/shelf.sql.
Card = namedtuple(
    "Card",
    "doc id line section session rank is_yours is_settled vouched severity ground since "
    "is_committed is_local_rule hosts proposal",
)


class Shelf:
    """One workspace's, in one checkout. One that does not exist is empty."""

    def __init__(self, path: str, root: str) -> None:
        self.path = path
        self._root = root
        self._db: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def discard(self) -> None:
        self.close()
        with suppress(OSError):
            os.unlink(self.path)

    def fact(self, name: str) -> Any:
        """None too from a shelf that is damaged, which is discarded."""
        try:
            rows = self._rows("SELECT value FROM facts WHERE name = ?", name)
            return json.loads(rows[0][0]) if rows else None
        except (sqlite3.DatabaseError, ValueError):
            self.discard()
            return None

    def is_current(self) -> bool:
        """Whether it has every claim that the journals have."""
        news = news_since(self.fact("cards"))
        return news is not None and all(each.kind == "event" for each in news)

    def changed_files(self, cards: Iterable[Card] | None = None) -> list[str]:
        """Of those that these cards, or any, were judged by."""
        select = "SELECT DISTINCT path, stamp FROM watches"
        if cards is None:
            stamps = self._rows(select)
        else:
            stamps = self._rows(f"{select} WHERE doc {IN_ARRAY}", [card.doc for card in cards])
        return [path for path, was in stamps if stamp(f"{self._root}/{path}") != was]

    def cards(self, ids: Iterable[str] | None = None) -> list[Card]:
        return self._cards("true") if ids is None else self._cards(f"id {IN_ARRAY}", list(ids))

    def count(self) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM cards"))

    def unsettled(self) -> list[Card]:
        """Those whose lines may change with git's history, though no file does."""
        return self._cards("NOT is_settled")

    def about(self, paths: list[str]) -> list[Card]:
        """Those tied to these files, before those about their folders."""
        areas = {path[:n] for path in paths for n, each in enumerate(path) if each == "/"} | {"."}
        globs = self._rows("SELECT DISTINCT pattern, path FROM places WHERE pattern IS NOT NULL")
        areas |= {glob for pattern, glob in globs for path in paths if re.search(pattern, path)}
        tied = f"doc IN (SELECT doc FROM places WHERE path {IN_ARRAY}) ORDER BY rank DESC"
        return list(dict.fromkeys(self._cards(tied, paths) + self._cards(tied, list(areas))))

    def bans(self) -> list[tuple[str, str, str | None]]:
        """A damaged shelf has none, and is discarded."""
        try:
            return self._rows("SELECT DISTINCT words, path, pattern FROM bans")
        except sqlite3.DatabaseError:
            self.discard()
            return []

    def watching(self, paths: list[str]) -> list[Card]:
        return self._cards(f"doc IN (SELECT doc FROM watches WHERE path {IN_ARRAY})", paths)

    def beside(self, ids: Iterable[str]) -> list[Card]:
        """Those whose lines depend on these other memories."""
        return self._cards(f"doc IN (SELECT doc FROM neighbours WHERE id {IN_ARRAY})", list(ids))

    def outrun(self, since: int) -> list[Card]:
        return self._cards("severity IN ('refuted', 'doubtful') AND since >= ?", since)

    def proposals(self) -> list[Card]:
        """The latest; first those that sound like a rule or a choice."""
        return self._cards("proposal != '' ORDER BY proposal DESC, rank DESC LIMIT 30")

    def behind_brief(self, ids: list[str]) -> list[Card]:
        """Those that a brief shows, and those that it chose its warnings from."""
        return self.cards(ids) + self.outrun(0)

    def matching(self, terms: Iterable[str], limit: int) -> list[tuple[Card, set[str]]]:
        """Best first, each with all its terms."""
        rows = self._rows(
            "SELECT cards.*, terms FROM (SELECT rowid, terms, rank FROM postings "
            "WHERE postings MATCH ? ORDER BY rank LIMIT ?) AS best "
            "JOIN cards ON doc = best.rowid ORDER BY best.rank",
            any_of(terms),
            limit,
        )
        return [(Card(*row[:-1]), set(row[-1].split())) for row in rows]

    def _cards(self, condition: str, *values: object) -> list[Card]:
        return [Card(*row) for row in self._rows(f"SELECT * FROM cards WHERE {condition}", *values)]

    def _rows(self, select: str, *values: object) -> list[Any]:
        if self._db is None:
            if not (os.path.isfile(self.path) and os.path.getsize(self.path)):
                return []
            self._db = sqlite3.connect(self.path, timeout=_WAIT_SECONDS)
        given = [json.dumps(each) if isinstance(each, list) else each for each in values]
        return self._db.execute(select, given).fetchall()


def gist(card: Card) -> str:
    """Changes with what a brief would say of it, or where."""
    return checksum((card.section, card.line))
