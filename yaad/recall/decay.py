"""How present each memory is, from its age and its use."""

from collections.abc import Sequence
from dataclasses import dataclass

from yaad.config.settings import Settings
from yaad.model.entry import Entry
from yaad.model.operations import now
from yaad.model.strength import Use, strength
from yaad.store.usage import Usage

_VOUCHING = ("confirmed", "echoed", "helpful")


@dataclass
class Decay:
    usage: Usage
    settings: Settings

    def strengths(self, entries: Sequence[Entry]) -> dict[str, float]:
        """Vouching for a memory counts as a use. A pin never fades, nor does any with decay off."""
        uses, moment, settings = (
            self.usage.of([entry.id for entry in entries]),
            now(),
            self.settings,
        )
        found = {}
        for entry in entries:
            times, last = uses.get(entry.id, Use())
            touches = [each["at"] for each in entry.evidence if each["what"] in _VOUCHING]
            touches += [entry.updated_at] if entry.version > 1 else []
            use = Use(times + len(touches), max([last, *touches]))
            own = strength(entry.at, use, moment, settings.decay_half_life_days)
            found[entry.id] = max(own, 1.0) if entry.pinned or not settings.decay_enabled else own
        return found
