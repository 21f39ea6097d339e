"""The facade's methods that set a project up and look after it."""

from yaad import learn, upkeep
from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.sources import describe_settings, write_setting
from yaad.engine.base import Base, StrPath, public
from yaad.model.hooks import HookStatus
from yaad.model.reports import Check, Setting, Setup, Status


class Upkeep(Base):
    @public
    def set_up(self, *, hooks: bool = True) -> Setup:
        """Create the journal, index the code, install git hooks, fetch the model. Safe to repeat."""
        return upkeep.starting.init(self._store, hooks=hooks)

    @public
    def hooks(self, action: str = "status") -> list[HookStatus]:
        """`install` or `uninstall` the git hooks, or only give their `status`."""
        return upkeep.starting.manage_hooks(self._store, action)

    @public
    def status(self) -> Status:
        return upkeep.status.status(self._store)

    @public
    def settings(self) -> list[Setting]:
        """Every setting's value, and where it comes from."""
        return describe_settings(self._store.locations)

    @property
    def _workspace(self) -> str | None:
        return self._store.workspace or None

    @public
    def _create_journal(self) -> bool:
        """Whether the project had none."""
        if is_new := not self._store.project_journal.exists():
            learn.ledger.create_project_journal(self._store)
        return is_new


# These are no methods, because they must work where `Yaad.open` refuses the settings.


@public
def doctor(path: StrPath = ".", *, fix: bool = False) -> list[Check]:
    """Check the settings, journals, cache, hooks and model; and with `fix`, mend what is safe."""
    return upkeep.checkup.examine(locate(path, is_tracked), fix=fix)


@public
def configure(key: str, value: object, *, path: StrPath = ".", user: bool = False) -> Setting:
    """Write a setting to the project's file, or to the user's."""
    return write_setting(locate(path, is_tracked), key, value, user=user)
