"""The facade: the only thing that the command line, the hooks and the servers call."""

from typing import Self

from yaad import learn
from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.secrets import Secrets
from yaad.config.sources import load_settings
from yaad.engine.base import StrPath, public
from yaad.engine.code import Code
from yaad.engine.exchange import Exchange
from yaad.engine.learning import Learning
from yaad.engine.reading import Reading
from yaad.engine.sessions import Sessions
from yaad.engine.upkeep import Upkeep, configure, doctor
from yaad.engine.vaults import Vaults
from yaad.engine.writing import Writing
from yaad.model.checks import check_optional
from yaad.model.progress import Progress, silent
from yaad.projection.store import Store
from yaad.providers.embedder import make_embedder
from yaad.providers.host import Embed, HostEmbedder
from yaad.upkeep import starting

__all__ = ["StrPath", "Yaad", "configure", "doctor"]


class Yaad(Writing, Reading, Code, Sessions, Learning, Exchange, Vaults, Upkeep):
    """A project's memory. Threads and processes may share it, and it holds no lock between calls.

    Wherever an id is taken, a unique prefix will do. Every error is a `YaadError`.
    """

    @classmethod
    @public
    def open(
        cls,
        path: StrPath = ".",
        *,
        workspace: str | None = None,
        progress: Progress = silent,
        embedder: Embed | None = None,
        embedder_name: str | None = None,
        llm: object = None,
    ) -> Self:
        """Open the project around `path`. The first write creates its journal.

        A `workspace` is a sealed compartment. Long work calls `progress(description, done, total)`.
        `embedder(texts)` gives vectors in place of the configured provider; `embedder_name` names
        its model. `llm` is a function or LangChain model, or a mapping from operations to those.
        """
        locations = locate(path, is_tracked)
        settings = load_settings(locations)
        given = check_optional("workspace", workspace)
        name = (given and learn.redaction.Redactor().name(given)) or ""
        is_hosts = embedder is not None or embedder_name is not None
        keys = Secrets(locations)
        model = HostEmbedder(embedder, embedder_name) if is_hosts else make_embedder(settings, keys)
        store = Store(locations, settings, name, model, progress, llm)
        starting.adopt(store)
        return cls(store)

    @classmethod
    def init(cls, path: StrPath = ".", *, hooks: bool = True) -> Self:
        """Open the project around `path`, and `set_up`."""
        memory = cls.open(path)
        memory.set_up(hooks=hooks)
        return memory
