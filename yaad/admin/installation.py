"""`init`, and the git hooks."""

from contextlib import suppress

from yaad.code import hooks as git_hooks
from yaad.code.git import Git
from yaad.config.settings import project_template
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.model.errors import InvalidInput, ProviderError, one_of
from yaad.model.reports import HookStatus, Setup
from yaad.store.journals import Journals


def init(
    projection: Projection, embeddings: Embeddings, assessor: Assessor, *, hooks: bool
) -> Setup:
    from yaad.exchange.importers import importable  # its parsers are slow to load
    from yaad.exchange.team.shared_folder import awaits_first_sync

    journals = projection.journals
    locations, notes = journals.locations, []
    journals.create_project()
    # A link may be a stranger's, pointing anywhere.
    if not (locations.config.is_symlink() or locations.config.parent.is_symlink()):
        locations.config.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError), locations.config.open("x", encoding="utf-8") as file:
            file.write(project_template())
    report = index(projection, assessor)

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

    if not journals.workspace and awaits_first_sync(journals):
        notes.append("Your team shares memories in .yaad/shared. `yaad sync` reads them.")

    model = None
    if embeddings.embedder:
        try:
            embeddings.embedder.prepare()
            embeddings.backfill()
            model = embeddings.embedder.name
        except ProviderError as error:
            notes.append(f"{error} Until then recall works without vectors.")
    places = str(locations.root), str(locations.journal)
    return Setup(*places, report, installed, model, notes, importable(journals, assessor.bench))


def manage_hooks(journals: Journals, action: str) -> list[HookStatus]:
    one_of("action", action, ("install", "uninstall", "status"))
    git, common_dir = Git.of(journals.locations), journals.locations.common_dir
    if common_dir is None:
        raise InvalidInput(
            "This is not a git repository, so it has no hooks. Run `git init` first."
        )
    if action == "install":
        git_hooks.install(git, common_dir)
    elif action == "uninstall":
        git_hooks.uninstall(git, common_dir)
    return git_hooks.status(git, common_dir)
