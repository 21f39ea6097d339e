import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaad.recall.fusion import K, fuse, ranks_of

SCORES = st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 9))


def test_a_score_is_the_weighted_sum_of_reciprocal_ranks():
    fused = fuse({"one": {"a": 1, "b": 2}, "two": {"b": 1}}, {"one": 1, "two": 0.5})
    assert fused == pytest.approx({"a": 1 / (K + 1), "b": 1 / (K + 2) + 0.5 / (K + 1)})


def test_equal_scores_share_a_rank_and_those_put_last_follow_the_rest():
    assert ranks_of({"a": 1, "b": 3, "c": 3}) == {"b": 1, "c": 1, "a": 3}
    ranks = ranks_of({"a": 1, "b": 3}, last={"b"})
    assert ranks["b"] > ranks["a"] == 1


@settings(derandomize=True, max_examples=50)
@given(SCORES, SCORES)
def test_only_the_order_within_a_path_counts(one, two):
    weights = {"one": 1, "two": 0.5}
    stretched = {id: 1000 * score**2 for id, score in two.items()}
    fused = fuse({"one": ranks_of(one), "two": ranks_of(two)}, weights)
    assert fused == fuse({"two": ranks_of(stretched), "one": ranks_of(one)}, weights)
    assert fused.keys() == one.keys() | two.keys()
