"""Prepares what an agent's hooks look up: a card for each claim, and the briefs."""

import re
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from yaad.code.checkout import glob_pattern
from yaad.config.hook_files import checksum
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import StoreError
from yaad.model.hosts import HOST_TOOLS, RULE_FILES
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.operations import now
from yaad.sessions.brief import Layout
from yaad.sessions.tiers import SECTIONS
from yaad.store import provenance
from yaad.store.registry import register
from yaad.store.search_index import Filter
from yaad.store.shelf import Card, Shelf, gist
from yaad.store.shelf_writer import Stock, put_cards, put_fact, writing_shelf
from yaad.store.usage import Usage
from yaad.text.brief_page import Page
from yaad.text.descriptions import bullet
from yaad.text.tokenizer import content_terms

_EXPLAINING = ("decision", "bug")
_RULES = ("convention", "preference", "decision")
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
        self._began = time.time_ns()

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

    def pages(self, layout: Layout, leaving_out: Collection[str]) -> dict[str, Page]:
        """For each host, without the kinds `leaving_out`, and the rules that it has or will get."""
        assessment = layout.assessment

        def is_wanted(host: str, entry: Entry) -> bool:
            if entry.rule_file and (severity := assessment.severity(entry)) != "refuted":
                return bool(_section(entry, severity)) and host not in self._hosts_of(entry)
            return entry.kind not in leaving_out

        if not any(each.rule_file for each in assessment.entries.values()):
            return dict.fromkeys(HOST_TOOLS, layout.page(partial(is_wanted, "")))
        return {host: layout.page(partial(is_wanted, host)) for host in HOST_TOOLS}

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
        stock = [self._card(assessment, entry, earlier.get(entry.id)) for entry in wanted]

        def write(db: sqlite3.Connection) -> None:
            # A part is of no use to a shelf that was erased meanwhile.
            if news is None or db.execute("SELECT 1 FROM facts WHERE name = 'cards'").fetchone():
                put_cards(db, None if news is None else due, stock)
                put_fact(db, "cards", made_from)

        self._put(made_from, write)

    def _card(self, assessment: Assessment, entry: Entry, earlier: Card | None) -> Stock:
        if entry.is_dated:  # nothing refutes it, so its many files need no judging
            memory = Assessment({}).show(replace(entry, snapshots=[]))
            places = [(each.path, each.path) for each in entry.snapshots]
        else:
            memory = assessment.show(entry)
            places = [(each.path, each.target) for each in memory.anchors]
        first = memory.grounds[0] if memory.grounds else None
        ground = checksum((first.path, first.reason, first.after)) if first else ""
        since = provenance.changed_at(f"{self._files.root}/{first.path}") if first else 0
        is_committed = bool(first and first.commit)
        if earlier and earlier.ground == ground:
            since, is_committed = earlier.since, earlier.is_committed
        card = Card(
            doc=None,
            id=entry.id,
            line=bullet(memory),
            section=_section(entry, memory.severity),
            session=(entry.scope == "session" and entry.session) or "",
            rank=entry.at + (entry.kind in _EXPLAINING) * 2**61,
            is_yours=not entry.origin and entry.author in (self._journals.author(), "yaad"),
            is_settled=not memory.severity and all(a.state == "unchanged" for a in memory.anchors),
            vouched=checksum((entry.text, entry.snapshots, entry.basis)),
            severity=memory.severity or "",
            ground=ground,
            since=since,
            is_committed=is_committed,
            is_local_rule=entry.is_local_rule,
            hosts="" if memory.severity == "refuted" else " ".join(self._hosts_of(entry)),
            proposal=("rule" if entry.kind in _RULES else "fact") if entry.proposed else "",
        )
        if entry.proposed:  # it is put to the agent at a stop, and never volunteered
            return Stock(card._replace(severity=""), [], {}, set(entry.contradicts), {}, [])
        return Stock(
            card,
            content_terms(" ".join([memory.text, *(target for _, target in places)])),
            self._watches(assessment, entry),
            {*entry.contradicts, *(each.id for each in _foundations(assessment, entry)[1:])},
            {path: glob_pattern(path) for path, _ in places},
            _bans(assessment, entry),
        )

    def _watches(self, assessment: Assessment, entry: Entry) -> dict[str, str]:
        """A file that changed while it was being judged gets a stamp that nothing matches."""
        judged = [each for each in _foundations(assessment, entry) if not each.is_dated]
        paths = {path for each in judged for path in assessment.standing(each).files}
        paths |= {*RULE_FILES} if entry.rule_file else set()
        files = {path: f"{self._files.root}/{path}" for path in paths}
        stamps = {path: provenance.stamp(file) for path, file in files.items()}
        return {
            path: "?"
            if " " in stamp and provenance.changed_at(files[path]) > self._began
            else stamp
            for path, stamp in stamps.items()
        }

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


def _section(entry: Entry, severity: str | None) -> str:
    if not entry.pinned and (entry.is_from_history or entry.is_disputed or entry.proposed):
        return ""
    if entry.is_local_rule and not entry.pinned and severity != "refuted":
        return ""  # it waits for its folder
    return next(each.title for each in SECTIONS if each.holds(entry, severity))


def _bans(assessment: Assessment, entry: Entry) -> set[tuple[str, str, str | None]]:
    if not entry.avoid:
        return set()
    today = assessment.standing(entry).anchors
    paths = [today[name].path for name in entry.given_anchors() if name in today] or ["."]
    words = [" ".join(re.findall(r"\w+", code)) for code in entry.avoid]
    return {(each, path, glob_pattern(path)) for each in words for path in paths}


def _foundations(assessment: Assessment, entry: Entry) -> list[Entry]:
    """The entry, and all that it rests on."""
    found = {entry.id: entry}
    waiting = [*entry.rests_on]
    for id in waiting:
        if id not in found and id in assessment.entries:
            found[id] = assessment.entries[id]
            waiting += found[id].rests_on
    return list(found.values())
