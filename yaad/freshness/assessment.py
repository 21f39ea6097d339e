"""Decides which memories the code has outrun, and spreads the doubt."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from yaad.freshness.judge import Standing, unchecked
from yaad.freshness.rivals import borne_out
from yaad.freshness.summaries import labelled
from yaad.model.entry import Entry
from yaad.model.etags import etag
from yaad.model.kinds import IN_DOUBT, SEVERITIES
from yaad.model.lazy import cached_property
from yaad.model.operations import ID_LENGTH, digest, to_datetime
from yaad.model.records import Evidence, Ground, Memory
from yaad.store.code_index import Mark


class Assessment:
    """`entries` must include all that they rest on. By default no anchor is checked."""

    def __init__(
        self, entries: Mapping[str, Entry], judge: Callable[[Entry], Standing] = unchecked
    ) -> None:
        self.entries = entries
        self._judge = judge
        self._standings: dict[tuple[str, int], Standing] = {}

    def standing(self, entry: Entry) -> Standing:
        """By its own code alone."""
        if (key := (entry.id, entry.version)) not in self._standings:
            self._standings[key] = self._judge(entry)
        return self._standings[key]

    def memory(self, memory_id: str) -> Memory:
        return self.show(self.entries[memory_id])

    def show(self, entry: Entry) -> Memory:
        standing = self.standing(entry)
        others = (self.entries.get(id) for id in entry.contradicts)
        rivals = [each for each in others if each and each.status == entry.status == "active"]
        winners = (borne_out(standing, self.standing(each)) for each in rivals)
        return Memory(
            id=entry.id,
            kind=entry.kind,
            text=self._text(standing.entry),
            tags=entry.tags,
            topic=entry.topic,
            key=entry.key,
            scope=entry.scope,
            author=entry.author,
            role=entry.role,
            session=entry.session,
            source=entry.source,
            metadata=entry.metadata,
            private=entry.private,
            created_at=to_datetime(entry.at),
            updated_at=to_datetime(standing.entry.updated_at),
            version=standing.entry.version,
            pinned=entry.pinned,
            confidence=entry.confidence,
            status=entry.status,
            freshness=self.freshness(entry),
            anchors=list(standing.anchors.values()),
            entities=list(entry.entities),
            superseded_by=entry.superseded_by,
            conflicts_with=[each.id for each in rivals],
            rests_on_stale=sorted(self.doubts(entry)),
            state=entry.task_state,
            evidence=[Evidence(**{**e, "at": to_datetime(e["at"])}) for e in entry.evidence],
            origin=entry.origin,
            derived=entry.derived,
            derived_from=entry.derived_from,
            severity=self.severity(entry),
            grounds=self._grounds(entry),
            quotations=standing.quotations,
            borne_out=list(dict.fromkeys(each.entry.id for each in winners if each)),
            etag=etag(entry, rivals, [*standing.changes, *sorted(self.doubts(entry).values())]),
            avoid=entry.avoid,
            proposed=entry.proposed,
            newer_rivals=[each.id for each in rivals if each.at > entry.at],
        )

    def _text(self, entry: Entry) -> str:
        if not entry.is_derived_summary:
            return entry.text
        sources = (self.entries[id] for id in entry.derived_from if id in self.entries)
        worst = {each.id: (self.severity(each), each.text) for each in sources}
        outrun = {id: (how, text) for id, (how, text) in worst.items() if how and how in IN_DOUBT}
        return labelled(entry.text, outrun)

    def mark(self, entry: Entry) -> Mark:
        vouched = entry.anchors()
        moved = {
            name: [anchor.path, anchor.symbol]
            for name, anchor in self.standing(entry).anchors.items()
            if name in vouched
            and (anchor.path, anchor.symbol) != (vouched[name][-1].path, vouched[name][-1].symbol)
        }
        return Mark(self.freshness(entry), moved, self.severity(entry) or "")

    def freshness(self, entry: Entry) -> str:
        own = self.standing(entry).freshness
        return "suspect" if own == "fresh" and self.doubts(entry) else own

    def severity(self, entry: Entry) -> str | None:
        own = self.standing(entry).severity
        if own in IN_DOUBT or not (causes := self._causes(entry)):
            return own
        return "nearby" if causes[0].severity == "nearby" else "doubtful"

    def doubts(self, entry: Entry) -> dict[str, str]:
        """Each outrun memory that this rests on, with a token for how that one's code stands now."""
        return self._spread.get(entry.id, {}) if entry.rests_on and entry.status == "active" else {}

    def casts_doubt(self, entry: Entry) -> bool:
        standing = self.standing(entry)
        return standing.freshness == "stale" or standing.severity in IN_DOUBT

    def _causes(self, entry: Entry) -> list[Standing]:
        causes = (self.standing(self.entries[id]) for id in sorted(self.doubts(entry)))
        return sorted(causes, key=lambda each: SEVERITIES.index(each.severity or "nearby"))

    def _grounds(self, entry: Entry) -> list[Ground]:
        own = self.standing(entry)
        if own.severity == self.severity(entry):
            return own.grounds
        cause = self._causes(entry)[0]
        name = cause.entry.id[:ID_LENGTH]
        return [
            replace(each, reason=f"rests on {name}: {each.reason}") for each in cause.grounds[:1]
        ]

    @cached_property
    def _spread(self) -> dict[str, dict[str, str]]:
        dependants: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            if entry.status == "active" and not entry.is_dated:
                for foundation in entry.rests_on:
                    dependants[foundation].append(entry)
        doubts: dict[str, dict[str, str]] = defaultdict(dict)
        for id in dependants.keys() & self.entries.keys():
            if not self.casts_doubt(self.entries[id]):
                continue
            token = digest(id, *self.standing(self.entries[id]).evidence)
            pending = list(dependants[id])
            while pending:
                entry = pending.pop()
                if (
                    entry.id != id
                    and id not in doubts[entry.id]
                    and token not in entry.dismissed_doubts
                ):
                    doubts[entry.id][id] = token
                    pending += dependants.get(entry.id, ())
        return doubts
