"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import (
    agents,
    asking,
    code,
    curating,
    demo,
    graph,
    importing,
    learning,
    mcp,
    memories,
    project,
    review,
    secrets,
    serving,
    sessions,
    team,
    vault,
)
from yaad.cli.application import app

__all__ = [
    "agents",
    "app",
    "asking",
    "code",
    "curating",
    "demo",
    "graph",
    "importing",
    "learning",
    "mcp",
    "memories",
    "project",
    "review",
    "secrets",
    "serving",
    "sessions",
    "team",
    "vault",
]
