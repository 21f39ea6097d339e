"""Nodes and tools. Each run works in the workspace of the user that its config names."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from yaad.engine import StrPath, Yaad
from yaad.hosts.loop import format_for_prompt, should_reflect
from yaad.hosts.tools import call_tool, tool_definitions
from yaad.model import limits
from yaad.model.arguments import check_path
from yaad.model.errors import InvalidInput
from yaad.model.wording import wording

_OPEN_WORKSPACES = 32
_ROLES = {"human": "user", "ai": "agent"}

Node = Runnable[Any, dict[str, Any]]


def recall_node(
    path: StrPath = ".", *, user_key: str | None = "user_id", limit: int = 5, budget: int = 800
) -> Node:
    """Sets the state's `memories` to what bears on the user's last message, ready for a prompt."""
    memory_of = _workspaces(path, user_key)

    def recall(state: Any, config: RunnableConfig) -> dict[str, Any]:
        memory = memory_of(config)
        question = "".join(each.text for each in _last_exchange(state)[:1]).strip()
        if not question:
            return {"memories": ""}
        hits = memory.recall(question[: limits.QUERY_CHARACTERS], limit=limit).hits
        distinct = {wording(hit.memory.text): hit.memory for hit in hits}
        return {"memories": format_for_prompt(distinct.values(), budget=budget)}

    return RunnableLambda(recall)


def retain_node(path: StrPath = ".", *, user_key: str | None = "user_id") -> Node:
    """Records the last exchange in the thread's session, and remembers a lasting statement."""
    memory_of = _workspaces(path, user_key)

    def retain(state: Any, config: RunnableConfig) -> dict[str, Any]:
        memory = memory_of(config)
        session = str(config.get("configurable", {}).get("thread_id", "langgraph"))
        for message in _last_exchange(state):
            role, text = _ROLES[message.type], message.text[: limits.QUERY_CHARACTERS]
            if text.strip():
                kept = memory.observe(session, text, role=role).id
                if kept and role == "user" and should_reflect(text):
                    memory.remember(text, role=role, session=session)
        return {}

    return RunnableLambda(retain)


def memory_tools(
    path: StrPath = ".",
    *,
    user_key: str | None = "user_id",
    names: Sequence[str] | None = ("remember", "recall", "update"),
) -> list[BaseTool]:
    """The tools in `names`, or with None all of them, for a `ToolNode` and `bind_tools`."""
    memory_of = _workspaces(path, user_key)

    def make(name: str, description: str, input_schema: dict[str, Any]) -> BaseTool:
        def call(config: RunnableConfig, **arguments: Any) -> str:
            result = call_tool(memory_of(config), name, arguments)
            if result.is_error:
                raise ToolException(result.text)
            return result.text

        return StructuredTool(
            name=name,
            description=description,
            args_schema=input_schema,
            func=call,
            handle_tool_error=True,
        )

    return [make(**definition) for definition in tool_definitions(names)]


def _workspaces(path: StrPath, user_key: str | None) -> Callable[[RunnableConfig], Yaad]:
    folder: Path = check_path(path).resolve()

    @lru_cache(_OPEN_WORKSPACES)
    def opened(workspace: str | None) -> Yaad:
        return Yaad.open(folder, workspace=workspace)

    def memory_of(config: RunnableConfig) -> Yaad:
        if user_key is None:
            return opened(None)
        user = config.get("configurable", {}).get(user_key)
        # Falling back to the default workspace, or trimming a name, would mix users' memories.
        if user is None or str(user) != str(user).strip():
            raise InvalidInput(
                f"The run's {user_key} is {user!r:.60}. Give config['configurable'][{user_key!r}] "
                "with no space around it, or pass user_key=None for one shared memory."
            )
        return opened(str(user))

    return memory_of


def _last_exchange(state: Any) -> list[BaseMessage]:
    """The user's last message and, if there is one yet, the last answer to it."""
    given = (
        state.get("messages") if isinstance(state, Mapping) else getattr(state, "messages", None)
    )
    if given is None:
        raise InvalidInput("The graph's state has no `messages`. Extend MessagesState.")
    answer: list[BaseMessage] = []
    for message in reversed(convert_to_messages(given)):
        if message.type == "human":
            return [message, *answer]
        if message.type == "ai" and not answer:
            answer = [message]
    return []
