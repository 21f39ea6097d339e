"""The facade's methods that set a project up and look after it."""

from yaad.admin import status
from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.secrets import Secrets
from yaad.config.sources import describe_settings, write_setting
from yaad.engine.base import Base, StrPath, public
from yaad.model.reports import Check, HookStatus, Setting, Setup, Status
from yaad.providers.embedders import make_embedder


class Upkeep(Base):
    def set_up(self, *, hooks: bool = True) -> Setup:
        """Create the journal, index the code, install git hooks, fetch the model. Safe to repeat."""
        from yaad.admin import installation

        with self._assessor() as assessor:
            return installation.init(self._projection, self._embeddings, assessor, hooks=hooks)

    def hooks(self, action: str = "status") -> list[HookStatus]:
        """`install` or `uninstall` the git hooks, or only give their `status`."""
        from yaad.admin import installation

        return installation.manage_hooks(self._journals, action)

    def status(self) -> Status:
        with self._assessor() as assessor:
            return status.status(self._projection, self._embeddings.embedder, assessor)

    def settings(self) -> list[Setting]:
        """Every setting's value, and where it comes from."""
        return describe_settings(self._journals.locations)


# These are no methods, because they must work where `Yaad.open` refuses the settings.


@public
def doctor(path: StrPath = ".", *, fix: bool = False) -> list[Check]:
    """Check the settings, journals, cache, hooks and model; and with `fix`, mend what is safe."""
    from yaad.admin.doctor import examine, usable_settings

    locations = locate(path, is_tracked)
    settings, finding = usable_settings(locations)
    embedder = make_embedder(settings, Secrets(locations))
    with Base(locations, settings, embedder) as parts, parts._assessor() as assessor:
        return examine(
            parts._journals, parts._projection, embedder, assessor, settings, finding, fix=fix
        )


@public
def configure(key: str, value: object, *, path: StrPath = ".", user: bool = False) -> Setting:
    """Write a setting to the project's file, or to the user's."""
    return write_setting(locate(path, is_tracked), key, value, user=user)
