"""Language models, and the choice of one for each operation. None is needed."""

from collections.abc import Callable, Mapping
from functools import partial

from yaad.config.secrets import Secrets
from yaad.config.settings import LLM_OPERATIONS, Settings
from yaad.model.errors import one_of
from yaad.providers.language.chat import Chat, LanguageModel
from yaad.providers.language.host_chat import host_chat


class LanguageModels:
    """`hosts` is a function or a LangChain model, or a mapping from operations to those or None.

    `let_go` is called before each exchange, to release the store.
    """

    def __init__(
        self, settings: Settings, secrets: Secrets, hosts: object, let_go: Callable[[], None]
    ) -> None:
        self._let_go = let_go
        self._settings = settings
        self._secrets = secrets
        if not isinstance(hosts, Mapping):
            hosts = {} if hosts is None else dict.fromkeys(LLM_OPERATIONS, hosts)
        self._hosts = {
            one_of("operation", operation, LLM_OPERATIONS): None if it is None else host_chat(it)
            for operation, it in hosts.items()
        }

    def choose(self, operation: str) -> LanguageModel | None:
        """Never raises: a model that is set up wrongly says so when it is asked."""
        if operation in self._hosts:
            name = "none" if self._hosts[operation] is None else "the host's model"
        else:
            name = getattr(self._settings, f"llm_{operation}") or self._settings.llm_model or "none"
        connect = partial(self._connect, operation, name)
        return None if name == "none" else LanguageModel(name, connect, self._settings.llm_timeout)

    def _connect(self, operation: str, name: str) -> Chat:
        from yaad.providers.language.dialects import remote_chat

        self._let_go()
        return self._hosts.get(operation) or remote_chat(name, self._settings, self._secrets)
