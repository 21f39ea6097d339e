"""The code that a claim speaks of, as it was vouched for and as it is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log, sqrt
from typing import NamedTuple

from yaad.code.statements import Statement
from yaad.code.version import Version
from yaad.freshness.claims import Claim, terms_in
from yaad.freshness.edits import Edit, compare
from yaad.freshness.vocabulary import stated, terms_of
from yaad.model.lazy import cached_property
from yaad.model.outline import short_name

_NEARLY_BEST = 0.7
_MOST_PARTS = 3
_FACT = 2.0  # a stated name or value, against a word


@dataclass(eq=False)
class Passage:
    """One anchor, or one helper that `is_used` by it. `symbol` is today's name."""

    anchor: str
    then: Version
    now: Version | None
    symbol: str | None
    old: list[Statement]
    new: list[Statement]
    is_used: bool
    is_wide: bool  # a file or a type, of which a claim speaks of a part

    @cached_property
    def edits(self) -> list[Edit]:
        return [] if self.old is self.new else compare(self.old, self.new)

    def focus(self, claim: Claim) -> "Passage":
        """Narrowed to the few parts that share most with the claim, and any that are new."""
        if not self.is_wide:
            return self
        old, new = _parts(self.old), _parts(self.new)
        scores = _scores(claim, old)
        best = sorted(scores, key=lambda part: -scores[part])[:_MOST_PARTS]
        chosen = {part for part in best if scores[part] >= _NEARLY_BEST * scores[best[0]] > 0}
        chosen |= {part for part in new.keys() - old.keys() if terms_in(part) & claim.denied}
        kept = {each for parts in (old, new) for part in chosen for each in parts.get(part, ())}
        narrow = replace(self, is_wide=False)
        narrow.edits = [
            edit
            for edit in self.edits
            if any(each in kept or each.parent in kept for each in edit.statements[:1])
        ]
        kept |= {each for edit in narrow.edits for each in edit.statements}
        narrow.old = [each for each in self.old if each in kept]
        narrow.new = [each for each in self.new if each in kept]
        return narrow


class Point(NamedTuple):
    """An edit that bears on a claim. `keys` are the words whose coming or going made it so."""

    passage: Passage
    edit: Edit
    reason: str
    keys: list[str]


def _parts(statements: Sequence[Statement]) -> dict[str, list[Statement]]:
    """By symbol. Outside any, a statement goes with all that it governs, under its first word."""
    parts = defaultdict(list)
    for each in statements:
        if each.symbol:
            parts[each.symbol].append(each)
        else:
            keys = [above.tokens[0] for above in reversed([each, *each.lineage()])]
            for depth in range(1, len(keys) + 1):
                parts[" ".join(keys[:depth])].append(each)
    return parts


def _scores(claim: Claim, parts: dict[str, list[Statement]]) -> dict[str, float]:
    """Rare words count most, and most in a part's name; a long part has many by chance."""
    held = {}
    for name, statements in parts.items():
        terms = frozenset().union(terms_in(name), *map(terms_of, statements)) & claim.terms
        facts = {fact for each in statements for fact in stated(claim, each)}
        named = terms_in(short_name(name)) & claim.terms
        held[name] = {term: 1.0 + (term in named) for term in terms}
        held[name] |= {f"`{fact}": _FACT for fact in facts}
    holders = Counter(term for terms in held.values() for term in terms)
    return {
        name: sum(weight * log(1 + len(parts) / holders[term]) for term, weight in terms.items())
        / sqrt(log(8 + len(parts[name])))
        for name, terms in held.items()
    }
