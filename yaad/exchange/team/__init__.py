"""One memory for a team: an exchange of operations, through git or through PostgreSQL."""

from contextlib import suppress

from yaad.exchange.team import folder
from yaad.model.errors import InvalidInput, YaadError
from yaad.model.reports import Synced
from yaad.projection.store import Store


def sync(
    store: Store, *, remote: str | None, git: bool, project: str | None, dry_run: bool
) -> Synced:
    synced = _exchange(store, remote, git, project, dry_run)
    if synced.received and not dry_run:
        from yaad.exchange.importers import follow_files  # its parsers are slow to load

        with suppress(YaadError):  # the next hook reads the same files
            follow_files(store)
    return synced


def _exchange(
    store: Store, remote: str | None, git: bool, project: str | None, dry_run: bool
) -> Synced:
    if store.workspace:
        raise InvalidInput("A workspace is never shared. Sync with no workspace.")
    if git and remote is not None:
        raise InvalidInput("Both git and a remote were asked for. Give one.")
    url = None if git else remote if remote is not None else store.settings.sync_remote or None
    if url is None:
        if project is not None:
            raise InvalidInput("A project's name is for PostgreSQL. Give a remote, or no name.")
        return folder.sync(store, dry_run=dry_run)
    try:
        from yaad.exchange.team import remote as postgres
    except ImportError:
        raise YaadError(
            'psycopg is not installed. Run `pip install "yaad-memory[postgres]"`.'
        ) from None
    return postgres.sync(store, url, project, dry_run=dry_run)
