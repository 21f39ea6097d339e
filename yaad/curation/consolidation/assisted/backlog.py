"""What waits for a language model, kept beside the journal's cursors.

An item leaves in the transaction that writes its result. One that the model fails on goes to the
back and is next offered in smaller company, so it is neither lost nor in the way of the others.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from yaad.code.workbench import Workbench
from yaad.config.settings import Settings
from yaad.curation.consolidation.news import News, Plan, carry_out, read_news
from yaad.curation.prompts import withheld
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.errors import ProviderError
from yaad.model.frozen import Frozen
from yaad.model.operations import Operation, digest
from yaad.providers.failures import Unusable
from yaad.providers.language import LanguageModels
from yaad.store.journals import Journals
from yaad.store.refold import refold
from yaad.write.ledger import writing

# For each step of a run. They bound its cost; the rest waits for the next.
_ROUNDS = 25
_FAILURES = 2


class Step(Frozen):
    """It `wants` some of the news, and `think`s about up to `at_once` of those at a time."""

    name: str
    wants: Callable[[News], Iterable[Entry]]
    think: Callable[["Run", list[Entry]], list[Plan]]
    at_once: int


@dataclass
class Run:
    """One consolidation: what it has `written`, and `notes` on what has to wait."""

    projection: Projection
    bench: Workbench
    models: LanguageModels
    settings: Settings
    written: list[Operation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def journals(self) -> Journals:
        return self.projection.journals

    def withheld(self, ids: Iterable[str]) -> set[str]:
        return withheld(self.journals, self.settings, ids)

    def work_through(self, step: Step) -> None:
        prefix = f"waiting:{step.name}:{digest(self.journals.workspace)}:"
        self._enlist(step, prefix)
        failures: list[ProviderError] = []
        for done in range(_ROUNDS):
            if len(failures) == _FAILURES or not (items := self._next(prefix, step.at_once)):
                break
            self.bench.progress(f"Asking the model: {step.name}", done, _ROUNDS)
            try:
                entries = self._readable([name.rpartition(":")[2] for name in items])
                plans = step.think(self, entries) if entries else []
            except Unusable as error:
                failures.append(error)
                self._put_back(items)
            except ProviderError as error:  # no item is to blame, and none would fare better
                failures.append(error)
                break
            else:
                self._finish(items, plans)
        if self._next(prefix, 1):
            why = f" {failures[-1]}" if failures else ""
            self.notes.append(f"Some {step.name} waits for the next run.{why}")

    def _enlist(self, step: Step, prefix: str) -> None:
        cursor = f"enlisted:{step.name}:{self.journals.workspace}"
        while news := read_news(self.journals, cursor):
            with writing(self.journals, "project") as ledger:
                if ledger.writer.cursor(cursor) == news.start:  # or another process has done it
                    for entry in step.wants(news):
                        ledger.writer.set_cursor(f"{prefix}{entry.at:020}:{entry.id}", 0)
                    ledger.writer.set_cursor(cursor, news.reached)

    def _next(self, prefix: str, at_once: int) -> dict[str, int]:
        """The oldest of the items that have failed least, with the count of their failures."""
        with self.journals.project.read() as reader:
            items = reader.lowest_cursors(prefix, at_once)
        fewest = items[0][1] if items else 0
        return dict(takewhile(lambda item: item[1] == fewest, items[: max(1, at_once >> fewest)]))

    def _readable(self, ids: list[str]) -> list[Entry]:
        """As they are now: since they were enlisted, some may have been forgotten or purged."""
        with self.journals.project.read() as reader:
            entries = refold(reader, ids).entries
        private = self.withheld(ids)
        found = (entries[id] for id in ids if id in entries and id not in private)
        return [e for e in found if e.status == "active" or e.retired_because == "expired"]

    def _put_back(self, items: dict[str, int]) -> None:
        with writing(self.journals, "project") as ledger:
            for name, failures in items.items():
                if ledger.writer.drop_cursor(name):
                    ledger.writer.set_cursor(name, failures + 1)

    def _finish(self, items: dict[str, int], plans: list[Plan]) -> None:
        with writing(self.journals, "project") as ledger:
            # Another process may have asked about the same items meanwhile. The first one writes.
            if all(ledger.writer.lowest_cursors(name, 1) for name in items):
                self.written += carry_out(plans, ledger)
                for name in items:
                    ledger.writer.drop_cursor(name)
