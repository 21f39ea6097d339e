"""Long answers keep to about 1,000 tokens, in the CLI and the tools alike."""

import re

import pytest

from yaad.hosts.tools import call_tool
from yaad.text.budget import count_tokens

USER = "from lib import f\ndef test_it(): f()\n"


@pytest.fixture(params=["cli", "tool"])
def ask(request, repo, memory):
    def ask(name, target, limit=None):
        if request.param == "cli":
            command = ["recall", "--code"] if name == "search_code" else [name]
            return repo.yaad(*command, target, *["--limit", str(limit)] * bool(limit)).stdout
        arguments = {"search_code": {"query": target}, "why": {"target": target}}.get(
            name, {"targets": [target]}
        )
        result = call_tool(memory, name, {**arguments, "limit": limit})
        assert not result.is_error, result.text
        return result.text

    return ask


@pytest.fixture
def crowded(repo, memory):
    repo.write(
        {
            "lib.py": "def f(): ...\n",
            **{f"tests/of/the/library/test_{n}.py": USER for n in range(200)},
        }
    )
    with memory.batch():
        for n in range(30):
            cause = memory.remember(f"Incident {n}. " + "It was bad. " * 20).memory.id
            rule = memory.remember(f"Rule {n}. " + "So it goes. " * 500, about=["lib.py::f"])
            memory.link(cause, "led_to", rule.memory.id)


def listed_and_left(text, pattern):
    return len(re.findall(pattern, text)), [int(n) for n in re.findall(r"and (\d+) more", text)]


def test_each_section_keeps_its_share_and_counts_the_rest(crowded, ask, repo, memory):
    text = ask("impact", "lib.py::f")
    assert 700 < count_tokens(text) <= 1000
    rules, (more_rules, more_files, more_tests) = listed_and_left(text, r"Rule \d")
    files, tests = text.count("calls lib.py::f"), len(re.findall(r"(?m)test_\d+\.py$", text))
    assert (rules + more_rules, files + more_files, tests + more_tests) == (30, 20, 200)
    assert min(rules * 2, files, tests) >= 4
    assert re.search(r"left out: 180\. `(--)?limit", text)
    whole = memory.impact("lib.py::f")
    assert (len(whole.memories), len(whole.tests), whole.omitted) == (30, 200, 180)
    assert len(re.findall(r"(?m)test_\d+\.py$", ask("impact", "lib.py::f", 99))) == 99

    text = ask("why", "lib.py::f")
    assert count_tokens(text) <= 1000
    memories, more = listed_and_left(text, r"(?:Rule|Incident) \d")
    assert (len(more), memories + sum(more)) == (2, 60)
    assert listed_and_left(ask("why", "lib.py::f", 9), r"(?:Rule|Incident) \d") == (18, [21, 21])

    text = ask("search_code", "lib f")
    assert count_tokens(text) <= 1000
    assert re.search(r"(?s)called by .* and \d+ more.*Rule.*and 28 more", text)

    repo.write({"lib.py": "def other(): return 1\n"})
    text = ask("stale", "lib.py")
    assert count_tokens(text) <= 1000
    rules, (more,) = listed_and_left(text, r"Rule \d")
    assert rules + more == 30
    assert listed_and_left(ask("stale", "lib.py", 12), r"Rule \d") == (12, [18])


def test_a_caller_comes_before_files_that_only_changed_with_it(repo, ask):
    repo.commit({"user.py": USER})
    for n in range(4):
        repo.commit({"lib.py": f"def f(): {n}", **{f"m{k}.py": f"X = {n}" for k in range(25)}})
    for target in ("lib.py", "lib.py::f"):
        assert re.search(r"Files:?\n\W*user\.py", ask("impact", target))
