"""The facade's methods that take memories in and out."""

from collections.abc import Sequence
from typing import TextIO

from yaad import exchange
from yaad.engine.base import Base, StrPath, public
from yaad.model.checks import check_path
from yaad.model.errors import one_of
from yaad.model.reports import Exported, Imported, Synced


class Exchange(Base):
    @public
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
        if one_of("format", format, ("jsonl", "markdown")) == "markdown":
            return exchange.vault.document.export(self._store, output, scope, all_workspaces)
        return exchange.journal_file.export(self._store, output, scope, all_workspaces)

    @public
    def import_from(
        self, *paths: StrPath, discover: bool = False, dry_run: bool = False
    ) -> Imported:
        """Read these files and folders; with `discover`, all that can be found for the project.

        Reading again adds nothing. A bad file is named in `errors`, and raises only if none is good.
        """
        return self._import(paths, discover=discover, dry_run=dry_run, exports=True)

    @public
    def _import(self, paths: Sequence[StrPath], **options: bool) -> Imported:
        return exchange.importers.import_from(self._store, list(map(check_path, paths)), **options)

    @public
    def sync(
        self,
        *,
        remote: str | None = None,
        git: bool = False,
        project: str | None = None,
        dry_run: bool = False,
    ) -> Synced:
        """Exchange memories with the team: through a PostgreSQL `remote` if one is set, else git."""
        return exchange.team.sync(
            self._store, remote=remote, git=git, project=project, dry_run=dry_run
        )
