"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import memories, asking, code, curating, sessions, project, secrets, mcp, demo  # noqa: I001  (the order of --help)
from yaad.cli.application import app

__all__ = [
    "app",
    "asking",
    "code",
    "curating",
    "demo",
    "mcp",
    "memories",
    "project",
    "secrets",
    "sessions",
]
