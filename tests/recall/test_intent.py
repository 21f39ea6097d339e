import pytest

from yaad.recall.intent import classify


@pytest.mark.parametrize(
    ("question", "name", "era"),
    [
        ("why do we retry?", "why", "now"),
        ("rationale for integer money", "why", "now"),
        ("为什么要重试", "why", "now"),
        ("why did we drop Redis?", "why", "after"),
        ("when did we adopt SQS?", "when", "past"),
        ("what did we use before Vitest?", "when", "before"),
        ("how do I get the previous page?", "how", "now"),
        ("who owns billing?", "who", "now"),
        ("what is a shipment?", "what", "now"),
        ("retry limit", "general", "now"),
        ("", "general", "now"),
    ],
)
def test_a_question_has_an_intent_and_an_era(question, name, era):
    for typed in (question, question.upper()):
        assert (classify(typed).name, classify(typed).era) == (name, era)


def test_a_kind_is_asked_for_by_name_but_not_from_inside_one():
    assert classify("bugs in uploads").kinds == ("bug",)
    assert classify("where is requirements.txt").kinds == ()
