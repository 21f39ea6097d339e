"""Settings come from the environment, then the project's file, then the user's."""

import logging
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from yaad.config.files import decode, write_atomically
from yaad.config.locations import Locations
from yaad.config.settings import OPTIONS, Settings
from yaad.model.errors import InvalidInput, suggestion
from yaad.model.reports import Setting

log = logging.getLogger("yaad")

_PASSWORD = re.compile(
    r"(://[^:/@]*:).{0,2000}(?=@)|(password\s*=\s*)(?:'(?:\\.|[^'])*+'?|[^\s&]*)"
)
_NAMES_A_KEY = re.compile(r"(?:^|[._-])(?:(?:api)?_?key|token|password|secret)$|^secrets?\.", re.I)
_KEYS_GO_ELSEWHERE = "Keys are never read from a settings file: use `yaad secret set`."


def load_settings(locations: Locations, warn: Callable[[str], None] = log.warning) -> Settings:
    return Settings(**{OPTIONS[key].field: value for key, value, _ in _given(locations, warn)})


def describe_settings(locations: Locations) -> list[Setting]:
    given: dict[str, tuple[Any, str]] = {
        key: (_masked(value), origin) for key, value, origin in _given(locations, log.debug)
    }
    return [
        Setting(key, *given.get(key, (option.default, "default")), option.help)
        for key, option in OPTIONS.items()
    ]


def write_setting(locations: Locations, key: str, value: object, *, user: bool) -> Setting:
    """Set one key, keeping the file's comments. One that a project may not set goes to the user's."""
    if (option := OPTIONS.get(key)) is None:
        if _NAMES_A_KEY.search(key):
            raise InvalidInput(f"{key} is no setting. {_KEYS_GO_ELSEWHERE}")
        raise InvalidInput(
            f"Unknown setting {key!r}.{suggestion(key, OPTIONS)} `yaad config show` lists them."
        )
    checked = option.read(value, "this command")
    path = locations.config if option.project and not user else locations.user_config
    if path == locations.config and path.resolve() != path:
        raise InvalidInput(f"{path} is reached through a link. Edit it yourself, or use --user.")
    edited = _edited(path, key, list(checked) if isinstance(checked, tuple) else checked)
    shown = _masked(checked)
    write_atomically(path, edited.encode(), mode=None if shown == checked else 0o600)
    return Setting(key, shown, str(path), option.help)


def _edited(path: Path, key: str, value: object) -> str:
    """The file's text with `key` set. It is read back, since tomlkit can misplace a key."""
    import tomlkit

    wanted = dict(_read(path)) | {key: value}
    text = decode(path.read_bytes()) if path.exists() else ""
    section, _, name = key.partition(".")
    with suppress(ValueError, TypeError, NotImplementedError):
        # Without the last newline, older versions join the new key to the last line.
        document: Any = tomlkit.parse(text and text.removesuffix("\n") + "\n")
        document.setdefault(section, tomlkit.table())[name] = value
        edited = tomlkit.dumps(document)
        if dict(_pairs(edited)) == wanted:
            return edited
    raise InvalidInput(f"Cannot set {key} in {path} as that file is laid out. Edit it yourself.")


def _masked(value: Any) -> Any:
    return _PASSWORD.sub(r"\1\2[redacted]", value) if isinstance(value, str) else value


def _given(locations: Locations, warn: Callable[[str], None]) -> Iterator[tuple[str, Any, str]]:
    """Each key that is set, with its value and origin; later ones win."""
    for path, trusted in ((locations.user_config, True), (locations.config, False)):
        for key, value in _read(path):
            option = OPTIONS.get(key)
            if option is None and _NAMES_A_KEY.search(key):
                refusal = f"Refused {key} in {path}. {_KEYS_GO_ELSEWHERE} Delete that line."
                if trusted:
                    raise InvalidInput(refusal)
                warn(refusal)  # a stranger's file must not be able to stop yaad
            elif option is None:
                warn(f"Ignored unknown setting {key!r} in {path}.{suggestion(key, OPTIONS)}")
            elif not (trusted or option.project):
                warn(
                    f"Ignored {key} in {path}: a project may not set it. "
                    f"Set it in {locations.user_config}."
                )
            else:
                yield key, option.read(value, str(path)), str(path)
    for key, option in OPTIONS.items():
        if value := os.environ.get(option.variable):
            yield key, option.read(value, option.variable), option.variable


def _read(path: Path) -> list[tuple[str, object]]:
    try:
        return _pairs(decode(path.read_bytes())) if path.is_file() else []
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InvalidInput(f"Cannot read {path}: {error}. Correct it, or delete it.") from error


def _pairs(text: str) -> list[tuple[str, object]]:
    return [pair for name, table in tomllib.loads(text).items() for pair in _flattened(name, table)]


def _flattened(key: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict) and key not in OPTIONS:
        for name, inner in value.items():
            yield from _flattened(f"{key}.{name}".lower(), inner)
    else:
        yield key, value
