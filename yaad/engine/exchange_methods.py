"""The facade's methods that take memories in and out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from yaad.engine.base import Base, StrPath, public
from yaad.model.arguments import check_path
from yaad.model.errors import YaadError, one_of
from yaad.model.repetition import Paced
from yaad.model.reports import Exported, Imported, Synced, VaultSync


class Exchange(Base):
    def export(
        self,
        output: StrPath | TextIO,
        *,
        scope: str = "project",
        all_workspaces: bool = False,
        format: str = "jsonl",
    ) -> Exported:
        """Write the project's journal, or with `scope="user"` the user's, as JSON Lines.

        The `markdown` format is one document to read, and no backup.
        """
        from yaad.exchange import journal_file, markdown_export

        writers = {"jsonl": journal_file.export, "markdown": markdown_export.export}
        write = writers[one_of("format", format, writers)]
        return write(self._journals, output, scope, all_workspaces)

    def import_from(
        self, *paths: StrPath, discover: bool = False, dry_run: bool = False
    ) -> Imported:
        """Read these files and folders; with `discover`, all that can be found for the project.

        Reading again adds nothing. A bad file is named in `errors`, and raises only if none is good.
        """
        return self._import(paths, discover=discover, dry_run=dry_run, exports=True)

    @public
    def _import(self, paths: Sequence[StrPath], **options: bool) -> Imported:
        from yaad.exchange import importers

        with self._assessor() as assessor:
            return importers.import_from(
                self._journals,
                self._projection,
                self._embeddings,
                assessor.bench,
                list(map(check_path, paths)),
                **options,
            )

    def sync(
        self,
        *,
        remote: str | None = None,
        git: bool = False,
        project: str | None = None,
        dry_run: bool = False,
    ) -> Synced:
        """Exchange memories with the team: through a PostgreSQL `remote` if one is set, else git."""
        from yaad.exchange import team

        synced = team.sync(
            self._projection,
            self._settings,
            self._progress,
            remote=remote,
            git=git,
            project=project,
            dry_run=dry_run,
        )
        if synced.received and not dry_run:
            from yaad.exchange import importers

            with suppress(YaadError), self._assessor() as assessor:  # the next hook reads them too
                importers.follow_files(self._journals, self._embeddings, assessor.bench)
        return synced

    def sync_vault(
        self, folder: StrPath, *, missing: str | None = None, dry_run: bool = False
    ) -> VaultSync:
        """Take in what changed in the folder's notes, and write a note for each memory.

        `missing` answers for notes that vanished together: `archive` or `restore`.
        """
        from yaad.exchange.vault import sync

        with self._pipeline() as pipeline:
            return sync.sync(pipeline, check_path(folder), missing, dry_run)

    def watch_vault(self, folder: StrPath, *, interval: float = 2) -> Paced[VaultSync]:
        """Sync now, and whenever a look every `interval` seconds finds a change. It never ends."""
        from yaad.exchange.vault.watcher import Watcher

        watcher = Watcher(
            self._journals.project, check_path(folder), interval, lambda: self.sync_vault(folder)
        )
        return Paced(public(watcher.step), interval)
