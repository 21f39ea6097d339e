"""Memories in and out of yaad: export, import, a team's sync and a vault of notes."""

from typing import TYPE_CHECKING

from yaad.model.lazy import submodules

if TYPE_CHECKING:
    from yaad.exchange import importers, journal_file, team, vault  # noqa: F401
else:
    __getattr__ = submodules(__name__)
