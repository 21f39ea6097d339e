"""A folder of Markdown notes, kept in step with the journal. docs/vault.md has the rules."""

from typing import TYPE_CHECKING

from yaad.model.lazy import submodules

if TYPE_CHECKING:
    from yaad.exchange.vault import document, syncing, watching  # noqa: F401
else:
    __getattr__ = submodules(__name__)
