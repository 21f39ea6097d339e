import json
import os
import subprocess
import sys
from functools import reduce

import pytest

from yaad import InvalidInput

# Its parent reports the peak memory, in kilobytes on Linux.
MEASURED = """import resource, subprocess, sys
subprocess.run([sys.executable, "-P", "-m", "yaad", *sys.argv[1:]])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's count of memory")


def measured(repo, *arguments, stdin=""):
    """What yaad complained of, and the megabytes that it took."""
    command = [sys.executable, "-c", MEASURED, *arguments]
    done = subprocess.run(command, cwd=repo.root, input=stdin, capture_output=True, text=True)
    return done.stderr, int(done.stdout.split()[-1]) / 1000


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda m, _: m.remember("x" * 100_001), "100,000"),
        (lambda m, _: m.remember("x", tags=["t" * 1001]), "1,000"),
        (lambda m, _: m.remember("x", tags=map(str, range(201))), "200"),
        (lambda m, _: m.remember("x", about=["a"] * 501), "500"),
        (lambda m, _: m.remember("x", metadata={"a": "x" * 200_000}), "200,000"),
        (lambda m, _: m.remember("x", metadata=reduce(lambda a, _: {"a": a}, range(60), {})), "50"),
        (lambda m, _: m.remember_many([{"text": "x"}] * 1_000_001), "1,000,000"),
        (lambda m, _: m.recall("x" * 20_001), "20,000"),
        (lambda m, id: m.subgraph(id, depth=21), "20"),
        (lambda m, id: m.link(id, "led_to", id, weight=float("nan")), "100"),
    ],
)
def test_a_refusal_states_the_limit(memory, call, limit):
    id = memory.remember("one").memory.id
    with pytest.raises(InvalidInput, match=limit):
        call(memory, id)
    assert len(memory.memories()) == 1


@pytest.mark.parametrize(
    "unit",
    [".", "@", "a", "a.", "a/", "aB", "token=", "://", "1.", "`", "did ", "eyJ-", "sk-", "转"],
)
def test_the_longest_text_and_query_are_taken_whatever_they_repeat(memory, unit):
    text = f"start {unit * 100_000}"[:99_996] + " end"
    assert memory.remember(text).outcome == "added"
    assert memory.recall(text[:20_000]).hits


@on_linux
def test_a_huge_hook_payload_is_refused_without_being_held(repo, memory):
    memory.remember("one")
    payload = json.dumps({"session_id": "s", "cwd": str(repo.root), "prompt": "word " * 10**7})
    said, megabytes = measured(repo, "hook", "prompt", stdin=payload)
    assert "the limit is 8,000,000" in said
    assert megabytes < 60


@on_linux
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("export.jsonl", '{"format":"yaad-journal","version":1,"journal":"project"}\n{"v":"'),
        ("transcript.jsonl", '{"sessionId":"'),
        ("mem0.json", '[{"memory":"'),
        (".cursorrules", "- "),
        ("note.md", "# "),
    ],
)
def test_a_huge_line_is_refused_without_being_held(repo, name, start):
    repo.write({name: start})
    os.truncate(repo.root / name, 1_500_000_000)  # a hole, which takes no disk
    said, megabytes = measured(repo, "import", name)
    assert "the limit is" in said
    assert megabytes < 300


@on_linux
def test_a_huge_note_on_stdin_is_refused_without_being_held(repo):
    said, megabytes = measured(repo, "remember", "-", stdin="word " * 3 * 10**7)
    assert ("100,000" in said, megabytes < 120) == (True, True)
