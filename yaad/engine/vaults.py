"""The facade's methods that keep a folder of Markdown notes in step."""

from collections.abc import Iterator

from yaad import exchange
from yaad.engine.base import Base, StrPath, public
from yaad.model.checks import check_path
from yaad.model.reports import VaultSync


class Vaults(Base):
    @public
    def sync_vault(
        self, folder: StrPath, *, missing: str | None = None, dry_run: bool = False
    ) -> VaultSync:
        """Take in what changed in the folder's notes, and write a note for each memory.

        `missing` answers for notes that vanished together: `archive` or `restore`.
        """
        return exchange.vault.syncing.sync(self._store, check_path(folder), missing, dry_run)

    def watch_vault(self, folder: StrPath, *, interval: float = 2) -> Iterator[VaultSync]:
        """Sync now, and whenever a look every `interval` seconds finds a change. It never ends."""
        step = public(
            exchange.vault.watching.watch(self._store, check_path(folder), interval).__next__
        )
        return iter(step, None)
