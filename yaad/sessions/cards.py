"""A claim as a hook needs it: its line, ready to print, and what to watch for that to stay true."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from yaad.code.checkout import glob_pattern
from yaad.config.hook_files import checksum
from yaad.freshness.assessment import Assessment
from yaad.model.entry import Entry
from yaad.model.hosts import RULE_FILES
from yaad.sessions.tiers import SECTIONS
from yaad.store import provenance
from yaad.store.journals import Journals
from yaad.store.shelf import PRECEDENCE, Card
from yaad.store.shelf_writer import Stock
from yaad.text.descriptions import bullet
from yaad.text.tokenizer import content_terms

_EXPLAINING = ("decision", "bug")
_RULES = ("convention", "preference", "decision")


class CardMaker:
    """Make it before any file is judged, so that a change meanwhile is noticed."""

    def __init__(self, journals: Journals, hosts_of: Callable[[Entry], list[str]]) -> None:
        self._journals = journals
        self._root = journals.locations.hook_files.root
        self._hosts_of = hosts_of
        self._began = time.time_ns()

    def stock(self, assessment: Assessment, entry: Entry, earlier: Card | None) -> Stock:
        if entry.is_dated:  # nothing refutes it, so its many files need no judging
            memory = Assessment({}).show(replace(entry, snapshots=[]))
            places = [(each.path, each.path) for each in entry.snapshots]
        else:
            memory = assessment.show(entry)
            places = [(each.path, each.target) for each in memory.anchors]
        first = memory.grounds[0] if memory.grounds else None
        ground = checksum((first.path, first.reason, first.after)) if first else ""
        since = provenance.changed_at(f"{self._root}/{first.path}") if first else 0
        is_committed = bool(first and first.commit)
        if earlier and earlier.ground == ground:
            since, is_committed = earlier.since, earlier.is_committed
        card = Card(
            doc=None,
            id=entry.id,
            line=bullet(memory),
            section=section_of(entry, memory.severity),
            session=(entry.scope == "session" and entry.session) or "",
            rank=entry.at + (entry.kind in _EXPLAINING) * PRECEDENCE,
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
        files = {path: f"{self._root}/{path}" for path in paths}
        stamps = {path: provenance.stamp(file) for path, file in files.items()}
        return {
            path: "?"
            if " " in stamp and provenance.changed_at(files[path]) > self._began
            else stamp
            for path, stamp in stamps.items()
        }


def section_of(entry: Entry, severity: str | None) -> str:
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
