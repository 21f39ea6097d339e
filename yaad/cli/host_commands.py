"""Commands that other programs talk to: coding agents, git and HTTP clients."""

import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import AGENTS, UPKEEP, Workspace, app, one_line_errors
from yaad.cli.display import note
from yaad.config.extras import require_extra
from yaad.engine import Yaad


@app.command(rich_help_panel=AGENTS)
def hook(
    event: Annotated[
        str,
        typer.Argument(
            help="session-start, subagent-start, prompt, post-tool, stop, session-end, "
            "or a git hook's name."
        ),
    ],
    host: Annotated[str, typer.Option(help="claude, cursor, codex, gemini or vscode.")] = "claude",
    workspace: Workspace = None,
) -> None:
    """The entry point for agents and for git. It always exits 0."""
    from yaad.hosts.hook import run_hook

    run_hook([event, "--host", host, *(["--workspace", workspace] if workspace else [])])


@app.command(rich_help_panel=AGENTS)
def mcp(
    project: Annotated[
        str | None, typer.Option(help="A folder of the project, if not the current one.")
    ] = None,
    workspace: Workspace = None,
) -> None:
    """Serve the memory to an agent, as MCP over stdin and stdout."""
    from yaad.hosts.mcp import serve_stdio

    path = project or os.environ.get("CLAUDE_PROJECT_DIR") or "."
    with ExitStack() as stack:
        serve_stdio(cache(lambda: stack.enter_context(Yaad.open(path, workspace=workspace))))


@app.command(rich_help_panel=UPKEEP)
def serve(
    port: Annotated[
        int | None, typer.Option(help="In place of server.port; 0 for any free one.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="In place of server.host.")] = None,
    cert: Annotated[Path | None, typer.Option(help="A PEM certificate, for HTTPS.")] = None,
    key: Annotated[Path | None, typer.Option(help="Its private key, if kept apart.")] = None,
    insecure: Annotated[
        bool, typer.Option("--insecure", help="Allow plain HTTP beyond loopback.")
    ] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Another name that clients use for it. Repeatable.")
    ] = None,
    workspace: Workspace = None,
) -> None:
    """Serve the memory over HTTP, and print a link that logs a browser in."""
    with one_line_errors():
        require_extra("web", "fastapi", "uvicorn", "networkx")
        from yaad.web.server import Server

        server = Server(
            workspace=workspace,
            host=host,
            port=port,
            cert=cert,
            key=key,
            insecure=insecure,
            allowed_hosts=allow_host or (),
        )
        print(server.link)
    note(f"REST is at {server.url}/yaad and MCP at {server.url}/mcp. Ctrl-C stops.")
    server.run()
