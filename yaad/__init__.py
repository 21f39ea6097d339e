"""Memory for coding agents that knows the code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from yaad.engine import Yaad, configure, doctor
    from yaad.hosts.async_facade import AsyncYaad
    from yaad.model.errors import (
        CycleError,
        InvalidInput,
        NotFound,
        ProviderError,
        StoreBusy,
        StoreError,
        SyncError,
        YaadError,
    )
    from yaad.model.records import (
        Anchor,
        Answer,
        Brief,
        Change,
        CodeHit,
        Compaction,
        Concern,
        Evidence,
        Forgotten,
        Hit,
        Impact,
        ImpactedFile,
        ImpactedMemory,
        Memory,
        Observed,
        Recall,
        Remembered,
        Session,
        Skill,
        Subgraph,
        Task,
        Topic,
        Why,
    )
    from yaad.model.relations import Link
    from yaad.model.reports import (
        Check,
        Consolidated,
        Exported,
        HookStatus,
        Imported,
        IndexReport,
        Setting,
        Setup,
        Status,
        Synced,
        VaultSync,
    )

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
    "Forgotten",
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
    "ProviderError",
    "Recall",
    "Remembered",
    "Session",
    "Setting",
    "Setup",
    "Skill",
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


def __getattr__(name: str) -> Any:
    """Import on first use, so that a hook pays for nothing that it does not need."""
    if name in __all__:
        for module in (
            "model.errors",
            "model.records",
            "model.reports",
            "engine",
            "hosts.async_facade",
        ):
            if found := getattr(import_module(f"yaad.{module}"), name, None):
                return found
    raise AttributeError(f"module 'yaad' has no attribute {name!r}")
