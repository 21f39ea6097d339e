"""What yaad's own interfaces need beyond the library's methods. None of it is released."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from yaad.engine.base import StrPath, public
from yaad.freshness import diffs, marks
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.etags import Seen, check_seen
from yaad.model.operations import now, random_id
from yaad.model.records import Memory
from yaad.model.relations import Link
from yaad.model.reports import Imported
from yaad.model.strength import DAY
from yaad.sessions.recaps import session_name_if_any
from yaad.store.hook_log import HookLog
from yaad.store.shelf import FULL_BRIEF, SHORT_BRIEF, Card
from yaad.text.descriptions import finding_bullet

if TYPE_CHECKING:
    from yaad.admin.host_setup import HostSetup
    from yaad.check.findings import Checked
    from yaad.curation.proposals import Proposal
    from yaad.engine import Yaad
    from yaad.sessions.stocking import Stocker
    from yaad.text.brief_page import Page

_SHORT_TOKENS = 500
_NOTES_KEPT = 30 * DAY


class Backstage:
    def __init__(self, memory: Yaad) -> None:
        self._journals, self._projection = memory._journals, memory._projection
        self._embeddings, self._assessor = memory._embeddings, memory._assessor
        self._usage, self._settings = memory._usage, memory._settings
        self._written = memory._written
        self._import, self._models = memory._import, memory._models
        self._stocker, self._has_shelf = memory._stocker, memory._has_shelf
        self._take_in_events = memory._take_in_events
        self.check = public(memory._check)

    @property
    def checks_code(self) -> bool:
        return self._settings.git_auto_stale

    @public
    def confirm_all(self, ids: Sequence[str], seen: Seen) -> list[Memory]:
        """All are checked first, since confirming one changes those that rest on it."""
        from yaad.write import edits

        entries = list({each.id: each for each in map(self._journals.find, ids)}.values())
        with self._assessor() as assessor:
            if seen is not None:
                check_seen(assessor.show(entries), seen)
            for entry in sorted(
                entries, key=lambda each: each.status == "active"
            ):  # refusals first
                as_seen = [] if seen is None else [entry]
                edits.confirm(self._journals, self._projection, assessor.bench, entry.id, as_seen)
        return [self._written(each.id) for each in entries]

    @public
    def keep_one(self, keep: str, group: Sequence[str], seen: Seen) -> Memory:
        """Merge the rest of a group into one of it."""
        from yaad.write import merges

        kept, *others = self._checked([keep, *group], seen)
        with self._assessor() as assessor:
            for other in others or [kept]:
                as_seen = [] if seen is None else [other]
                merges.merge(self._journals, assessor.bench, kept.id, other.id, as_seen)
        return self._written(kept.id)

    @public
    def keep_all(self, group: Sequence[str], seen: Seen, *, are_rivals: bool) -> list[Link]:
        """Say that they do not conflict, or are no duplicates."""
        from yaad.write import edits

        first, *others = entries = self._checked(group, seen)
        as_seen = [] if seen is None else entries
        if not are_rivals:
            return [
                edits.link(self._journals, first.id, "relates_to", e.id, 1, as_seen) for e in others
            ]
        return [
            edits.unlink(self._journals, one.id, "contradicts", other.id, as_seen)
            for one, other in combinations(entries, 2)
        ]

    def _checked(self, ids: Sequence[str], seen: Seen) -> list[Entry]:
        entries = list({each.id: each for each in map(self._journals.find, ids)}.values())
        if seen is not None:
            with self._assessor() as assessor:
                check_seen(assessor.show(entries), seen)
        return entries

    def learn(self, *, is_over: bool) -> None:
        """A bounded part of consolidation. Within a session, only so that its stop can ask about it."""
        from yaad.curation.consolidation import passes

        self._take_in_events()
        with self._assessor() as assessor:
            learn = partial(passes.consolidate, is_brief=True) if is_over else passes.learn
            learn(self._projection, assessor, self._models, self._settings)

    @public
    def with_diffs(self, id: str) -> Memory:
        entry = self._journals.find(id)
        with self._assessor() as assessor:
            return diffs.with_diffs(assessor.show([entry])[0], entry, assessor.bench)

    @public
    def propose(self, outrun: Sequence[Memory]) -> list[Proposal]:
        from yaad.curation import proposals

        return proposals.propose(self._journals, self._models, self._settings, outrun)

    @public
    def under_key(self, key: str) -> Memory | None:
        entry = self._journals.holder(key)
        return Assessment({}).show(entry) if entry else None

    def check_for_a_model(self, *, staged: bool, diff: str | None) -> Checked:
        """A stranger's shared memories reach no model until the user has synced them."""
        from yaad.exchange.team.shared_folder import awaits_first_sync

        is_unasked = awaits_first_sync(self._journals)
        checked = self.check(staged=staged, diff=diff, reads_shared=not is_unasked)
        note = "Shared memories were left out: the user has not run `yaad sync` in this clone."
        return checked._replace(notes=checked.notes + [note] * is_unasked)

    def forbidden(self, base: str | None) -> tuple[str, list[tuple[str, str, str]]]:
        """What the working tree adds to `base`, or else to HEAD, and that commit.

        Each finding has its path, a name that lasts while its line does, and its words for an agent.
        """
        from yaad.check.change import read_change
        from yaad.check.forbidden import forbidden, named

        with self._assessor() as assessor:
            git = assessor.bench.git
            change = read_change(assessor.bench, diff=(base := git.known(base) or git.head))
            found = named(assessor.bench, forbidden(self._projection, assessor, change, {}))
            return base or "", [(each.path, name, finding_bullet(each)) for name, each in found]

    def import_for_a_model(self, path: StrPath, *, dry_run: bool) -> Imported:
        return self._import([path], discover=False, dry_run=dry_run, exports=False)

    @public
    def set_up_host(self, host: str, *, dry_run: bool, remove: bool) -> HostSetup:
        from yaad.admin import host_setup

        return host_setup.set_up_host(self._journals, host, dry_run=dry_run, remove=remove)

    @public
    def hosts(self, *, only_set_up: bool) -> list[str]:
        from yaad.admin.host_setup import hosts_found, hosts_set_up

        return (hosts_set_up if only_set_up else hosts_found)(self._journals.locations.root)

    def restock(self) -> None:
        """Bring what the hooks look up into line with the journals and the checkout."""
        with self._stocker() as (stocker, _):
            stocker.restock()

    def take_over(self, session: str | None) -> tuple[Card | None, int]:
        """End the other sessions. Gives the hand-over to show, and how many memories are active."""
        name = self._open_session(session)
        with self._stocker() as (stocker, _):
            stocker.follow_write()
            card = stocker.handover_card(name, self._settings.memory_warm_token_budget)
        return card, self._projection.read(lambda view: view.search.count(view.workspace))

    def opening_brief(self, session: str | None) -> dict[str, Page]:
        """By host."""
        name = self._open_session(session)
        with self._stocker() as (stocker, assessor):
            stocker.restock()
            make = partial(self._brief, stocker, assessor, None)
            if name and name in self._projection.read(lambda v: v.search.sessions(v.workspace)):
                return make(name)
            return stocker.keep_brief(FULL_BRIEF, partial(make, random_id()), self._usage)

    def short_brief(self) -> dict[str, Page]:
        """For a subagent, which has its own task."""
        with self._stocker() as (stocker, assessor):
            stocker.restock()
            make = partial(
                self._brief, stocker, assessor, _SHORT_TOKENS, random_id(), ("summary", "task")
            )
            return stocker.keep_brief(SHORT_BRIEF, make, self._usage)

    def prepare_for_hooks(self, *, after_git: bool = False) -> None:
        """Only where they are in use."""
        self._take_in_events()
        if self._has_shelf() or self._usage.hosts_heard() or self.hosts(only_set_up=True):
            with self._stocker() as (stocker, _):
                stocker.restock(after_git=after_git)
            self.opening_brief(None)
            self.short_brief()
            self._usage.forget_notes(now() - _NOTES_KEPT)

    def prepare_code_search(self) -> None:
        """For a background process. If another is at it, that will do."""
        from filelock import FileLock, Timeout

        from yaad.recall.starting_points import prepare

        if self._journals.project.exists() and not self._journals.locations.hook_files.is_read_only:
            lock = FileLock(self._journals.locations.cache.with_name("cache.searching"), timeout=0)
            with suppress(Timeout), lock, self._assessor() as assessor:
                prepare(assessor.bench, self._embeddings.embedder)

    def _open_session(self, session: str | None) -> str | None:
        from yaad.sessions import handover

        self._take_in_events()
        if name := session_name_if_any(session):
            handover.open_session(self._journals, self._projection, self._usage, name)
        return name

    def _brief(
        self,
        stocker: Stocker,
        assessor: Assessor,
        budget: int | None,
        session: str,
        leaving_out: Sequence[str] = (),
    ) -> dict[str, Page]:
        from yaad.sessions.brief import Layout

        layout = Layout(self._projection, assessor, self._usage, self._settings, budget, session)
        return stocker.pages(layout, leaving_out)

    def catch_up_with_git(self) -> None:
        """However many hooks fire, one process updates, and once more if others fired meanwhile."""
        from filelock import FileLock, Timeout

        if not (self._settings.git_watch and self._journals.project.exists()):
            return
        wanted = self._journals.locations.cache.with_name("cache.wanted")
        wanted.parent.mkdir(exist_ok=True)
        wanted.touch()
        with suppress(Timeout):
            while wanted.exists():
                with FileLock(wanted.with_name("cache.updating"), timeout=0):
                    wanted.unlink(missing_ok=True)
                    self._follow_git()

    def _follow_git(self) -> None:
        from yaad.exchange import importers
        from yaad.exchange.team import shared_folder

        log = HookLog(self._journals.locations, "git")
        self._projection.verify()
        with log.sparing(InvalidInput):
            shared_folder.keep_current(self._journals, self._projection)
        with self._assessor() as assessor:
            with log.sparing(YaadError):  # the next hook reads the same commits
                importers.follow_git(self._journals, self._embeddings, assessor.bench)
            marks.index(self._projection, assessor)
        self.prepare_for_hooks(after_git=True)
        log.finish()
