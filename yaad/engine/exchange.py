"""The facade's methods that take memories in and out."""

from typing import TextIO

from yaad.engine.base import Base, StrPath, public
from yaad.exchange import journal_file, team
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
            from yaad.exchange.vault import document

            return document.export(self._store, output, scope, all_workspaces)
        return journal_file.export(self._store, output, scope, all_workspaces)

    @public
    def import_file(self, path: StrPath) -> Imported:
        """Read an export, all or none. Reading it again adds nothing."""
        return journal_file.import_file(self._store, check_path(path))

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
        return team.sync(self._store, remote=remote, git=git, project=project, dry_run=dry_run)
