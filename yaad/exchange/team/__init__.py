"""One memory for a team: an exchange of operations, through git or through PostgreSQL."""

from yaad.config.extras import require_extra
from yaad.config.settings import Settings
from yaad.exchange.team import shared_folder
from yaad.graph.projection import Projection
from yaad.model.errors import InvalidInput
from yaad.model.progress import Progress
from yaad.model.reports import Synced


def sync(
    projection: Projection,
    settings: Settings,
    progress: Progress,
    remote: str | None,
    *,
    git: bool,
    project: str | None,
    dry_run: bool,
) -> Synced:
    if projection.journals.workspace:
        raise InvalidInput("A workspace is never shared. Sync with no workspace.")
    if git and remote is not None:
        raise InvalidInput("Both git and a remote were asked for. Give one.")
    url = None if git else remote if remote is not None else settings.sync_remote or None
    if url is None:
        if project is not None:
            raise InvalidInput("A project's name is for PostgreSQL. Give a remote, or no name.")
        return shared_folder.sync(projection, dry_run=dry_run)
    require_extra("postgres", "psycopg")
    from yaad.exchange.team import postgres

    return postgres.sync(projection, progress, url, project, dry_run=dry_run)
