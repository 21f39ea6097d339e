"""The facade: what programs, the command line and the servers call."""

from typing import Self

from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.secrets import Secrets
from yaad.config.sources import load_settings
from yaad.engine.admin_methods import Upkeep, configure, doctor
from yaad.engine.backstage import Backstage
from yaad.engine.base import StrPath, public
from yaad.engine.code_methods import Code
from yaad.engine.curation_methods import Curation
from yaad.engine.exchange_methods import Exchange
from yaad.engine.recall_methods import Reading
from yaad.engine.session_methods import Sessions
from yaad.engine.write_methods import Writing
from yaad.model.arguments import check_optional
from yaad.model.progress import Progress, silent
from yaad.providers.embedders import Embed, HostEmbedder, make_embedder
from yaad.text.redaction import Redactor

__all__ = ["Backstage", "StrPath", "Yaad", "configure", "doctor"]


class Yaad(Writing, Reading, Code, Sessions, Curation, Exchange, Upkeep):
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
        name = Redactor().name(check_optional("workspace", workspace))
        is_hosts = embedder is not None or embedder_name is not None
        keys = Secrets(locations)
        model = HostEmbedder(embedder, embedder_name) if is_hosts else make_embedder(settings, keys)
        memory = cls(locations, settings, model, name or "", progress, llm)
        memory._projection.adopt()
        return memory

    @classmethod
    def init(cls, path: StrPath = ".", *, hooks: bool = True) -> Self:
        """Open the project around `path`, and `set_up`."""
        memory = cls.open(path)
        memory.set_up(hooks=hooks)
        return memory
