"""Looking after a store: setting it up, its status, the doctor, and the owner's Cypher."""

from typing import TYPE_CHECKING

from yaad.model.lazy import submodules

if TYPE_CHECKING:
    from yaad.upkeep import checkup, querying, starting, status  # noqa: F401
else:
    __getattr__ = submodules(__name__)
