"""The brief that opens a session, and the shorter one for a subagent."""

import os
import time

from yaad.config.hook_files import checksum
from yaad.hosts.hook.payloads import Payload
from yaad.hosts.hook.project import Project
from yaad.model.kinds import IN_DOUBT
from yaad.store import provenance
from yaad.store.leads import PASSAGES_FILE
from yaad.store.shelf import FULL_BRIEF, SHORT_BRIEF, Card, gist
from yaad.text.brief_page import PREVIOUS_SESSION, Page

_KEEPS_FOR = 7 * 86_400 * 10**6  # age reorders memories, slowly
_MOST_ADDED = _MOST_WARNINGS = 5


def for_session(project: Project, payload: Payload) -> str:
    project.begin_turn()
    prepared = _Prepared(project, FULL_BRIEF)
    project.stopgap = prepared.page.text if prepared.page else ""
    if not (page := prepared.for_a_new_session()):
        with project.backstage() as backstage:
            page = backstage.opening_brief(project.session or None)[project.host]
    if not os.path.exists(os.path.join(project.files.cache, PASSAGES_FILE)):
        project.leave("search")
    # A host that also runs another's hooks asks twice, under two names.
    marks = ["brief", f"brief for {payload.host}"]
    new = project.untold([*marks, *page.ids])
    return "" if marks[1] in new and marks[0] not in new else page.text


def for_subagent(project: Project, payload: Payload) -> str:
    if not payload.agent:  # the calls until it returns are taken for its own
        project.notes.add(f"subagent {project.began}")
    if not (page := _Prepared(project, SHORT_BRIEF).page):
        with project.backstage() as backstage:
            page = backstage.short_brief()[project.host]
    project.untold(page.ids)
    return page.text if page.ids else ""


class _Prepared:
    """A kept brief. Its `page`, if it has one, is amended to be true of today."""

    def __init__(self, project: Project, name: str) -> None:
        self._project = project
        self._kept = project.shelf.fact(name)
        news = provenance.news_since(self._kept)
        self._news = news or []
        self._written = {each.memory for each in self._news if each.kind != "event"}
        self._changed: list[Card] = []
        self._summaries: set[str] = set()  # those written, which have no cards
        self.page = None if news is None else self._amended()

    def _amended(self) -> Page | None:
        project, kept, news = self._project, self._kept, self._news
        page = Page(**kept["pages"][project.host])
        asked = [*kept["gists"], *page.ids, *self._written]
        found = project.look_up(lambda shelf: shelf.behind_brief(asked), anywhere=True)
        cards, were = {card.id: card for card in found}, kept["gists"]
        self._changed = [card for card in cards.values() if gist(card) != were.get(card.id)]
        claims = {*were, *cards, *(e.memory for e in news if e.kind not in (None, "summary"))}
        self._summaries = self._written - claims
        page.active += project.shelf.count() - kept["cards"]
        shown = [c._replace(section="") if project.host in c.hosts else c for c in self._changed]
        return page if _amend(page, {*were, *self._written} - cards.keys(), shown) else None

    def for_a_new_session(self) -> Page | None:
        """Opens the session, and ends the others. None if the brief has to be made anew."""
        project, page = self._project, self.page
        if not (page and self._is_enough(page)):
            return None
        if not (self._summaries or self._follows_an_open_session()):
            project.notes.open_sitting()
            return page
        with project.backstage() as backstage:
            handover, page.active = backstage.take_over(project.session or None)
        added = [handover] if handover else []
        if self._summaries - {card.id for card in added}:
            return None
        project.leave("shelf")
        return page if _amend(page, {*page.sections[PREVIOUS_SESSION]}, added) else None

    def _is_enough(self, page: Page) -> bool:
        project, kept = self._project, self._kept
        return (
            len(self._written) <= _MOST_ADDED
            and not any(card.session for card in self._changed)
            and project.session not in kept["not_for"]  # it has memories of its own
            and 0 <= time.time_ns() // 1000 - kept["at"] < _KEEPS_FOR
            and kept["rule_files"] == provenance.rule_files(project.files.root)
            and bool(page.ids or not kept["gists"] or page.intro)
            and kept["head"] == provenance.head(project.files.git_dir)
        )

    def _follows_an_open_session(self) -> bool:
        project = self._project
        spoke = {*self._kept["left_open"], *(e.session for e in self._news if e.kind == "event")}
        tags = {checksum((project.workspace, each)) for each in spoke if each}
        return bool((tags | project.spool.sessions()) - {project.tag})


def _amend(page: Page, gone: set[str], changed: list[Card]) -> bool:
    """The last lines make way, since they matter least. False if a pinned one would have to."""
    shown = page.ids
    for lines in page.sections.values():
        for id in [*gone, *(card.id for card in changed)]:
            lines.pop(id, None)
    added = [card for card in changed if card.section]
    added.sort(key=lambda card: (card.severity == "refuted", card.id in shown, card.rank))
    for card in added:
        page.sections[card.section] = {card.id: card.line} | page.sections[card.section]
    pinned, *others = page.sections
    for title in {card.section for card in added if card.severity in IN_DOUBT} - {pinned}:
        page.sections[title] = dict([*page.sections[title].items()][:_MOST_WARNINGS])
    new = {card.id for card in added}
    spare = [(title, id) for title in others for id in page.sections[title] if id not in new]
    while spare and not page.fits:
        title, id = spare.pop()
        del page.sections[title][id]
    return page.fits
