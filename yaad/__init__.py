"""Memory for coding agents that knows the code."""

from importlib import import_module

__version__ = "0.2.0"

TYPE_CHECKING = False  # a hook cannot afford to import `typing`
if TYPE_CHECKING:  # `__all__` says which of these are public
    from typing import Any

    from yaad.engine import *
    from yaad.hosts.async_facade import *
    from yaad.model.errors import *
    from yaad.model.records import *
    from yaad.model.relations import *
    from yaad.model.reports import *

__all__ = [
    "Anchor",
    "Answer",
    "AsyncYaad",
    "Brief",
    "Change",
    "Check",
    "CodeHit",
    "Compaction",
    "Concern",
    "Consolidated",
    "CycleError",
    "Evidence",
    "Exported",
    "Finding",
    "Forgotten",
    "Ground",
    "Hit",
    "HookStatus",
    "Impact",
    "ImpactedFile",
    "ImpactedMemory",
    "Imported",
    "IndexReport",
    "InvalidInput",
    "Link",
    "Memory",
    "NotFound",
    "Observed",
    "Overtaken",
    "ProviderError",
    "Recall",
    "Remembered",
    "Session",
    "Setting",
    "Setup",
    "Skill",
    "StartingPoint",
    "Status",
    "StoreBusy",
    "StoreError",
    "Subgraph",
    "SyncError",
    "Synced",
    "Task",
    "Topic",
    "VaultSync",
    "Why",
    "Yaad",
    "YaadError",
    "configure",
    "doctor",
]
_MODULES = ("model.errors", "model.records", "model.reports", "engine", "hosts.async_facade")


def __getattr__(name: str) -> "Any":
    """Import on first use, so that a hook pays for nothing that it does not need."""
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"yaad.{module}"), name, None):
                return found
    raise AttributeError(f"module 'yaad' has no attribute {name!r}")
