"""The brief that opens a session, and the shorter one for a subagent."""

from __future__ import annotations

import os
import time

from yaad.config.hook_files import checksum
from yaad.hosts.hook.payloads import Payload
from yaad.hosts.hook.project import Project
from yaad.model.kinds import IN_DOUBT
from yaad.store import provenance
from yaad.store.leads import PASSAGES_FILE
from yaad.store.shelf import FULL_BRIEF, SHORT_BRIEF, Card, gist
from yaad.text.brief_page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEEPS_FOR = 7 * 86_400 * 10**6  # age reorders memories, slowly
_MOST_ADDED = _MOST_WARNINGS = 5


def for_session(project: Project, payload: Payload) -> str:
    project.begin_turn()
    page, is_enough = _prepared(project, FULL_BRIEF)
    if page and is_enough:
        project.notes.open_sitting()
    else:
        project.stopgap = page.text if page else ""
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
    if not (page := _prepared(project, SHORT_BRIEF)[0]):
        with project.backstage() as backstage:
            page = backstage.short_brief()[project.host]
    project.untold(page.ids)
    return page.text if page.ids else ""


def _prepared(project: Project, name: str) -> tuple[Page | None, bool]:
    """The kept brief, amended to be true of today; and whether it lacks nothing."""
    kept = project.shelf.fact(name)
    if (news := provenance.news_since(kept)) is None:
        return None, False
    page = Page(**kept["pages"][project.host])
    written = {each.memory for each in news if each.kind != "event"}
    asked = [*kept["gists"], *page.ids, *written]
    found = project.look_up(lambda shelf: shelf.behind_brief(asked), anywhere=True)
    cards, were = {card.id: card for card in found}, kept["gists"]
    changed = [card for card in cards.values() if gist(card) != were.get(card.id)]
    gone = {*were, *written} - cards.keys()
    page.active += project.shelf.count() - kept["cards"]
    shown = [c._replace(section="") if project.host in c.hosts else c for c in changed]
    if not _amend(page, gone, shown):
        return None, False
    claims = {*were, *cards, *(each.memory for each in news if each.kind not in (None, "summary"))}
    is_enough = (
        len(written) <= _MOST_ADDED
        and written <= claims  # a summary has no card
        and not any(card.session for card in changed)
        and 0 <= time.time_ns() // 1000 - kept["at"] < _KEEPS_FOR
        and kept["rule_files"] == provenance.rule_files(project.files.root)
        and bool(page.ids or not kept["gists"] or page.intro)
        and kept["head"] == provenance.head(project.files.git_dir)
    )
    return page, is_enough and not _needs_a_handover(project, kept, news)


def _needs_a_handover(project: Project, kept: dict[str, Any], news: list[provenance.News]) -> bool:
    """Whether another session has yet to be summed up, or this one has memories of its own."""
    spoke = {*kept["left_open"], *(each.session for each in news if each.kind == "event")}
    tags = {checksum((project.workspace, each)) for each in spoke if each}
    others = (tags | project.spool.sessions()) - {project.tag}
    return bool(others) or project.session in kept["not_for"]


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
