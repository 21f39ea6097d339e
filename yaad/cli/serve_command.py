"""`yaad serve`. It has no report: it runs until it is stopped."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Workspace, app, chosen_workspace, one_line_errors
from yaad.config.extras import require_extra


@app.command("serve", rich_help_panel=UPKEEP)
def serve(
    context: typer.Context,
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
    workspace = chosen_workspace(context, workspace)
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
    print(
        f"REST is at {server.url}/yaad and MCP at {server.url}/mcp. Ctrl-C stops.", file=sys.stderr
    )
    server.run()
