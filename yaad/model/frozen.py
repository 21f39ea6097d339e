"""A direct subclass of `Frozen` becomes a `dataclass(frozen=True)` at its first use.

Making one compiles six methods, and a command uses few of the classes that it imports.
"""

import os
from dataclasses import dataclass
from threading import RLock
from typing import TYPE_CHECKING, dataclass_transform

_making = RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a class that is half made
    os.register_at_fork(
        before=_making.acquire, after_in_parent=_making.release, after_in_child=_making.release
    )


class _Unmade:
    """Stands behind an attribute that `dataclass` gives a class, until that is first asked for."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        used = instance if isinstance(instance, type) else owner  # as `inspect.signature` asks
        declared = next((each for each in used.__mro__ if Frozen in each.__bases__), object)
        with _making:
            if declared is not object and "__dataclass_fields__" not in vars(declared):
                dataclass(frozen=True)(declared)
        if (made := vars(declared).get(self._name)) is None:
            raise AttributeError(self._name)
        return made.__get__(instance, owner) if hasattr(made, "__get__") else made


@dataclass_transform(frozen_default=True)
class Frozen:
    if not TYPE_CHECKING:
        __init__, __repr__, __eq__, __hash__ = _Unmade(), _Unmade(), _Unmade(), _Unmade()
        __dataclass_fields__, __dataclass_params__, __match_args__ = _Unmade(), _Unmade(), _Unmade()
        __setstate__ = _Unmade()  # unpickling asks for this, and calls no `__init__`
