"""What yaad's own interfaces need beyond the library's methods. None of it is released."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from yaad.engine.base import StrPath, public
from yaad.freshness import diffs, marks
from yaad.freshness.assessment import Assessment
from yaad.impact import why
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.operations import random_id
from yaad.model.records import Brief, Memory, Why
from yaad.model.reports import Imported
from yaad.sessions.recaps import session_name, session_name_if_any
from yaad.store.hook_log import HookLog

if TYPE_CHECKING:
    from yaad.admin.host_setup import HostSetup
    from yaad.curation.proposals import Proposal
    from yaad.engine.exchange_methods import Exchange
    from yaad.recall.neighbourhood import Neighbourhood


class Backstage:
    def __init__(self, memory: Exchange) -> None:
        self._journals, self._projection = memory._journals, memory._projection
        self._embeddings, self._assessor = memory._embeddings, memory._assessor
        self._usage, self._settings = memory._usage, memory._settings
        self._import, self._models = memory._import, memory._models

    @public
    def behind(self, id: str) -> Why:
        """The chain of causes behind one memory."""
        entry = self._journals.find(id)
        with self._assessor() as assessor:
            return why.behind(self._projection, assessor, entry.id, [entry])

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
    def neighbourhood(
        self, ids: Sequence[str], files: Sequence[str], *, overview: bool
    ) -> Neighbourhood:
        from yaad.recall import neighbourhood

        whole = [self._journals.find(id).id for id in ids]
        with self._assessor() as assessor:
            return neighbourhood.neighbourhood(
                self._projection, assessor, whole, files, overview=overview
            )

    @public
    def under_key(self, key: str) -> Memory | None:
        entry = self._journals.holder(key)
        return Assessment({}).show(entry) if entry else None

    def about_files(self, paths: Sequence[str]) -> dict[str, Memory]:
        with self._assessor() as assessor:
            return why.about_files(self._projection, assessor, paths)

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

    def first_showing(self, session: str, keys: Sequence[str]) -> list[str]:
        return self._usage.first_showing(session_name(session), keys)

    def opening_brief(self, session: str | None) -> Brief:
        from yaad.sessions import first_brief, handover

        if name := session_name_if_any(session):
            handover.open_session(self._journals, self._projection, self._usage, name)
        with self._assessor() as assessor:
            return first_brief.make_and_keep(
                self._projection, assessor, self._usage, self._settings, name or random_id()
            )

    def prepare_brief(self) -> None:
        """Only where sessions are in use, and between them: an open one will change the brief."""
        sittings = self._usage.sittings().values()
        if sittings and all(each.ended for each in sittings):
            self.opening_brief(None)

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
        self.prepare_brief()
        log.finish()
