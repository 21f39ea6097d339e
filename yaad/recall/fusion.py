"""Weighted reciprocal rank fusion."""

from collections.abc import Mapping, Sequence

# The customary 60 flattens a short list until a path's best hit counts little more than its
# tenth, and then fusion does worse than BM25 alone.
K = 2


def fuse(rankings: Mapping[str, Sequence[str]], weights: Mapping[str, float]) -> dict[str, float]:
    """Each id's score: the sum, over the paths that ranked it, of weight / (K + rank)."""
    scores: dict[str, float] = {}
    for path, ids in rankings.items():
        for rank, id in enumerate(ids, 1):
            scores[id] = scores.get(id, 0.0) + weights[path] / (K + rank)
    return scores
