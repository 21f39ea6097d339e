"""The report of an import, while it is being made."""

from collections import Counter
from dataclasses import dataclass, field

from yaad.model.reports import Imported


@dataclass
class Tally:
    found: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    redacted: int = 0
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def report(self) -> Imported:
        return Imported(
            dict(+self.found),
            **{name: self.outcomes[name] for name in ("added", "revised", "retired", "known")},
            skipped=dict(self.skipped.most_common()),
            redacted=self.redacted,
            errors=self.errors,
            notes=list(dict.fromkeys(self.notes)),
        )
