"""The project's journal and the user's, as one workspace sees them."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from yaad.config.locations import Locations
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.operations import key_handle
from yaad.store.holders import holders
from yaad.store.journal import Journal
from yaad.store.refold import refold
from yaad.store.registry import register


class Journals:
    """The default `workspace` is the empty string. `author` names whoever writes here."""

    def __init__(
        self, locations: Locations, workspace: str, timeout: float, author: Callable[[], str | None]
    ) -> None:
        self.locations = locations
        self.workspace = workspace
        self.author = author
        self.project = Journal(locations.journal, timeout)
        self.user = Journal(locations.user_journal, timeout)

    def __iter__(self) -> Iterator[Journal]:
        return iter((self.project, self.user))

    def of(self, scope: str) -> Journal:
        return self.user if scope == "user" else self.project

    def create_project(self) -> None:
        with self.project.write():
            pass
        locations = self.locations
        with suppress(OSError):
            if locations.git_dir is None:  # so that a later `git add` leaves them out
                ignored = "/journal*\n/usage*\n/cache*\n"
                (locations.journal.parent / ".gitignore").write_text(ignored)
            locations.user_data.mkdir(parents=True, exist_ok=True)
        register(locations.projects, locations.root)

    def find(self, given: object) -> Entry:
        """The memory of this workspace whose id begins with `given`."""
        prefix = check_text("id", given).lower()
        found = [entry for journal in self for entry in _starting(journal, prefix)]
        found = [entry for entry in found if entry.workspace == self.workspace]
        if len(found) > 1:
            some = ", ".join(entry.id for entry in found[:3])
            raise InvalidInput(
                f"{len(found)} ids begin with {prefix} ({some}). Give more of the id."
            )
        if not found:
            raise not_found(prefix)
        return found[0]

    def holder(self, key: str) -> Entry | None:
        """The active project memory of this workspace that has this key."""
        with self.project.read() as reader:
            entries = holders(reader, key_handle(key))
        wanted = (self.workspace, "project", key)
        found = [e for e in entries if (e.workspace, e.scope, e.key) == wanted]
        return max(found, key=lambda entry: entry.at, default=None)


def not_found(given: str) -> NotFound:
    return NotFound(f"No memory has the id {given!r:.40}. `yaad list` shows the ids.")


def _starting(journal: Journal, prefix: str) -> list[Entry]:
    with journal.read() as reader:
        ids = reader.ids_starting(prefix)
        entries = refold(reader, ids).entries
    return [entries[id] for id in ids if id in entries]
