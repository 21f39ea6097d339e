"""An agent hears at once of code that a memory forbids, and again if it is there when it stops."""

import pytest
from hooked import CLIENT, HOSTS

from yaad.hosts.hook.project import Project

LOG = "Use the logger: the till reads stdout"


@pytest.fixture
def rule(shop, memory):
    shop.commit({"shop/old.py": "print('old')\n"})
    return memory.remember(LOG, about=["shop"], avoid=["print("]).memory.id


def add_print(shop):
    shop.edit(CLIENT, "return request.url", "return print(request.url)")


def edits(agent, path):
    return agent("edit", tool_input={"file_path": str(agent.repo.root / path)})


@pytest.mark.parametrize("host", HOSTS)
def test_it_is_told_the_line_and_the_reason_once_and_asked_once(shop, agent, rule, host):
    agent.host = host
    add_print(shop)
    told = agent("edit")
    assert f"{CLIENT}:14" in told and LOG in told
    shop.edit(CLIENT, "import httpx", "import httpx\nimport os  # no print here")
    assert agent("edit") == ""
    asked = agent("stop")
    assert f"{CLIENT}:15" in asked and LOG in asked
    assert agent("edit") == agent("stop") == ""


@pytest.mark.parametrize("how", ["mend", "forget", "narrow"])
def test_the_stop_is_silent_once_it_is_no_error(shop, memory, agent, rule, how):
    add_print(shop)
    assert LOG in agent("edit")
    if how == "mend":
        shop.edit(CLIENT, "print(request.url)", "request.url  # and no print(")
    elif how == "forget":
        memory.forget(rule)
    else:
        memory.revise(rule, about=["shop/old.py"])
    assert agent("stop") == ""


def test_committing_it_does_not_close_it(shop, agent, rule):
    add_print(shop)
    agent("edit")
    shop.commit()
    assert f"{CLIENT}:14" in agent("stop")


def test_the_stop_finds_what_a_command_wrote_and_not_what_the_user_had(shop, agent, rule):
    shop.write({"shop/mine.py": "print('mine')\n"})
    agent("start")
    agent("prompt")
    shop.write({"shop/new.py": "print('new')\n"})
    agent.runs("python generate.py")
    asked = agent("stop")
    assert "shop/new.py:1" in asked and "mine" not in asked


def test_most_edits_load_nothing(shop, agent, rule, monkeypatch):
    shop.edit("shop/old.py", "\n", "\nx = 1\n")
    assert edits(agent, "shop/old.py") == ""
    monkeypatch.delattr(Project, "backstage")
    shop.edit("shop/old.py", "x = 1", "x = 2")
    shop.write({"outside.py": "print(1)\n", "shop/new.py": "blueprint(1)\n"})
    assert [edits(agent, path) for path in ("shop/old.py", "outside.py", "shop/new.py")] == [""] * 3
