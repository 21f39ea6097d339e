"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import memories, code, curating, agents, sessions, project, mcp, demo  # noqa: I001  (the order of --help)
from yaad.cli.application import app

__all__ = ["agents", "app", "code", "curating", "demo", "mcp", "memories", "project", "sessions"]
