"""The command line. Importing a module of commands adds them to `app`."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name == "app":
        from yaad.cli.application import whole_app

        return whole_app()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
