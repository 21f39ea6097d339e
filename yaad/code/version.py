"""One version of a file, read and parsed only if an answer needs it."""

from collections.abc import Callable

from yaad.code.languages import language_of
from yaad.code.nodes import Unparsed
from yaad.code.syntax import Syntax
from yaad.config.files import decode, is_binary
from yaad.model.lazy import cached_property
from yaad.model.limits import SOURCE_FILE_BYTES

_SYNTAXES_KEPT = 64


class Version:
    def __init__(self, path: str, name: str, read: Callable[[], bytes | None]) -> None:
        self.path = path
        self.name = name  # a hash of its contents
        self._read = read

    @cached_property
    def data(self) -> bytes:
        return self._read() or b""

    @cached_property
    def lines(self) -> list[str]:
        """Empty for a file that is binary or huge."""
        is_readable = len(self.data) <= SOURCE_FILE_BYTES and not is_binary(self.data)
        return decode(self.data).split("\n") if is_readable else []

    @property
    def is_code(self) -> bool:
        return language_of(self.path) is not None

    def parse(self) -> Syntax | None:
        language = language_of(self.path)
        try:
            return Syntax(language, "\n".join(self.lines)) if language and self.lines else None
        except Unparsed:
            return None


class Syntaxes:
    """The trees of the versions that were parsed last."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Syntax | None] = {}
        self._gave_up = False

    def of(self, version: Version) -> Syntax | None:
        if (key := (version.path, version.name)) not in self._kept:
            if len(self._kept) >= _SYNTAXES_KEPT:
                oldest = self._kept.pop(next(iter(self._kept)))
                self._gave_up |= bool(oldest and oldest.gave_up)
            self._kept[key] = syntax = version.parse()
            self._gave_up |= version.is_code and bool(version.lines) and syntax is None
        return self._kept[key]

    @property
    def gave_up(self) -> bool:
        """On any of them, kept or not."""
        return self._gave_up or any(each and each.gave_up for each in self._kept.values())
