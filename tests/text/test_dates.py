from datetime import datetime

import pytest

from yaad.text.dates import find_period

NOW = datetime(2026, 6, 17, 15, 30)  # a Wednesday
EVER = None


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("yesterday", "2026-06-16", "2026-06-17"),
        ("昨天", "2026-06-16", "2026-06-17"),
        ("on 1 March", "2026-03-01", "2026-03-02"),
        ("on March 1st, 2025", "2025-03-01", "2025-03-02"),
        ("2026-03-01", "2026-03-01", "2026-03-02"),
        ("in October", "2025-10-01", "2025-11-01"),
        ("in 2025", "2025-01-01", "2026-01-01"),
        ("before 1 March", EVER, "2026-03-01"),
        ("PRIOR TO March", EVER, "2026-03-01"),
        ("until 1 March", EVER, "2026-03-02"),
        ("after 1 March", "2026-03-02", "2026-06-18"),
        ("since March", "2026-03-01", "2026-06-18"),
        ("between 1 March and 5 April", "2026-03-01", "2026-04-06"),
        ("from November to February 2025", "2024-11-01", "2025-03-01"),
    ],
)
def test_a_period_is_read_and_taken_out_of_the_question(words, start, end):
    period = find_period(f"deploys {words}", NOW)
    assert period.end == datetime.fromisoformat(end)
    assert period.start == datetime.fromisoformat(start) if start else period.start.year < 1980
    assert set(period.rest.split()) - {"on", "in"} == {"deploys"}


@pytest.mark.parametrize("words", ["we may retry", "a 2048 bit key", "date.today()", "2026-02-31"])
def test_what_only_looks_like_a_date_is_none(words):
    assert find_period(words, NOW) is None
