import pytest
from hooked import CLIENT, RETRIES, Agent

from yaad.hosts import hook
from yaad.hosts.background import update


@pytest.fixture
def agent(shop, monkeypatch, capfd):
    """What its hooks leave to another process is done at once."""
    monkeypatch.setattr(hook, "_DEADLINE_SECONDS", 120)  # at its deadline it ends the process
    monkeypatch.delenv("CURSOR_VERSION", raising=False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.chdir(shop.root.parent)

    def at_once(*arguments, cwd):
        with monkeypatch.context() as patch:
            patch.chdir(cwd)
            update(*arguments)

    monkeypatch.setattr(hook.project, "detach", at_once)
    return Agent(shop, monkeypatch, capfd)


@pytest.fixture
def retries(shop, memory):
    return memory.remember(RETRIES, about=[f"{CLIENT}::send"]).memory.id
