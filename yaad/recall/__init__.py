"""Reading: recall over four paths, impact, code search, the brief and other views."""

from typing import TYPE_CHECKING

from yaad.model.lazy import submodules

if TYPE_CHECKING:
    from yaad.recall import (  # noqa: F401
        brief,
        code_search,
        impact,
        neighbourhood,
        reading,
        recalling,
        sessions,
        topics,
        why,
    )
else:
    __getattr__ = submodules(__name__)
