"""`init`, the git hooks, and adopting the journal of a folder that has since become a repository."""

from contextlib import suppress

from yaad.code import hooks as git_hooks
from yaad.code.git import Git, is_tracked
from yaad.config.settings import project_template
from yaad.learn.ledger import create_project_journal
from yaad.model.errors import InvalidInput, ProviderError, one_of
from yaad.model.hooks import HookStatus
from yaad.model.reports import Setup
from yaad.projection.embedding import backfill
from yaad.projection.marking import index
from yaad.projection.store import Store
from yaad.store.journal import Journal
from yaad.store.sqlite import delete_database


def init(store: Store, *, hooks: bool) -> Setup:
    from yaad.exchange.importers import importable  # its parsers are slow to load
    from yaad.exchange.team.folder import awaits_first_sync

    locations, notes = store.locations, []
    create_project_journal(store)
    # A link may be a stranger's, pointing anywhere.
    if not (locations.config.is_symlink() or locations.config.parent.is_symlink()):
        locations.config.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError), locations.config.open("x", encoding="utf-8") as file:
            file.write(project_template())
    report = index(store)

    installed: list[str] = []
    git = Git.of(locations)
    if locations.common_dir is None:
        notes.append(
            "This is not a git repository. After `git init`, run `yaad init` for the hooks."
        )
    elif not git.works:
        notes.append("git cannot be run here, so changes are not traced to commits. Install git.")
    elif hooks:
        installed, skipped = git_hooks.install(git, locations.common_dir)
        notes += skipped

    if not store.workspace and awaits_first_sync(store):
        notes.append("Your team shares memories in .yaad/shared. `yaad sync` reads them.")

    model = None
    if store.embedder:
        try:
            store.embedder.prepare()
            backfill(store, store.embedder)
            model = store.embedder.name
        except ProviderError as error:
            notes.append(f"{error} Until then recall works without vectors.")
    places = str(locations.root), str(locations.journal)
    return Setup(*places, report, installed, model, notes, importable(store))


def manage_hooks(store: Store, action: str) -> list[HookStatus]:
    one_of("action", action, ("install", "uninstall", "status"))
    git, common_dir = Git.of(store.locations), store.locations.common_dir
    if common_dir is None:
        raise InvalidInput(
            "This is not a git repository, so it has no hooks. Run `git init` first."
        )
    if action == "install":
        git_hooks.install(git, common_dir)
    elif action == "uninstall":
        git_hooks.uninstall(git, common_dir)
    return git_hooks.status(git, common_dir)


def adopt(store: Store) -> None:
    """Move operations from .yaad/ into the repository's journal. Safe to repeat after a crash."""
    locations = store.locations
    path = locations.journal_outside_git
    if locations.git_dir is None or not path.is_file() or is_tracked(path.parent):
        return
    with Journal(path, store.project_journal.timeout).read() as reader:
        operations = reader.since()
    with store.project_journal.write() as writer:
        writer.merge(operations)
    store.cache(path.with_name("cache")).erase()
    delete_database(path)
