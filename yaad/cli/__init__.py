"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import memories, code, curating, sessions, project, mcp, demo  # noqa: I001  (the order of --help)
from yaad.cli.application import app

__all__ = ["app", "code", "curating", "demo", "mcp", "memories", "project", "sessions"]
