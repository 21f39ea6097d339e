"""Writing: remembering, editing, sessions, review and consolidation."""

from typing import TYPE_CHECKING

from yaad.model.lazy import submodules

if TYPE_CHECKING:
    from yaad.learn import (  # noqa: F401
        asking,
        consolidation,
        editing,
        keys,
        ledger,
        observing,
        opening,
        purging,
        redaction,
        remembering,
        reviewing,
        revising,
        sessions,
        skills,
        tidying,
    )
else:
    __getattr__ = submodules(__name__)
