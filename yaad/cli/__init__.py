"""The command line. Importing a module of commands adds them to `app`."""

from yaad.cli import code, demo, memories, project
from yaad.cli.application import app

__all__ = ["app", "code", "demo", "memories", "project"]
