"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import (
    agents,
    code,
    curating,
    demo,
    importing,
    learning,
    mcp,
    memories,
    project,
    review,
    sessions,
)
from yaad.cli.application import app

__all__ = [
    "agents",
    "app",
    "code",
    "curating",
    "demo",
    "importing",
    "learning",
    "mcp",
    "memories",
    "project",
    "review",
    "sessions",
]
