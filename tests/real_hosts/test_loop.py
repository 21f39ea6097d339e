"""The whole loop in each real host. The model is scripted, so this shows what reaches a model."""

import json

import pytest
from support import ROOT, Repo, eventually, texts

from yaad.hosts.plugins import plugin_files

RULE, THREE, FIVE = "Never push on Fridays", "send() tries 3 times", "send() tries 5 times"
PROMPT = "Make the client more patient"
CLIENT = "shop/client.py"


@pytest.fixture
def tries(shop, memory):
    """Its id. Newer memories keep it out of the first brief."""
    memory.remember(RULE, kind="convention")
    id = memory.remember(THREE, kind="fact", about=[f"{CLIENT}::send"]).memory.id
    newer = (f"Ledger {n} is kept" for n in range(100))
    memory.remember_many({"text": text, "kind": "fact", "about": ["deploy.yaml"]} for text in newer)
    return id


def first_with(text, requests):
    return next((n for n, request in enumerate(requests) if text in request), None)


def test_memory_mends_itself(host, shop, memory, tries):
    host.run(host.launcher, "setup", host.name)
    ruling = {"id": tries[:8], "action": "revise", "text": FIVE}
    requests = host.session(
        PROMPT,
        host.read(CLIENT),
        host.edit(CLIENT, "range(3)", "range(5)"),
        host.shell("echo no certificate; exit 3"),
        {"text": "It is more patient now."},
        host.yaad("update", action="settle", memories=[ruling]),
    )
    arrivals = [RULE, THREE, "Outrun by this change", "Before you stop", "Settled 1 memory"]
    assert [first_with(each, requests) for each in arrivals] == [0, 1, 2, 4, 5]
    assert len(requests) == 6

    (session,) = eventually(lambda: [each for each in memory.sessions() if each.ended_at])
    events = [each for each in memory.replay(session.id) if each.kind == "event"]
    assert texts(each for each in events if each.role == "user") == [PROMPT]
    (failure,) = (each for each in events if each.metadata.get("outcome") == "failure")
    assert "Exit code 3" in failure.text and "It is more patient now." in texts(events)

    second = host.session("Go on", host.read(CLIENT))
    assert FIVE in second[0] and PROMPT in second[0] and len(second) == 2
    assert THREE not in second[-1] and "Outrun by" not in second[-1] and memory.stale() == []


def test_the_plugin_gives_hooks_tools_and_the_skill(host, shop, memory, tries):
    source = Repo(shop.root.parent / "yaad")
    source.write({path: (ROOT / path).read_text() for path in plugin_files()})
    host.install(source.root)
    requests = host.session(
        PROMPT,
        host.shell(f"sed -i 's/range(3)/range(5)/' {CLIENT}"),
        {"text": "It is more patient now."},
        host.yaad("recall", query="how many tries?", kinds=["fact"]),
    )
    arrivals = [RULE, host.skill, "Before you stop", "Intent: "]
    assert [first_with(each, requests) for each in arrivals] == [0, 0, 2, 3]


@pytest.mark.parametrize("host", ["claude", "gemini"], indirect=True)
def test_a_subagent_is_briefed_and_leaves_the_parents_notices(host, memory, tries):
    host.run(host.launcher, "setup", host.name)
    requests = host.session(
        PROMPT, host.delegate("Look at it"), host.read(CLIENT), host.hand_back(), host.read(CLIENT)
    )
    assert RULE in requests[1] and PROMPT not in requests[1]
    assert [THREE in each for each in requests] == [False, False, True, False, True]
    assert [each.text for each in memory.memories(kinds=["event"])] == [PROMPT]


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_in_the_sandbox_the_command_names_the_tool_that_works(host, memory):
    host.run(host.launcher, "setup", host.name)
    by_shell = host.shell(f"{host.launcher} remember '{RULE}'")
    requests = host.session(PROMPT, by_shell, host.yaad("remember", text=RULE))
    assert first_with("MCP tool `remember`", requests) == 1
    assert texts(memory.memories(kinds=["convention"])) == [RULE]


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_the_tools_and_the_skill_cost_few_tokens(host, shop):
    (bare,) = host.session(PROMPT)
    host.run(host.launcher, "setup", host.name)
    shop.write({".claude/settings.json": None})
    (loaded,) = host.session(PROMPT)
    assert sum(each["name"].startswith(host.prefix) for each in json.loads(loaded)["tools"]) == 12
    assert (len(loaded) - len(bare)) / 4 < 1400
