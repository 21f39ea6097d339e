"""Answers about code that are costly, and are kept in the code index from one call to the next."""

from collections.abc import Callable
from typing import Any

from yaad.model.operations import digest
from yaad.store.code_index import CodeIndex

Question = tuple[str, ...]


class Answers:
    """Each is JSON data, and depends on nothing but its question."""

    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._known: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}

    def get(self, question: Question) -> Any:
        """None if it was never answered."""
        if (key := digest(*question)) not in self._known:
            self._known[key] = self._index.answer(key)
        return self._known[key]

    def put(self, question: Question, answer: Any) -> Any:
        key = digest(*question)
        self._known[key] = self._unsaved[key] = answer
        return answer

    def recalled(self, question: Question, work_out: Callable[[], Any]) -> Any:
        answer = self.get(question)
        return self.put(question, work_out()) if answer is None else answer

    def recalled_while_unchanged(
        self,
        question: Question,
        work_out: Callable[[], tuple[Any, list[str]]],
        hash_of: Callable[[str], str],
    ) -> tuple[Any, list[str]]:
        """For an answer that holds until one of the files given with it changes."""
        answer, hashes = self.get(question) or (None, None)
        if hashes is None or any(hash_of(path) != hash for path, hash in hashes.items()):
            answer, paths = work_out()
            self.put(question, (answer, hashes := {path: hash_of(path) for path in paths}))
        return answer, list(hashes)

    def save(self) -> None:
        self._index.keep_answers(self._unsaved)
