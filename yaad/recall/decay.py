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

    def uses(self, entries: Sequence[Entry]) -> dict[str, Use]:
        """Vouching for a memory counts as one."""
        recalls, found = self.usage.of([entry.id for entry in entries]), {}
        for entry in entries:
            times, last = recalls.get(entry.id, Use())
            touches = [each["at"] for each in entry.evidence if each["what"] in _VOUCHING]
            touches += [entry.updated_at] if entry.version > 1 else []
            found[entry.id] = Use(times + len(touches), max([last, *touches]))
        return found

    def strengths(self, entries: Sequence[Entry]) -> dict[str, float]:
        """A pin never fades, nor does any with decay off."""
        uses, moment, settings, found = self.uses(entries), now(), self.settings, {}
        for entry in entries:
            own = strength(entry.at, uses[entry.id], moment, settings.decay_half_life_days)
            found[entry.id] = max(own, 1.0) if entry.pinned or not settings.decay_enabled else own
        return found
