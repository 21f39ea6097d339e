"""No pattern may take longer than in proportion to its text. A new one is tried unasked."""

import re

import pytest
from patterns import discovered, runaway

FOUND = discovered()


@pytest.mark.parametrize("file", sorted(set(FOUND.values())))
def test_every_pattern_is_linear(file):
    own = [use for use, place in FOUND.items() if place == file]
    assert {use[0].pattern: pump for use in own if (pump := runaway(*use))} == {}


@pytest.mark.parametrize(
    ("source", "method"),
    [(r"[\w.]*\w", "search"), (r"<!--.*?-->", "search"), (r"x\d+\.?\d*", "fullmatch")],
)
def test_a_quadratic_pattern_is_caught(source, method):
    assert runaway(re.compile(source), method)


def test_patterns_are_found_in_constants_calls_and_tables():
    files = {"model/wording.py", "model/relations.py", "text/redaction/__init__.py"}
    assert {f"yaad/{each}" for each in files} <= set(FOUND.values())
