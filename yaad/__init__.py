"""Memory for coding agents that knows the code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from yaad.engine import Yaad
    from yaad.model.errors import (
        CycleError,
        InvalidInput,
        NotFound,
        ProviderError,
        StoreBusy,
        StoreError,
        YaadError,
    )
    from yaad.model.records import (
        Anchor,
        Brief,
        Change,
        Hit,
        Impact,
        ImpactedFile,
        ImpactedMemory,
        IndexReport,
        Memory,
        Recall,
        Remembered,
        Setup,
    )
    from yaad.model.relations import Link

__all__ = [
    "Anchor",
    "Brief",
    "Change",
    "CycleError",
    "Hit",
    "Impact",
    "ImpactedFile",
    "ImpactedMemory",
    "IndexReport",
    "InvalidInput",
    "Link",
    "Memory",
    "NotFound",
    "ProviderError",
    "Recall",
    "Remembered",
    "Setup",
    "StoreBusy",
    "StoreError",
    "Yaad",
    "YaadError",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that a hook pays for nothing that it does not need."""
    if name in __all__:
        for module in ("model.errors", "model.records", "engine"):
            if found := getattr(import_module(f"yaad.{module}"), name, None):
                return found
    raise AttributeError(f"module 'yaad' has no attribute {name!r}")
