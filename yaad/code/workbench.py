"""The checkout, its index and its history, as one call into yaad sees them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from yaad.code.answers import Answers
from yaad.code.checkout import Checkout
from yaad.code.concordance import Concordance
from yaad.code.fingerprint import print_of_file, print_of_symbol, print_of_text, scheme
from yaad.code.languages import language_of
from yaad.code.statements import Statement, of_code, of_text
from yaad.code.syntax import Syntax
from yaad.code.version import Syntaxes, Version
from yaad.config.files import decode, is_binary
from yaad.model.entry import Snapshot
from yaad.model.lazy import cached_property
from yaad.model.operations import digest
from yaad.model.outline import Print, place_name, short_name
from yaad.model.progress import Progress
from yaad.store.code_index import CodeIndex, IndexedFile
from yaad.store.forks import no_fork

if TYPE_CHECKING:
    from yaad.code.indexer import Refresh


class Workbench:
    """Reads, parses and indexes each thing at most once."""

    def __init__(
        self, checkout: Checkout, index: CodeIndex, progress: Progress, origin: Callable[[], str]
    ) -> None:
        self.origin = origin  # of the operations that this clone writes
        self.checkout = checkout
        self.git = checkout.git
        self.index = index
        self.progress = progress
        self.answers = Answers(index)
        self.syntaxes = Syntaxes()
        self._today: dict[str, Version | None] = {}
        self._blobs: dict[tuple[str, str], Version] = {}
        self._statements: dict[tuple[str, str, str | None], list[Statement]] = {}
        self._indexed: dict[str, IndexedFile | None] = {}
        self._changes: dict[str, Concordance] = {}

    @cached_property
    def refreshed(self) -> "Refresh":
        with no_fork():
            from yaad.code.indexer import refresh

        return refresh(self.checkout, self.index, self.progress)

    def current_index(self) -> CodeIndex:
        """The code index, up to date but for the habits, which `follow_history` reads."""
        _ = self.refreshed
        return self.index

    def indexed(self, path: str) -> IndexedFile | None:
        if path not in self._indexed:
            self._indexed[path] = self.current_index().files([path]).get(path)
        return self._indexed[path]

    @cached_property
    def concordance(self) -> Concordance:
        return Concordance(self.checkout.paths, self.checkout.read)

    def concordance_of_changes(self, commit: str) -> Concordance:
        """Of the files that have changed since `commit`, as they were then."""
        if commit not in self._changes:
            blobs = {each.old_path: each.old for each in self.git.differences(commit) if each.old}
            self._changes[commit] = Concordance(blobs, lambda path: self.git.blob(blobs[path]))
        return self._changes[commit]

    def today(self, path: str) -> Version | None:
        if path not in self._today:
            data = self.checkout.read(path)
            self._today[path] = None if data is None else Version(path, digest(data), lambda: data)
        return self._today[path]

    def blob(self, path: str, object_id: str) -> Version | None:
        if not object_id:
            return None
        version = Version(path, object_id, lambda: self.git.contents(object_id))
        return self._blobs.setdefault((path, object_id), version)

    def at_commit(self, commit: str | None, path: str) -> Version | None:
        return self.blob(path, self.git.blob_at(commit, path)) if commit else None

    def keep_draft(self, path: str) -> None:
        """Keep today's version of a file that git would track, unless git has it."""
        today, committed = self.today(path), self.at_commit(self.git.head, path)
        if not today or (committed and committed.data == today.data):
            return
        if today.lines and not self.checkout.is_private(path):
            self.answers.recalled(("draft", today.name), lambda: today.lines)

    def draft(self, path: str, name: str) -> Version | None:
        lines = self.answers.get(("draft", name))
        return Version(path, name, lambda: "\n".join(lines).encode()) if lines else None

    def statements(self, version: Version | None, symbol: str | None) -> list[Statement]:
        if version is None:
            return []
        if (key := (version.path, version.name, symbol)) not in self._statements:
            if syntax := self.syntax(version):
                self._statements[key] = of_code(syntax, symbol)
            else:
                self._statements[key] = [] if symbol else of_text(version.path, version.lines)
        return self._statements[key]

    def syntax(self, version: Version | None) -> Syntax | None:
        return self.syntaxes.of(version) if version else None

    def print(self, version: Version | None, symbol: str | None) -> Print | None:
        """None where the file or the symbol does not exist."""
        if version is None:
            return None
        language = language_of(version.path)
        question = ("print", version.name, symbol or "", scheme(language) if language else "")
        found = self.answers.recalled(question, lambda: self._print(version, symbol) or ())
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

    def hash(self, path: str) -> str:
        """Empty for a folder, a glob or a missing file."""
        version = self.today(path)
        return version.name if version else ""

    def save_answers(self) -> None:
        """None after a parse gave up, since another time it may not."""
        if not self.syntaxes.gave_up:
            self.answers.save()

    def _print(self, version: Version, symbol: str | None) -> Print | None:
        name = short_name(symbol or "")
        if name.isidentifier() and not any(name in line for line in version.lines):
            return None
        syntax = self.syntax(version)
        if symbol:
            return print_of_symbol(syntax, symbol) if syntax else None
        if syntax and not syntax.is_embedded:  # a template counts as much as its script
            return print_of_file(syntax)
        return print_of_text(
            digest(version.data) if is_binary(version.data) else decode(version.data)
        )
