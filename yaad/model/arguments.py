"""Checks of callers' arguments. Each returns the value in the form that yaad keeps."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from yaad.model import limits
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import KINDS
from yaad.model.operations import to_datetime, to_microseconds


def check_text(what: str, value: object, limit: int = limits.NAME_CHARACTERS) -> str:
    if not isinstance(value, str):
        raise InvalidInput(f"The {what} is a {type(value).__name__}. Give a string.")
    if not value.strip():
        raise InvalidInput(f"The {what} is empty. Give at least one word.")
    limits.check_size(f"characters in the {what}", len(value), limit, "Shorten it or split it")
    try:
        value.encode()
    except UnicodeError:
        raise InvalidInput(f"The {what} is not valid Unicode. Pass it as UTF-8.") from None
    if "\0" in value:
        raise InvalidInput(f"The {what} contains a NUL character. Give text, not binary data.")
    return value.strip()


def check_path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise InvalidInput(f"{value!r:.80} is not a path. Give a string or a Path.")
    return Path(os.path.expanduser(value))  # noqa: PTH111  (Path's raises for an unknown user)


def check_optional(what: str, value: object) -> str | None:
    return None if value is None else check_text(what, value)


def check_list(what: str, value: object, limit: int) -> list[Any]:
    """A lone string is one item, not its letters."""
    if value is None or isinstance(value, str | os.PathLike):
        return [] if value is None else [value]
    if not isinstance(value, Iterable):
        raise InvalidInput(f"The {what} are a {type(value).__name__}. Give a list.")
    items = list(value)
    limits.check_size(what, len(items), limit, "Give fewer")
    return items


def check_tags(value: object) -> list[str]:
    tags = check_list("tags", value, limits.TAGS)
    return list(dict.fromkeys(check_text("tag", tag) for tag in tags))


def check_avoid(value: object) -> list[str]:
    pieces = check_list("pieces of code to avoid", value, limits.AVOIDED)
    return list(dict.fromkeys(check_text("code to avoid", each) for each in pieces))


def check_kinds(value: object) -> list[str]:
    return [one_of("kind", kind, KINDS) for kind in check_list("kinds", value, limits.TAGS)]


def check_weight(value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value <= limits.WEIGHT:
        raise InvalidInput(
            f"The weight is {value!r:.40}. Give a number above 0, up to {limits.WEIGHT}."
        )
    return float(value)


def check_time(what: str, value: object) -> int | None:
    if value is None:
        return None
    if not isinstance(value, datetime):
        raise InvalidInput(f"{what} is {value!r:.60}. Give a datetime.")
    try:
        return to_microseconds(to_datetime(to_microseconds(value)))
    except (OverflowError, OSError, ValueError):
        raise InvalidInput(f"{what} is out of range. Give a date nearer to today.") from None


def check_metadata(value: object) -> dict[str, Any]:
    if value is None or value == {}:
        return {}
    try:
        if not isinstance(value, Mapping):
            raise TypeError(f"it is a {type(value).__name__}")
        encoded = json.dumps(dict(value), allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(
            f"The metadata is not a JSON object ({error}). Give a dict of JSON values."
        ) from None
    limits.check_size("bytes of metadata", len(encoded), limits.METADATA_BYTES, "Store less")
    plain: dict[str, Any] = json.loads(encoded)
    level: list[Any] = [plain]
    for _ in range(limits.METADATA_DEPTH):
        inside = [each.values() if isinstance(each, dict) else each for each in level]
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
    if level:
        raise InvalidInput(
            f"The metadata nests deeper than {limits.METADATA_DEPTH} levels. Flatten it."
        )
    return plain
