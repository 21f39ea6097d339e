"""An agent's tools, described once for MCP, for LangGraph and for any model's API."""

from collections.abc import Mapping, Sequence
from typing import Any

from yaad.engine import Yaad
from yaad.hosts.tools.code_tools import impact, search_code, stale, why
from yaad.hosts.tools.daily_tools import context, recall, remember
from yaad.hosts.tools.declaration import Menu, Tool, read_arguments
from yaad.hosts.tools.edit_tools import link, update
from yaad.hosts.tools.maintain_tool import maintain
from yaad.hosts.tools.session_tool import session
from yaad.hosts.tools.show_tool import show
from yaad.model.arguments import check_list
from yaad.model.errors import YaadError, one_of
from yaad.model.frozen import Frozen
from yaad.model.limits import TAGS
from yaad.text.descriptions import one_line

# Hosts put every tool in the prompt. A new capability is an action of one of these.
_DAILY = (remember, recall, context, impact, stale, why, search_code)
_OCCASIONAL = (link, update, show, session, maintain)
TOOLS: dict[str, Tool | Menu] = {tool.name: tool for tool in (*_DAILY, *_OCCASIONAL)}
_ERROR_CHARACTERS = 2000


class ToolResult(Frozen):
    """For the model to read. After an error, `text` gives the cause and the remedy."""

    text: str
    is_error: bool = False


def tool_definitions(names: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """The `name`, `description` and `input_schema` of every tool, or of those in `names`."""
    return [
        {"name": tool.name, "description": tool.description, "input_schema": tool.schema()}
        for tool in map(_tool, TOOLS if names is None else check_list("names", names, TAGS))
    ]


def call_tool(
    memory: Yaad, name: str, arguments: Mapping[str, Any] | str | None = None
) -> ToolResult:
    """Run a model's call. `arguments` may still be JSON text. A `YaadError` becomes the result."""
    try:
        return ToolResult(_tool(name).call(memory, read_arguments(arguments)))
    except YaadError as error:
        return failure(error)


def failure(error: YaadError) -> ToolResult:
    return ToolResult(one_line(str(error), _ERROR_CHARACTERS), is_error=True)


def _tool(name: str) -> Tool | Menu:
    return TOOLS[one_of("tool", name, TOOLS)]
