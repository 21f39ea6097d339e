"""The checkout, its index and its history, as one call into yaad sees them."""

from collections.abc import Callable
from typing import Any

from yaad.code.checkout import Checkout
from yaad.code.fingerprint import print_of_file, print_of_symbol, print_of_text, scheme
from yaad.code.indexer import Refresh, refresh
from yaad.code.languages import language_of
from yaad.code.nodes import Unparsed
from yaad.code.syntax import Syntax
from yaad.config.files import decode, is_binary
from yaad.model.entry import Snapshot
from yaad.model.lazy import cached_property
from yaad.model.limits import SOURCE_FILE_BYTES
from yaad.model.operations import digest
from yaad.model.outline import Print, place_name
from yaad.model.progress import Progress
from yaad.store.code_index import CodeIndex

_SYNTAXES_KEPT = 64


class Version:
    """One version of a file, read and parsed only if an answer needs it."""

    def __init__(self, path: str, name: str, read: Callable[[], bytes | None]) -> None:
        self.path = path
        self.name = name  # a hash of its contents
        self._read = read

    @cached_property
    def data(self) -> bytes:
        return self._read() or b""

    def parse(self) -> Syntax | None:
        language = language_of(self.path)
        if language is None or is_binary(self.data) or len(self.data) > SOURCE_FILE_BYTES:
            return None
        try:
            return Syntax(language, decode(self.data))
        except Unparsed:
            return None


class Workbench:
    """Reads, parses and indexes each thing at most once."""

    def __init__(self, checkout: Checkout, index: CodeIndex, progress: Progress) -> None:
        self.checkout = checkout
        self.git = checkout.git
        self.index = index
        self.progress = progress
        self._today: dict[str, Version | None] = {}
        self._syntaxes: dict[tuple[str, str], Syntax | None] = {}
        self._answers: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}

    @cached_property
    def refreshed(self) -> Refresh:
        return refresh(self.checkout, self.index, self.progress)

    def current_index(self) -> CodeIndex:
        """The code index, up to date but for the habits, which `follow_history` reads."""
        _ = self.refreshed
        return self.index

    def today(self, path: str) -> Version | None:
        if path not in self._today:
            data = self.checkout.read(path)
            self._today[path] = None if data is None else Version(path, digest(data), lambda: data)
        return self._today[path]

    def blob(self, path: str, object_id: str) -> Version | None:
        return Version(path, object_id, lambda: self.git.blob(object_id)) if object_id else None

    def at_commit(self, commit: str | None, path: str) -> Version | None:
        return self.blob(path, self.git.blob_at(commit, path)) if commit else None

    def syntax(self, version: Version | None) -> Syntax | None:
        if version is None:
            return None
        if (key := (version.path, version.name)) not in self._syntaxes:
            if len(self._syntaxes) >= _SYNTAXES_KEPT:
                del self._syntaxes[next(iter(self._syntaxes))]
            self._syntaxes[key] = version.parse()
        return self._syntaxes[key]

    def print(self, version: Version | None, symbol: str | None) -> Print | None:
        """None where the file or the symbol does not exist."""
        if version is None:
            return None
        language = language_of(version.path)
        question = ("print", version.name, symbol or "", scheme(language) if language else "")
        found = self.recalled(question, lambda: self._print(version, symbol) or ())
        return Print(*found) if found else None

    def fingerprint(self, version: Version | None, symbol: str | None) -> str | None:
        found = self.print(version, symbol)
        return found.fingerprint if found else None

    def snapshot(self, tie: str, path: str, symbol: str | None, anchor: str = "") -> Snapshot:
        """Today's version of a place, to journal."""
        version = None if tie == "area" else self.today(path)
        found = self.print(version, symbol)
        return Snapshot(
            anchor=anchor or place_name(path, symbol),
            tie=tie,
            path=path,
            symbol=symbol,
            commit=self.git.head,
            branch=self.git.branch,
            file_hash=version.name if version and found else "",
            absent=not (self.checkout.has_area(path) if tie == "area" else found),
            **found._asdict() if found else {},
        )

    def recalled(self, question: tuple[str, ...], work_out: Callable[[], Any]) -> Any:
        """The answer to `question` from the code index, or else from `work_out`, as JSON data."""
        key = digest(*question)
        if key not in self._answers:
            if (answer := self.index.answer(key)) is None:
                answer = self._unsaved[key] = work_out()
            self._answers[key] = answer
        return self._answers[key]

    def save_answers(self) -> None:
        self.index.keep_answers(self._unsaved)

    def _print(self, version: Version, symbol: str | None) -> Print | None:
        syntax = self.syntax(version)
        if symbol:
            return print_of_symbol(syntax, symbol) if syntax else None
        if syntax and not syntax.is_embedded:  # a template counts as much as its script
            return print_of_file(syntax)
        return print_of_text(
            digest(version.data) if is_binary(version.data) else decode(version.data)
        )
