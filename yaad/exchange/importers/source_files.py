"""What an importer reads, and what it gives."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from yaad.code.checkout import Checkout
from yaad.code.history import History
from yaad.config.files import read_lines
from yaad.exchange.markdown import Document, outside_code, parse, read_text
from yaad.exchange.tally import Tally
from yaad.exchange.written_dates import read_date
from yaad.model import limits
from yaad.model.errors import InvalidInput
from yaad.model.frozen import Frozen
from yaad.model.lazy import cached_property
from yaad.model.operations import digest
from yaad.model.wording import wording

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
SUPERSEDED = "superseded"  # as a reason to archive, it holds only while no successor is known
_CONFLICT = re.compile(r"(?m)^(?:<{7}(?: |$)|>{7} )")


@dataclass
class Record:
    """One memory to be. `fields` are further arguments of `remember`.

    Targets in `about` that do not exist are dropped. A link is (source, relation, source).
    `retired` says why it is to be archived. `at` is called only for a record that is new.
    """

    source: str
    text: str
    at: datetime | Callable[[], datetime] | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)
    about: list[str] = field(default_factory=list)
    links: list[tuple[str, str, str]] = field(default_factory=list)
    retired: str = ""


class SourceFile:
    """`neighbours` are the files imported with it, by each name that a link may give."""

    def __init__(self, path: Path, checkout: Checkout, tally: Tally) -> None:
        git = checkout.git
        self.path = path
        self.name = _name_of(path, git.root)
        self.is_inside = path.is_relative_to(git.root)
        self.is_markdown = path.suffix.lower() in MARKDOWN
        self.is_damaged = False
        self.neighbours: dict[str, list[SourceFile]] = {}
        self.checkout = checkout
        self._git = git
        self._tally = tally

    @cached_property
    def text(self) -> str:
        return read_text(self.path)

    @cached_property
    def document(self) -> Document:
        return parse(self.text)

    @cached_property
    def json(self) -> Any:
        """None unless the whole file is one JSON value, within the limit."""
        is_small = self.path.stat().st_size <= limits.JSON_VALUE_BYTES
        return _json(read_text(self.path, limits.JSON_VALUE_BYTES)) if is_small else None

    def json_lines(self) -> Iterator[tuple[int, dict[str, Any] | None]]:
        """Each line's number and its object; None where it holds none."""
        limits.check_size("bytes", self.path.stat().st_size, limits.IMPORT_FILE_BYTES, "Split it")
        for number, line in read_lines(self.path, limits.JSON_VALUE_BYTES):
            yield number, value if isinstance(value := _json(line), dict) else None

    @property
    def is_marked_private(self) -> bool:
        """Any value but a plain no counts: a misspelling must not publish it."""
        said = self.document.field("private").lower() if self.is_markdown else ""
        return said not in ("", "false", "no", "off", "0")

    def check_merged(self) -> None:
        """Half of a conflict is not what anyone decided. In code, the markers may be an example."""
        is_text = self.is_markdown or self.path.name == ".cursorrules"
        if is_text and _CONFLICT.search(self.text):
            in_prose = any(_CONFLICT.match(line) for _, line in outside_code(self.text.split("\n")))
            if in_prose or (self.is_inside and self._git.line("ls-files", "-u", "--", self.name)):
                raise InvalidInput("It has conflict markers. Finish the merge, and import again.")

    def other(self, path: Path) -> "SourceFile":
        return SourceFile(path, self.checkout, self._tally)

    def part(self, text: str) -> str:
        """The source of one of its many records. Its words name it, since its place may shift."""
        return f"{self.name}#{digest(wording(text))[:10]}"

    def sibling(self, relative: str) -> str:
        return _name_of((self.path.parent / relative.replace("\0", "")).resolve(), self._git.root)

    def release(self) -> None:
        """Transcripts are large, and many are read in one import."""
        for name in ("text", "document", "json"):
            vars(self).pop(name, None)

    def skip(self, reason: str) -> None:
        self._tally.skipped[reason] += 1

    def warn(self, message: str) -> None:
        self._tally.notes.append(f"{self.name}: {message}")

    def fail(self, message: str) -> None:
        """Some of it cannot be read, so what seems to be missing from it may not be."""
        self.is_damaged = True
        self._tally.errors.append(f"{self.name}: {message}")

    def date(self, written: object) -> datetime | Callable[[], datetime]:
        """The date as `written`, or else the file's."""
        try:
            if isinstance(written, str) and written.strip():
                return read_date(written)
        except InvalidInput as error:
            self.warn(f"{error} The file's date was used.")
        return self._created

    def date_of(self, text: str) -> datetime:
        """When the first line of `text` was committed."""
        beginning = text.partition("\n")[0].strip()
        times = (at for at, line in self._blame if beginning in line)
        return datetime.fromtimestamp(next(times, None) or self.path.stat().st_mtime, UTC)

    def _created(self) -> datetime:
        at = History(self._git).created(self.name) if self.is_inside else None
        return datetime.fromtimestamp(at or self.path.stat().st_mtime, UTC)

    @cached_property
    def _blame(self) -> list[tuple[int, str]]:
        return History(self._git).blame(self.name) if self.is_inside else []


class Format(Frozen):
    """`name` is what one file is called. In one that `is_whole`, what is missing was removed."""

    name: str
    recognises: Callable[[SourceFile], bool]
    read: Callable[[SourceFile], Iterable[Record]]
    is_whole: bool = True


def _name_of(path: Path, root: Path) -> str:
    """The same in every clone: from the root, or else from the home folder."""
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)


def shortened(paragraphs: Iterable[str], limit: int) -> str:
    """Whole paragraphs while they fit, or else the start of the first."""
    kept = ""
    for each in paragraphs:
        if len(kept) + len(each) > limit:
            room = limit - len(kept)
            return f"{kept}{each[:room].rpartition(' ')[0] if room > limit // 2 else ''}…"
        kept += f"{each}\n"
    return kept.strip()


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
