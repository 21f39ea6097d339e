"""`yaad mcp`. It has no report: its stdout belongs to the protocol."""

import os
from contextlib import ExitStack
from functools import cache
from typing import Annotated

import typer

from yaad.cli.application import AGENTS, Workspace, app, chosen_workspace
from yaad.engine import Yaad


@app.command("mcp", rich_help_panel=AGENTS)
def serve(
    context: typer.Context,
    project: Annotated[
        str | None, typer.Option(help="A folder of the project, if not the current one.")
    ] = None,
    workspace: Workspace = None,
) -> None:
    """Serve the memory to an agent, as MCP over stdin and stdout."""
    from yaad.hosts.mcp import serve_stdio

    path = project or os.environ.get("CLAUDE_PROJECT_DIR") or "."
    workspace = chosen_workspace(context, workspace)
    with ExitStack() as stack:
        serve_stdio(cache(lambda: stack.enter_context(Yaad.open(path, workspace=workspace))))
