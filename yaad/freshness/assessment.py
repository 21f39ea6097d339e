"""Decides which memories the code has outrun, and spreads the doubt."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from yaad.freshness.summaries import labelled
from yaad.freshness.verdicts import Verdict
from yaad.model.entry import Entry, Snapshot
from yaad.model.lazy import cached_property
from yaad.model.operations import digest, to_datetime
from yaad.model.records import Anchor, Evidence, Memory
from yaad.store.code_index import Mark

Judge = Callable[[tuple[Snapshot, ...]], Verdict]


def unchecked(accepted: tuple[Snapshot, ...]) -> Verdict:
    return Verdict(Anchor(accepted[-1].path, accepted[-1].symbol, "unknown"))


class Assessment:
    """`entries` must include all that they rest on. By default no anchor is checked."""

    def __init__(self, entries: Mapping[str, Entry], judge: Judge = unchecked) -> None:
        self.entries = entries
        self._judge = judge

    def memory(self, memory_id: str) -> Memory:
        return self.show(self.entries[memory_id])

    def show(self, entry: Entry) -> Memory:
        rivals = (self.entries.get(id) for id in entry.contradicts)
        return Memory(
            id=entry.id,
            kind=entry.kind,
            text=self._text(entry),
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
            updated_at=to_datetime(entry.updated_at),
            version=entry.version,
            pinned=entry.pinned,
            confidence=entry.confidence,
            status=entry.status,
            freshness=self.freshness(entry),
            anchors=[verdict.anchor for verdict in self.verdicts(entry).values()],
            entities=list(entry.entities),
            superseded_by=entry.superseded_by,
            conflicts_with=[r.id for r in rivals if r and r.status == entry.status == "active"],
            rests_on_stale=sorted(self.doubts(entry)),
            state=entry.task_state,
            evidence=[Evidence(**{**e, "at": to_datetime(e["at"])}) for e in entry.evidence],
            origin=entry.origin,
            derived=entry.derived,
            derived_from=entry.derived_from,
        )

    def _text(self, entry: Entry) -> str:
        if not (entry.derived and entry.kind == "summary"):
            return entry.text
        sources = (self.entries[id] for id in entry.derived_from if id in self.entries)
        judged = {each.id: (self.freshness(each), each.text) for each in sources}
        return labelled(entry.text, {id: each for id, each in judged.items() if each[0] != "fresh"})

    def mark(self, entry: Entry) -> Mark:
        anchors = entry.anchors()
        moved = {
            name: [verdict.anchor.path, verdict.anchor.symbol]
            for name, verdict in self.verdicts(entry).items()
            if (verdict.anchor.path, verdict.anchor.symbol)
            != (anchors[name][-1].path, anchors[name][-1].symbol)
        }
        return Mark(self.freshness(entry), moved)

    def freshness(self, entry: Entry) -> str:
        own = self.own_freshness(entry)
        return "suspect" if own == "fresh" and self.doubts(entry) else own

    def verdicts(self, entry: Entry) -> dict[str, Verdict]:
        return {name: self._judge(tuple(accepted)) for name, accepted in entry.anchors().items()}

    def doubts(self, entry: Entry) -> dict[str, str]:
        """Each stale memory that this rests on, with a token for how that one's code stands now."""
        return self._spread.get(entry.id, {}) if entry.rests_on and entry.status == "active" else {}

    def own_freshness(self, entry: Entry) -> str:
        if not entry.snapshots or entry.status != "active" or entry.is_dated:
            return "fresh"
        found = {verdict.freshness for verdict in self.verdicts(entry).values()}
        return next((worst for worst in ("stale", "suspect") if worst in found), "fresh")

    @cached_property
    def _spread(self) -> dict[str, dict[str, str]]:
        dependants: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            if entry.status == "active" and not entry.is_dated:
                for foundation in entry.rests_on:
                    dependants[foundation].append(entry)
        doubts: dict[str, dict[str, str]] = defaultdict(dict)
        for id in dependants.keys() & self.entries.keys():
            if self.own_freshness(self.entries[id]) != "stale":
                continue
            token = digest(id, *(v.evidence for v in self.verdicts(self.entries[id]).values()))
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
