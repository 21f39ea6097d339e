"""The files under schema/ and queries/."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "schema").is_dir() else _PACKAGE.parent


@cache
def resource(name: str) -> str:
    return (_ROOT / name).read_text(encoding="utf-8")
