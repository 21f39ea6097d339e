"""Takes in what teammates wrote. A bad entry is reported, and stops nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from yaad.exchange.arrivals import NewerVersion, accept, is_from_the_future, misdated, read_line
from yaad.exchange.team.policy import check_incoming, shareable
from yaad.graph.projection import Projection
from yaad.model.errors import InvalidInput
from yaad.model.fold import fold
from yaad.model.operations import Operation
from yaad.model.reports import Synced
from yaad.store.transactions import Writer
from yaad.text.descriptions import counted, one_line, short
from yaad.text.redaction import Redactor
from yaad.write.ledger import writing
from yaad.write.purge import scrub

K = TypeVar("K")

_PROBLEMS_LISTED = 20
_TEXT_CHARACTERS = 100


@dataclass
class Inbox(Generic[K]):
    """Entries go by keys of type `K`, which fill in `place`. Those `waiting` may be readable later."""

    projection: Projection
    channel: str
    place: str
    dry_run: bool
    received: int = 0
    held_back: int = 0
    waiting: set[K] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    _redactor: Redactor = field(default_factory=Redactor)
    _purged: bool = False

    def take(self, lines: Mapping[K, str], then: Callable[[Writer], None] | None = None) -> None:
        """Store the good ones, and call `then` in the same transaction."""
        operations = self._read(lines)
        if self.dry_run:
            with self.projection.journals.project.read() as reader:
                known = {op.id for op in reader.about({op.memory for op in operations.values()})}
            self.received += sum(op.id not in known for op in operations.values())
        elif operations or then:
            with writing(self.projection.journals, "project") as ledger:
                added = accept(ledger, self._admitted(ledger.writer, operations))
                if then:
                    then(ledger.writer)
            self.received += len(added)
            self._purged |= any(op.type == "purge" for op in added)

    def refuse(self, key: K, cause: object) -> None:
        problem = f"{self.place.format(key)} was skipped. {cause}"
        self.problems.append(one_line(problem.encode(errors="replace").decode(), 400))

    def finish_purges(self) -> list[str]:
        """Those that arrived. Returns the places that they did not reach."""
        return scrub(self.projection, self.projection.journals.project) if self._purged else []

    def report(self, target: str, sent: list[Operation], notes: list[str], history: str) -> Synced:
        """`history` names where the target may keep the text of what was purged."""
        notes += [f"A purge did not reach {place}" for place in self.finish_purges()]
        if self._purged or any(op.type == "purge" for op in sent):
            notes.append(f"The text of a purged memory may remain in {history}.")
        if self.held_back:
            notes.append(
                f"Held back {counted(self.held_back, 'operation')} dated in the future. "
                "Check this machine's clock, and have the sender run `yaad doctor`."
            )
        with self.projection.journals.project.read() as reader:
            notes += misdated(shareable(reader, reader.ahead()))
        if self._redactor.removed:
            notes.append(
                f"Removed before storing: {', '.join(dict.fromkeys(self._redactor.removed))}."
            )
        problems = self.problems[:_PROBLEMS_LISTED]
        if more := len(self.problems) - len(problems):
            problems.append(f"And {more:,} more were skipped.")
        outgoing = list(map(_described, sent)) if self.dry_run else []
        return Synced(target, len(sent), self.received, self.held_back, outgoing, problems, notes)

    def _read(self, lines: Mapping[K, str]) -> dict[K, Operation]:
        operations = {}
        for key, line in lines.items():
            self.waiting.discard(key)
            try:
                op = read_line(line, self._redactor)
            except InvalidInput as error:
                self.refuse(key, error)
                if isinstance(error, NewerVersion):
                    self.waiting.add(key)
                continue
            operations[key] = replace(op, channel=self.channel)
        if ahead := {key: op.id for key, op in operations.items() if is_from_the_future(op)}:
            with self.projection.journals.project.read() as reader:
                own = {op.id for op in reader.named(ahead.values())}
            held = {key for key, id in ahead.items() if id not in own}
            self.held_back += len(held)
            self.waiting |= held
        return {key: op for key, op in operations.items() if key not in ahead}

    def _admitted(self, writer: Writer, operations: dict[K, Operation]) -> list[Operation]:
        history = writer.about({end for op in operations.values() for end in op.ends})
        known, admitted = fold(op for op in history if not op.is_link), []
        for key, op in operations.items():
            try:
                check_incoming(op, known)
                admitted.append(op)
            except InvalidInput as error:
                self.refuse(key, error)
        return admitted


def _described(op: Operation) -> str:
    what = (
        f"{op.body['relation']} {short(op.body['target'])}"
        if op.is_link
        else op.body.get("text", "")
    )
    return f"{op.type} {short(op.memory)} {one_line(str(what), _TEXT_CHARACTERS)}".rstrip()
