"""An agent's tools, described once for MCP, for LangGraph and for any model's API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from yaad.engine import Yaad
from yaad.hosts.tools import (
    code_tools,
    daily_tools,
    edit_tools,
    maintain_tool,
    session_tool,
    show_tool,
)
from yaad.hosts.tools.declaration import Tool
from yaad.model.arguments import check_list
from yaad.model.errors import YaadError, one_of
from yaad.model.limits import TAGS
from yaad.text.descriptions import one_line

# Hosts put every tool in the prompt. A new capability is an action of one of these.
TOOLS = {
    tool.name: tool
    for tool in (
        *(daily_tools.remember, daily_tools.recall, daily_tools.context),
        *(code_tools.impact, code_tools.stale, code_tools.why, code_tools.search_code),
        *(
            edit_tools.link,
            edit_tools.update,
            show_tool.show,
            session_tool.session,
            maintain_tool.maintain,
        ),
    )
}
_ERROR_CHARACTERS = 2000


@dataclass(frozen=True)
class ToolResult:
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
        return ToolResult(_tool(name).call(memory, arguments))
    except YaadError as error:
        return failure(error)


def failure(error: YaadError) -> ToolResult:
    return ToolResult(one_line(str(error), _ERROR_CHARACTERS), is_error=True)


def _tool(name: str) -> Tool:
    return TOOLS[one_of("tool", name, TOOLS)]
