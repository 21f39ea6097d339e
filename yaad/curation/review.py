"""What needs a person's or an agent's judgement."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import outrun
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model import limits
from yaad.model.embedder import Embedder
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS, IN_DOUBT
from yaad.model.records import Concern
from yaad.model.strength import WEAK
from yaad.recall.decay import Decay
from yaad.store.vector_index import vectors_by_text
from yaad.text.contradictions import contradicts
from yaad.text.descriptions import short
from yaad.text.outrun import by_cause
from yaad.text.tokenizer import content_terms

Pair = tuple[str, str]

_SAME_WORDS = 0.7
_SAME_MEANING = 0.9
_COMPARED_BY_MEANING = 1000  # the newest, each against all
_RAREST_TERMS = 2
_LARGEST_BUCKET = 30
_KEEP = {
    "still true": "yaad confirm {0}",
    "reword": "yaad revise {0} TEXT",
    "forget": "yaad forget {0}",
}
_REMEDIES = {
    "conflict": {
        "keep the first": "yaad merge {0} {1}",
        "keep the second": "yaad merge {1} {0}",
        "both hold": "yaad unlink {0} contradicts {1}",
    },
    "duplicate": {
        "keep the first": "yaad merge {0} {1}",
        "keep the second": "yaad merge {1} {0}",
        "both hold": "yaad link {0} relates_to {1}",
    },
    **dict.fromkeys(("stale", "doubted", "silent"), _KEEP),
}


def review(
    projection: Projection, embedder: Embedder | None, assessor: Assessor, decay: Decay, limit: int
) -> list[Concern]:
    """The most pressing first. Of a pair, the newer comes first."""
    limits.check_count("The limit", limit, limits.RESULTS)
    entries = projection.active(CLAIM_KINDS)
    found: list[tuple[str, str, tuple[str, ...]]] = []
    pairs = {
        _ordered(entries, id, o) for id, e in entries.items() for o in e.contradicts if o in entries
    }
    found += [("conflict", "They seem to contradict each other", pair) for pair in sorted(pairs)]
    keyed = projection.read(lambda view: _unlinked(view, set(_under_one_key(entries)) - pairs))
    found += [("duplicate", "They were given the same key", pair) for pair in keyed]
    for memory in (m for ms in by_cause(outrun(projection, assessor)).values() for m in ms):
        # One that only rests on another is settled with that one.
        if memory.id in entries and assessor.judge(entries[memory.id]).severity in IN_DOUBT:
            found.append(("stale", memory.grounds[0].reason, (memory.id,)))
    least = decay.settings.decay_min_confidence
    for id, entry in entries.items():
        if entry.is_disputed or entry.confidence < least:
            last = entry.evidence[-1] if entry.evidence else {}
            said = ": ".join(filter(None, [last.get("what"), last.get("note")])) or "no evidence"
            found.append(("doubted", f"Confidence {entry.confidence:.2f} ({said})", (id,)))
    alike = projection.read(lambda view: _duplicates(embedder, view, entries))
    found += [("duplicate", "They seem to say the same", pair) for pair in alike]
    raised = {id for _, _, ids in found for id in ids}
    # The brief shows rules without anyone asking, and the code vouches for what is anchored.
    quiet = [
        entry
        for entry in entries.values()
        if entry.kind not in ("convention", "preference") and entry.task_state != "done"
        if not entry.snapshots and entry.id not in raised
    ]
    weak = sorted((s, id) for id, s in decay.strengths(quiet).items() if s < WEAK)
    found += [("silent", "Not recalled or confirmed for months", (id,)) for _, id in weak]

    found = found[:limit]
    shown = {m.id: m for m in assessor.show([entries[id] for *_, ids in found for id in ids])}
    return [
        Concern(
            kind,
            reason,
            [shown[id] for id in ids],
            {name: run.format(*map(short, ids)) for name, run in _REMEDIES[kind].items()},
        )
        for kind, reason, ids in found
    ]


def _under_one_key(entries: Mapping[str, Entry]) -> Iterator[Pair]:
    """Only two people who each wrote before hearing from the other can leave these."""
    holders: dict[tuple[str, str], str] = {}
    for id, entry in entries.items():
        if entry.key and entry.scope != "session":
            other = holders.setdefault((entry.scope, entry.key), id)
            if other != id:
                yield _ordered(entries, id, other)


def _ordered(entries: Mapping[str, Entry], one: str, other: str) -> Pair:
    return (one, other) if (entries[one].at, one) > (entries[other].at, other) else (other, one)


def _duplicates(embedder: Embedder | None, view: View, entries: Mapping[str, Entry]) -> list[Pair]:
    words = {id: frozenset(content_terms(entry.text)) for id, entry in entries.items()}
    candidates = {*_by_words(words), *_by_meaning(embedder, view, entries)}
    pairs = set()
    for one, other in candidates:
        numbers = [{term for term in words[id] if term[0].isdigit()} for id in (one, other)]
        audiences = {(entries[id].scope, entries[id].private) for id in (one, other)}
        if numbers[0] == numbers[1] and len(audiences) == 1:
            pairs.add(_ordered(entries, one, other))
    return [
        (newer, older)
        for newer, older in _unlinked(view, pairs - set(_under_one_key(entries)))
        if not contradicts(entries[newer].text, entries[older].text)
    ]


def _unlinked(view: View, pairs: set[Pair]) -> list[Pair]:
    """Any link between two says that someone has considered them together."""
    links = view.links({id for id, _ in pairs})
    settled = {frozenset((link.source, link.target)) for link in links if not link.inferred}
    return [pair for pair in sorted(pairs) if frozenset(pair) not in settled]


def _by_words(words: Mapping[str, frozenset[str]]) -> Iterator[Pair]:
    """Two that share most terms nearly always share one of the rarest that are not unique."""
    counts = Counter(term for own in words.values() for term in own)
    buckets = defaultdict(list)
    for id, own in words.items():
        for _, term in sorted((counts[t], t) for t in own if counts[t] > 1)[:_RAREST_TERMS]:
            buckets[term].append(id)
    for ids in buckets.values():
        for one, other in combinations(ids[:_LARGEST_BUCKET], 2):
            if len(words[one] & words[other]) >= _SAME_WORDS * len(words[one] | words[other]):
                yield one, other


def _by_meaning(
    embedder: Embedder | None, view: View, entries: Mapping[str, Entry]
) -> Iterator[Pair]:
    vectors = vectors_by_text(view.search, embedder.name) if embedder else {}
    ids = sorted(
        (id for id in entries if entries[id].text in vectors), key=lambda i: -entries[i].at
    )
    if ids:
        import numpy as np

        rows = np.array([vectors[entries[id].text] for id in ids])
        for row, one in enumerate(ids[:_COMPARED_BY_MEANING]):
            close = np.flatnonzero(rows[row + 1 :] @ rows[row] >= _SAME_MEANING)[:_LARGEST_BUCKET]
            yield from ((one, ids[row + 1 + offset]) for offset in close)
