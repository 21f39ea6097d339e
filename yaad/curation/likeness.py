"""Finds the memories that say one thing, in groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from yaad.graph.view import View
from yaad.model.embedder import Embedder
from yaad.model.entry import Entry
from yaad.store.vector_index import vectors_by_text
from yaad.text.contradictions import contradicts
from yaad.text.subjects import TOOLING, gist, say_the_same
from yaad.text.tokenizer import content_terms

Pair = tuple[str, str]
Group = tuple[str, ...]  # newest first

_SAME_WORDS = 0.7
_SAME_MEANING = 0.9
_COMPARED_BY_MEANING = 1000  # the newest, each against all
_RAREST_TERMS = 2
_LARGEST_BUCKET = 30


def under_one_key(entries: Mapping[str, Entry]) -> Iterator[Pair]:
    """Only two people who each wrote before hearing from the other can leave these."""
    holders: dict[tuple[str, str], str] = {}
    for id, entry in entries.items():
        if entry.key and entry.scope != "session":
            other = holders.setdefault((entry.scope, entry.key), id)
            if other != id:
                yield id, other


def duplicates(embedder: Embedder | None, view: View, entries: Mapping[str, Entry]) -> list[Pair]:
    words = {id: frozenset(content_terms(entry.text)) for id, entry in entries.items()}
    pairs = []
    for one, other in {*_by_words(entries, words), *_by_meaning(embedder, view, entries)}:
        numbers = [{term for term in words[id] if term[0].isdigit()} for id in (one, other)]
        audiences = {(entries[id].scope, entries[id].private) for id in (one, other)}
        is_alike = numbers[0] == numbers[1] and len(audiences) == 1
        if is_alike and not contradicts(entries[one].text, entries[other].text):
            pairs.append((one, other))
    return pairs


def unlinked(view: View, pairs: Iterable[Pair]) -> list[Pair]:
    """A link between two, or to both from one like them, says that someone has considered them."""
    alike = _neighbours(pairs)
    links = (each for each in view.links(alike) if not each.inferred)
    linked = _neighbours((each.source, each.target) for each in links)
    return [
        (one, other)
        for one in alike
        for other in alike[one]
        if other not in linked[one] and not linked[one] & linked[other] & alike[one]
    ]


def groups(entries: Mapping[str, Entry], pairs: Iterable[Pair], *, mutual: bool) -> list[Group]:
    """Each is one memory and those paired with it; if `mutual`, with one another too."""
    left, found = _neighbours(pairs), []

    def age(id: str) -> tuple[int, str]:
        return -entries[id].at, id

    for first in sorted(left, key=lambda id: (0 if mutual else -len(left[id]), age(id))):
        while left[first]:
            group = [first]
            for other in sorted(left[first], key=age):
                if not mutual or left[other].issuperset(group):
                    group.append(other)
            for id in group:
                left[id].difference_update(group)
            found.append(tuple(sorted(group, key=age)))
    return found


def _neighbours(pairs: Iterable[Pair]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for one, other in pairs:
        found[one].add(other)
        found[other].add(one)
    return found


def _by_words(entries: Mapping[str, Entry], words: Mapping[str, frozenset[str]]) -> Iterator[Pair]:
    """Two that share most terms nearly always share one of the rarest that are not unique."""
    counts = Counter(term for own in words.values() for term in own)
    buckets, cores = defaultdict(list), {}
    for id, own in words.items():
        meant = gist(entries[id].text).terms
        cores[id] = meant - TOOLING
        telling = own & meant or own
        for _, term in sorted((counts[t], t) for t in telling if counts[t] > 1)[:_RAREST_TERMS]:
            buckets[term].append(id)
    for ids in buckets.values():
        for one, other in combinations(ids[:_LARGEST_BUCKET], 2):
            is_near = len(words[one] & words[other]) >= _SAME_WORDS * len(words[one] | words[other])
            # `say_the_same` needs this too, but is slow to find out.
            is_nested = cores[one] <= cores[other] or cores[other] <= cores[one]
            if is_near or (is_nested and say_the_same(entries[one].text, entries[other].text)):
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
