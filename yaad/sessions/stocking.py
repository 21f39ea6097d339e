"""Prepares what an agent's hooks look up: a card for each claim, and the briefs."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.hosts import HOST_TOOLS
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.operations import now
from yaad.sessions.cards import CardMaker, section_of
from yaad.sessions.tiers import CANDIDATES, latest_handover
from yaad.store import provenance
from yaad.store.registry import register
from yaad.store.search_index import Filter
from yaad.store.shelf import Card, Shelf, gist
from yaad.store.shelf_writer import put_cards, put_fact, writing_shelf
from yaad.store.usage import Usage
from yaad.text.brief_page import Page
from yaad.text.budget import count_tokens

if TYPE_CHECKING:
    from yaad.sessions.brief import Layout

_EVERYTHING = 10**9
_EVENTS_PASSED = 50  # they change no card, but each hook reads past them


class Stocker:
    """Make it before the `assessor` reads any file, so that a change meanwhile is noticed.

    `hosts_of` gives the hosts that read a rule for themselves.
    """

    def __init__(
        self, projection: Projection, assessor: Assessor, hosts_of: Callable[[Entry], list[str]]
    ) -> None:
        self._hosts_of = hosts_of
        self._projection = projection
        self._assessor = assessor
        self._journals = projection.journals
        self._files = projection.journals.locations.hook_files
        self._shelf = Shelf(self._files.shelf(projection.workspace), self._files.root)
        self._cards = CardMaker(projection.journals, hosts_of)

    def follow_write(self) -> None:
        """So that the next hook has nothing to catch up with. It never fails the write."""
        with suppress(StoreError, sqlite3.Error, OSError), closing(self._shelf):
            news = provenance.news_since(self._shelf.fact("cards"), _EVERYTHING) or []
            if len(news) >= _EVENTS_PASSED or any(each.kind != "event" for each in news):
                self._stock(lambda: ())

    def restock(self, *, after_git: bool = False) -> None:
        """After git has moved, what was in doubt may have a commit to blame, or be elsewhere."""

        def outdated() -> list[str]:
            cards = self._shelf.watching(self._shelf.changed_files())
            return [card.id for card in cards + (self._shelf.unsettled() if after_git else [])]

        self._stock(outdated)

    def pages(self, layout: "Layout", leaving_out: Collection[str]) -> dict[str, Page]:
        """For each host, without the kinds `leaving_out`, and the rules that it has or will get."""
        assessment = layout.assessment

        def is_wanted(host: str, entry: Entry) -> bool:
            if entry.rule_file and (severity := assessment.severity(entry)) != "refuted":
                return bool(section_of(entry, severity)) and host not in self._hosts_of(entry)
            return entry.kind not in leaving_out

        if not any(each.rule_file for each in assessment.entries.values()):
            return dict.fromkeys(HOST_TOOLS, layout.page(partial(is_wanted, "")))
        return {host: layout.page(partial(is_wanted, host)) for host in HOST_TOOLS}

    def handover_card(self, session: str | None, tokens: int) -> Card | None:
        """Of the latest other session, if it takes no more than so many `tokens`."""
        only = Filter(self._projection.workspace, kinds=["summary"])
        summaries = self._projection.read(lambda view: view.newest(only, CANDIDATES))
        if not (entry := latest_handover(summaries, session)):
            return None
        card = self._cards.stock(self._assessor.assess([entry]), entry, None).card
        return card if count_tokens(card.line) <= tokens else None

    def keep_brief(
        self, name: str, make: Callable[[], dict[str, Page]], usage: Usage
    ) -> dict[str, Page]:
        """After `restock`: make a brief for sessions with no memories of their own, and keep it."""
        made_from, head = self._made_from(), provenance.head(self._files.git_dir)
        rule_files = provenance.rule_files(self._files.root)
        pages = make()
        ids = list({id for page in pages.values() for id in page.ids})

        def survey(view: View) -> tuple[list[Entry], dict[str, int]]:
            working = view.newest(Filter(view.workspace, scopes=["session"]), _EVERYTHING)
            handovers = [entry for entry in view.entries(ids).values() if entry.is_handover]
            return working + handovers, view.search.sessions(view.workspace)

        special, spoken = self._projection.read(survey)
        with closing(self._shelf) as shelf:
            behind, count = shelf.behind_brief(ids), shelf.count()
        kept = {
            "pages": {host: vars(page) for host, page in pages.items()},
            "rule_files": rule_files,
            "gists": {card.id: gist(card) for card in behind},
            "cards": count,
            "not_for": sorted({entry.session for entry in special if entry.session}),
            "left_open": [
                s for s, each in usage.sittings().items() if s in spoken and not each.ended
            ],
            "head": head,
            "at": now(),
        }
        with suppress(StoreError):
            self._put(made_from, lambda db: put_fact(db, name, made_from | kept))
        return pages

    def _stock(self, outdated: Callable[[], Collection[str]]) -> None:
        made_from = self._made_from()
        with closing(self._shelf) as shelf:
            try:
                news = provenance.news_since(shelf.fact("cards"), _EVERYTHING)
                claims = [each for each in news or () if each.kind != "event"]
                written = {id for each in claims for id in (each.memory, each.target) if id}
                due = {*written, *outdated(), *(card.id for card in shelf.beside(written))}
                earlier = {card.id: card for card in shelf.cards(None if news is None else due)}
            except sqlite3.DatabaseError:
                shelf.discard()
                news, earlier = None, {}

        def read(view: View) -> dict[str, Entry]:
            only = Filter(view.workspace, kinds=CLAIM_KINDS)
            if news is None:
                return {entry.id: entry for entry in view.newest(only, _EVERYTHING)}
            return view.entries(view.search.cards(due, only))

        entries = self._projection.read(read) if news is None or due else {}
        wanted = [entry for entry in entries.values() if entry.task_state != "done"]
        assessment = self._assessor.assess(wanted)
        stock = [self._cards.stock(assessment, entry, earlier.get(entry.id)) for entry in wanted]

        def write(db: sqlite3.Connection) -> None:
            # A part is of no use to a shelf that was erased meanwhile.
            if news is None or db.execute("SELECT 1 FROM facts WHERE name = 'cards'").fetchone():
                put_cards(db, None if news is None else due, stock)
                put_fact(db, "cards", made_from)

        self._put(made_from, write)

    def _made_from(self) -> dict[str, Any]:
        locations = self._journals.locations
        settings = [str(locations.config), str(locations.user_config)]
        positions = {}
        for journal in self._journals:
            with journal.read() as reader:
                positions[str(journal.path)] = reader.position()
        return {"settings": settings, "setup": provenance.setup(settings), "journals": positions}

    def _put(self, made_from: dict[str, Any], write: Callable[[sqlite3.Connection], None]) -> None:
        folder = Path(self._files.cache)

        def unless_purged(_: object) -> None:
            """Under the cache's lock, a purge is either in the journal, or has yet to erase this."""
            news = provenance.news_since(made_from)
            if news is not None and all(each.type != "purge" for each in news):
                with writing_shelf(Path(self._shelf.path)) as db:
                    write(db)

        register(self._journals.user.path.with_name("caches"), folder)
        self._projection.cache(folder).run(unless_purged)
