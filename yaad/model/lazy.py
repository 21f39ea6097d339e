"""Values that are worked out at their first use."""

import re

__all__ = ["cached_property", "pattern"]

TYPE_CHECKING = False  # a hook cannot afford to import `typing`
if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251
    from re import compile as pattern
else:

    class cached_property:
        """Python 3.11's holds one lock for all instances, which a forked child may inherit held."""

        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self._compute.__name__, self._compute(instance))

    class pattern:
        """`re.compile`, for an expression that takes milliseconds and that few commands use."""

        def __init__(self, source, flags=0):
            self._given = source, flags

        def __getattr__(self, name):
            return vars(self).setdefault(name, getattr(re.compile(*self._given), name))
