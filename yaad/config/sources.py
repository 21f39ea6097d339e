"""Settings come from the environment, then the project's file, then the user's."""

import logging
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yaad.config.files import decode
from yaad.config.locations import Locations
from yaad.config.settings import OPTIONS, Settings
from yaad.model.errors import InvalidInput, suggestion

log = logging.getLogger("yaad")


def load_settings(locations: Locations) -> Settings:
    return Settings(**{OPTIONS[key].field: value for key, value, _ in _given(locations)})


def _given(locations: Locations) -> Iterator[tuple[str, Any, str]]:
    """Each key that is set, with its value and origin; later ones win."""
    for path, trusted in ((locations.user_config, True), (locations.config, False)):
        for key, value in _read(path):
            option = OPTIONS.get(key)
            if option is None:
                log.warning(f"Ignored unknown setting {key!r} in {path}.{suggestion(key, OPTIONS)}")
            elif not (trusted or option.project):
                log.warning(
                    f"Ignored {key} in {path}: a project may not set it. "
                    f"Set it in {locations.user_config}."
                )
            else:
                yield key, option.read(value, str(path)), str(path)
    for key, option in OPTIONS.items():
        if value := os.environ.get(option.variable):
            yield key, option.read(value, option.variable), option.variable


def _read(path: Path) -> Iterator[tuple[str, object]]:
    if not path.is_file():
        return
    try:
        document = tomllib.loads(decode(path.read_bytes()))
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InvalidInput(f"Cannot read {path}: {error}. Correct it, or delete it.") from error
    for section, table in document.items():
        if isinstance(table, dict):
            yield from ((f"{section}.{name}".lower(), value) for name, value in table.items())
        else:
            yield section, table
