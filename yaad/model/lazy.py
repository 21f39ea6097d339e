"""Work put off until its first use, so that a command pays only for its own."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from yaad.model.forks import no_fork

__all__ = ["cached_property", "submodules"]

if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251
else:

    class cached_property:
        """Python 3.11's holds one lock for all instances, which a forked child may inherit held."""

        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


def submodules(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for the package."""

    def load(name: str) -> ModuleType:
        if name.startswith("_") or not find_spec(f"{package}.{name}"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with no_fork():  # or the child would wait for this import for ever
            return import_module(f"{package}.{name}")

    return load
