import pytest
from hooked import CLIENT, HOSTS

FILES = {
    "AGENTS.md": "- Rule of all agents\n- Rule that two files state",
    "CLAUDE.md": "- Rule that two files state\n\n@docs/style.md",
    "docs/style.md": "- Rule of style",
    "GEMINI.md": "- Rule of Gemini",
    ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n- Rule of Cursor",
    ".github/copilot-instructions.md": "- Rule of Copilot",
}
RULES = {"all agents", "two files", "style", "Gemini", "Cursor", "Copilot"}
READS = {
    "claude": {"two files", "style"},
    "codex": {"all agents", "two files"},
    "cursor": {"all agents", "two files", "Cursor"},
    "gemini": {"Gemini"},
    "vscode": {"all agents", "two files", "Copilot"},
}


def test_a_brief_leaves_out_what_its_host_reads_itself(agent, shop, memory):
    shop.commit(FILES)
    memory.import_from(discover=True)
    for agent.host in HOSTS:
        told = agent("start", session=agent.host)
        assert {rule for rule in RULES if rule not in told} == READS[agent.host]
    assert all(rule in memory.context().text for rule in RULES)


@pytest.mark.parametrize("claude_md", [None, "@AGENTS.md"])
def test_claude_reads_agents_md_by_default_or_by_import(agent, shop, memory, claude_md):
    shop.commit({"AGENTS.md": "- `send()` tries 3 times", "CLAUDE.md": "- Be terse"})
    memory.import_from(discover=True)
    assert "tries 3 times" in agent("start", session="one")
    shop.write({"CLAUDE.md": claude_md})
    assert "tries 3 times" not in agent("start", session="two") + agent("read", session="two")
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert "3 is now 5" in agent("start", session="three")


@pytest.mark.parametrize("step", ["read", "edit"])
def test_a_subfolders_rules_arrive_once_when_it_is_touched(agent, shop, memory, step):
    rules = [f"Shop rule number {n}x" for n in range(8)]
    shop.commit({"shop/AGENTS.md": "\n".join(f"- {each}" for each in rules)})
    shop.commit({"shop/CLAUDE.md": "- Loaded by the host"})
    memory.import_from(discover=True)
    assert "Shop rule" not in agent("start")
    told = agent(step)
    assert all(each in told for each in rules) and "Loaded" not in told
    assert agent(step) == ""


def test_only_a_first_prompt_with_strong_evidence_gets_files(agent, shop, memory):
    shop.commit(
        {"shop/refunds.py": "def refund(order):\n    return nightly_ledger_export(order)\n"}
    )
    memory.set_up(hooks=False)
    agent("start")
    assert "## Likely files for this request\n- shop/refunds.py: refund\n</" in agent("prompt")
    assert agent("prompt") == ""
    assert agent("prompt", session="two", prompt="What should I work on next?") == ""
    (shop.root / ".git/yaad/cache/passages.sqlite").write_bytes(b"damaged" * 999)
    assert agent("prompt", session="three") == ""
