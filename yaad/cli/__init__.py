"""The command line. Importing a module of commands adds them to `app`."""

from importlib import import_module
from pkgutil import iter_modules

from yaad.cli.application import app

__all__ = ["app"]

for _module in iter_modules(__path__):
    if _module.name.endswith(("_command", "_commands")):
        import_module(f"{__name__}.{_module.name}")
