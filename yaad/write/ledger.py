"""Decisions about a write are made from the journal alone, inside its transaction.

So two processes cannot both add one text or close one cycle, and no write needs the graph.
"""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from yaad.model.entry import Entry
from yaad.model.errors import CycleError, InvalidInput
from yaad.model.etags import overtaken, stamp
from yaad.model.fold import State, find_path, fold
from yaad.model.kinds import COMPACTED
from yaad.model.relations import RELATIONS, Link
from yaad.store.histories import Histories
from yaad.store.holders import holders
from yaad.store.journal import Journal
from yaad.store.journals import Journals, not_found
from yaad.store.refold import refold
from yaad.store.transactions import Writer
from yaad.text.descriptions import short


class Ledger:
    """Changes to the memories in `kept_local` are marked, so that no sync sends them."""

    def __init__(self, writer: Writer, workspace: str, author: str | None) -> None:
        self.writer = writer
        self.workspace = workspace
        self.kept_local: set[str] = set()
        self._author = author

    def add(self, type: str, memory_id: str, author: str | None = None, /, **body: Any) -> None:
        if not self.kept_local.isdisjoint((memory_id, body.get("target"))):
            body["local"] = True
        self.writer.add(type, {"memory": memory_id, **body}, author or self._author)

    def state(self, *ids: str) -> State:
        return refold(self.writer, ids)

    def entry(self, memory_id: str) -> Entry:
        if entry := self.state(memory_id).entries.get(memory_id):
            return entry
        raise not_found(memory_id)

    def active_under(self, handle: str) -> list[Entry]:
        """This workspace's active memories that ever had this wording or key, oldest first."""
        return [each for each in holders(self.writer, handle) if each.workspace == self.workspace]

    def links_of(self, memory_id: str) -> list[Link]:
        """The links at either end of it."""
        sources = {op.memory for op in Histories(self.writer).links(memory_id)}
        links = self.state(memory_id, *sources).links
        return [link for link in links if memory_id in (link.source, link.target)]

    def derivatives(self, origin: str) -> list[Entry]:
        ids = self._citing(origin)
        entries = self.state(*ids).entries if ids else {}
        return [entries[id] for id in ids if id in entries and origin in entries[id].derived_from]

    def withdraw_summaries(self, origin: str, sparing: Container[str] = ()) -> None:
        """Archive yaad's summaries that quote a memory which no longer holds as quoted."""
        # Their own operations say whether any is left, without folding all that they cite.
        histories = Histories(self.writer)
        own = [op for op in histories.about(self._citing(origin)) if not op.is_link]
        is_any_left = any(map(_still_quotes, fold(own, histories.folded).entries.values()))
        for entry in self.derivatives(origin) if is_any_left else ():
            if entry.id in sparing or not _still_quotes(entry):
                continue
            if entry.retired_because == COMPACTED:  # another summary quotes this one
                self.withdraw_summaries(entry.id)
            self.add("forget", entry.id, reason="its source changed")
            self.unfold(entry)

    def unfold(self, summary: Entry) -> None:
        """Bring back what was compacted into a summary that is going."""
        entries = self.state(*summary.derived_from).entries
        for id in summary.derived_from if summary.derived else ():
            if id in entries and entries[id].retired_because == COMPACTED:
                self.add("restore", id, reason="its summary is gone", local=True)

    def link(self, link: Link, at: int | None = None, merged: str | None = None) -> None:
        if link.source == link.target:
            raise CycleError(f"{short(link.source)} cannot be linked to itself. Give two memories.")
        if RELATIONS[link.relation].acyclic:
            state = self.state(link.source, link.target)
            _refuse_cycle(link, state.links)
            if link.relation == "supersedes":
                _refuse_second_successor(link, state)
                self.withdraw_summaries(link.target)
        elif link.relation == "contradicts":
            self.withdraw_summaries(link.target)
        extras = {"label": link.label or None, "weight": link.weight, "at": at}
        extras |= {"inferred": link.inferred or None, "merged": merged}
        given = {name: value for name, value in extras.items() if value is not None}
        self.add("link", link.source, relation=link.relation, target=link.target, **given)

    def unlink(self, link: Link) -> None:
        self.add(
            "unlink", link.source, relation=link.relation, target=link.target, label=link.label
        )

    def _citing(self, origin: str) -> list[str]:
        links = (op for op in Histories(self.writer).links(origin) if op.memory != origin)
        return sorted({op.memory for op in links if op.body["relation"] == "derived_from"})


def _still_quotes(entry: Entry) -> bool:
    is_in_use = not entry.forgotten or entry.retired_because == COMPACTED
    return entry.is_derived_summary and is_in_use


@contextmanager
def writing(journals: Journals, scope: str, seen: Iterable[Entry] = ()) -> Iterator[Ledger]:
    """Refuses if one of the `seen` has changed since it was read."""
    journal = journals.of(scope)
    if journal is journals.project and not journal.exists():
        journals.create_project()
    author = journals.author()  # runs git, so before the transaction
    with journal.write() as writer:
        ledger = Ledger(writer, journals.workspace, author)
        if changed := [each.id for each in seen if stamp(ledger.entry(each.id)) != stamp(each)]:
            raise overtaken(changed)
        yield ledger


class _Rehearsed(Exception):
    """Rolls a transaction back."""


@contextmanager
def rehearsing(journals: Journals, scope: str) -> Iterator[Ledger]:
    """Like `writing`, but nothing is kept, and no journal is created."""
    journal = journals.of(scope)
    with TemporaryDirectory(prefix="yaad-") as folder, suppress(_Rehearsed):
        if not journal.exists():
            journal = Journal(Path(folder, journal.path.name), journal.timeout)
        with journal.write() as writer:
            yield Ledger(writer, journals.workspace, None)
            raise _Rehearsed


def _refuse_cycle(link: Link, existing: Iterable[Link]) -> None:
    successors: dict[str, list[str]] = {}
    for each in existing:
        if each.relation == link.relation:
            successors.setdefault(each.source, []).append(each.target)
    if path := find_path(successors, link.target, link.source):
        cycle = " → ".join([link.source, *path])
        raise CycleError(
            f"That would close a {link.relation} cycle: {cycle}. Unlink one of those first."
        )


def _refuse_second_successor(link: Link, state: State) -> None:
    for other in state.entries[link.target].superseded_by:
        if other != link.source and other in state.entries and not state.entries[other].forgotten:
            raise InvalidInput(
                f"{short(link.target)} is already superseded by {short(other)}. Supersede that one instead."
            )
