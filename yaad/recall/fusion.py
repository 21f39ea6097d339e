"""Weighted reciprocal rank fusion."""

from collections.abc import Collection, Mapping

# The customary 60 flattens a short list until a path's best hit counts little more than its
# tenth, and then fusion does worse than BM25 alone.
K = 5
_LAST = 100  # how far behind the others those put last begin


def ranks_of(scores: Mapping[str, float], last: Collection[str] = ()) -> dict[str, int]:
    """From 1, highest score first. Equal scores share a rank, so that a tie favours neither."""
    first: dict[tuple[bool, float], int] = {}
    ordered = sorted(scores, key=lambda id: (id in last, -scores[id]))
    return {
        id: first.setdefault((id in last, round(scores[id], 9)), rank + _LAST * (id in last))
        for rank, id in enumerate(ordered, 1)
    }


def fuse(
    rankings: Mapping[str, Mapping[str, int]], weights: Mapping[str, float]
) -> dict[str, float]:
    """Each id's score: the sum, over the paths that ranked it, of weight / (K + rank)."""
    scores: dict[str, float] = {}
    for path, ranks in rankings.items():
        for id, rank in ranks.items():
            scores[id] = scores.get(id, 0.0) + weights[path] / (K + rank)
    return scores
