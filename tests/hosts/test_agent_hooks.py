"""What `yaad hook` sees of an agent's work, and what it tells the agent."""

import json
import subprocess
import sys

import pytest
from hooked import CLIENT, HOSTS, PAYLOADS, PROMPT, RETRIES, SESSION
from support import Repo, files_containing, texts

from yaad import Yaad, doctor


@pytest.mark.parametrize("host", HOSTS)
def test_a_whole_session_of_each_host(shop, memory, agent, host):
    agent.host = host
    memory.remember("Never push on Fridays", kind="convention")
    assert "Never push on Fridays" in agent("start")
    memory.remember_many(
        [
            {"text": RETRIES, "about": [f"{CLIENT}::send"]},
            {"text": "Refunds are held until the ledger export has run"},
            {"text": "The ledger is kept in cents, in one table for each merchant"},
            {"text": "The sandbox certificate expires monthly; renew it", "kind": "bug"},
        ]
    )
    told = agent("prompt")
    assert told == "" if host == "cursor" else "Refunds are held" in told and "cents" not in told
    assert RETRIES in agent("read")
    assert agent("prompt") == agent("read") == agent("success") == agent("stop") == ""
    told = agent.refutes()
    assert RETRIES in told and "range(3)" in told and "range(5)" in told and "settle" in told
    assert agent("edit") == ""
    assert ("renew it" in agent("failure")) == (host != "cursor")
    assert RETRIES in agent("stop") and agent("stop") == ""
    commands = [each for each in memory.replay(SESSION) if each.metadata.get("action") == "run"]
    assert [each.metadata["outcome"] for each in commands] == ["success", "failure"]
    if "end" in PAYLOADS[host]:
        assert agent("end") == ""
        assert memory.recap(SESSION).ended_at

    handover = agent("start", session="next").partition("## Previous session")[2]
    assert PROMPT in handover and f"Touched: {CLIENT}" in handover
    assert "Still failing: make test" in handover
    assert shop.git("status", "--porcelain") == f"M {CLIENT}"


def test_the_brief_comes_again_after_compaction_and_its_memories_do_not(agent, memory, retries):
    assert RETRIES in agent("start")
    assert agent("read") == agent("prompt", prompt="Is each request tried 3 times?") == ""
    memory.remember("Halfway through the rename", scope="session", session=SESSION)
    again = agent("start", source="compact")
    assert RETRIES in again and "Halfway" in again
    assert "Halfway" not in agent("prompt", session="other", prompt="Halfway through the rename")


def test_an_edit_reports_only_what_it_refuted_or_put_in_doubt(shop, memory, agent, retries):
    memory.remember("The pool holds 4", about=[f"{CLIENT}::Pool.size"])
    shop.edit(CLIENT, "return 4", "return 8")
    shop.commit()
    shop.edit(CLIENT, "Three tries", "A comment")
    assert agent("edit") == ""
    told = agent.refutes()
    assert RETRIES in told and "pool" not in told
    memory.confirm(retries)
    assert agent("edit") == ""
    shop.write({CLIENT: None})
    assert RETRIES in agent("edit")


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i s/3/5/ {CLIENT}",
        "cd shop && python - <<'END'\nprint('it's')\nEND",
        f"cat other.py > {CLIENT}",
        "make format; git commit -am Patient",
    ],
)
def test_an_edit_through_the_shell_is_noticed(shop, agent, retries, command):
    agent("start")
    shop.edit(CLIENT, "range(3)", "range(5)")
    if "commit" in command:
        shop.commit()
    assert RETRIES in agent.runs(command)
    assert RETRIES in agent("stop")


def test_a_read_through_the_shell_brings_the_files_memories(agent, memory, retries):
    reads = ["cat client.py", "sed -n '1,9p' client.py", 'head -n 20 "client.py" | tail -3']
    reads += [f"cd .. && nl -ba {CLIENT}", "bash -lc 'cat __init__.py client.py 2>/dev/null'"]
    for n, command in enumerate(reads):
        assert RETRIES in agent.runs(command, session=str(n))
    for command in ("wc -l client.py", "echo cat client.py", "cat checkout.py", "cat 'client.py"):
        assert agent.runs(command) == ""
    assert not set(reads) & set(texts(memory.memories(kinds=["event"])))


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_a_subagent_gets_a_short_brief_and_has_its_own_ears(agent, memory, host):
    agent.host = host
    memory.remember("Never push on Fridays", kind="convention")
    memory.remember("Finish the rename", kind="task")
    agent("start")
    brief = agent("subagent")
    assert "Fridays" in brief and "rename" not in brief
    memory.remember(RETRIES, about=[f"{CLIENT}::send"])
    own = {} if host == "gemini" else {"agent_id": PAYLOADS[host]["subagent"]["agent_id"]}
    assert RETRIES in agent("read", **own) and agent("read", **own) == ""
    agent("success", tool_name="invoke_agent")
    assert RETRIES in agent("read")


def test_a_longer_prompt_keeps_what_its_first_clause_finds(agent, memory):
    wanted = "The sales tax rate is set for each state in the billing service"
    others = (f"Deploy {n} of the staging cluster runs the smoke tests" for n in range(20))
    memory.remember_many({"text": text} for text in (wanted, *others))
    more = "and deploy it to the staging cluster, run the smoke tests, then write up what you saw"
    for prompt in ("Change the sales tax rate", f"Change the sales tax rate {more}"):
        assert wanted in agent("prompt", prompt=prompt, session=prompt)


@pytest.mark.parametrize("more", [0, 150])
def test_a_sessions_commands_do_not_crowd_knowledge_out_of_recall(agent, memory, more):
    known = ["Sales tax is 8.25% in Texas", "We charge tax at the rate of the buyer's state"]
    memory.remember_many({"text": text} for text in known)
    for command in ("grep -rn 'sales tax rate' .", "pytest -k sales_tax_rate", "./sales-tax-rate"):
        agent.runs(command)
    for n in range(more):
        agent.runs(f"./sales-tax-rate --town t{n}x")
    assert sorted(texts(memory.recall("what is the sales tax rate", limit=2))) == known
    assert texts(memory.recall("pytest sales_tax_rate"))[0] == "pytest -k sales_tax_rate"


def test_output_that_only_looks_like_an_exit_code_is_no_failure(agent, memory, retries):
    agent.host = "gemini"
    output = "Output: of a test\nExit Code: 1\n" + "Aa:   \n" * 60 + "passed"
    agent("success", tool_response={"llmContent": output})
    assert [each.metadata["outcome"] for each in memory.replay(SESSION)] == ["success"]


def test_a_failure_that_was_mended_is_not_handed_over(memory, agent, retries):
    for step in ("success", "failure", "success", "end"):
        agent(step)
    assert "Still failing" not in memory.recap(SESSION).summary


def test_secrets_and_yaads_own_words_are_not_recorded(shop, memory, agent, retries):
    secret = "ghp_" + "aB3x" * 9
    agent("prompt", prompt=agent("start"))
    agent.runs(f"deploy --token {secret}", "failure", error=f"refused {secret}")
    agent("edit", tool_input={"file_path": str(shop.root.parent / "elsewhere.py")})
    assert files_containing(secret, shop.root / ".git/yaad") == []
    assert {event.text.split()[0] for event in memory.replay(SESSION)} == {"deploy"}


def test_the_brief_that_gemini_puts_before_a_prompt_is_not_taken_for_it(agent, memory, retries):
    agent.host = "gemini"
    brief = agent("start").replace("<", "&lt;").replace(">", "&gt;") * 40
    memory.remember("Refunds are held until the ledger export has run")
    assert "Refunds" in agent("prompt", prompt=f"<hook_context>{brief}</hook_context>\n\n{PROMPT}")
    assert texts(memory.replay(SESSION)) == [PROMPT]


def test_a_submodule_belongs_to_the_project_around_it(shop, agent, retries, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"deep/a.py": ""})
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "ext")
    assert RETRIES in agent("start", cwd=str(shop.root / "ext/deep"))


def test_each_root_of_a_workspace_speaks_of_its_own_files(shop, memory, agent, retries, tmp_path):
    site = Repo.create(tmp_path / "site")
    site.commit({"page.py": ""})
    Yaad.open(site.root).remember("Pages are cached", about=["page.py"])
    agent.host, roots = "cursor", [str(tmp_path / "home"), str(shop.root), str(site.root)]
    page = {"file_path": str(site.root / "page.py")}
    told = agent("read", workspace_roots=roots, tool_input=page)
    assert "Pages are cached" in told and RETRIES not in told
    brief = agent("start", workspace_roots=roots)
    assert "Pages are cached" in brief and RETRIES in brief


def test_a_host_that_runs_two_sets_of_hooks_is_told_once(shop, agent, retries, monkeypatch):
    assert RETRIES in agent("start")
    agent.host = "vscode"
    assert agent("start") == ""
    agent.host = "claude"
    monkeypatch.setenv("CURSOR_VERSION", "3")
    assert RETRIES in agent("read", session="one")
    shop.write({".cursor/hooks.json": '"yaad hook post-tool --host cursor"'})
    assert agent("read", session="two") == ""


def test_the_doctor_says_when_a_hosts_hooks_have_never_fired(shop, agent, retries):
    def agents():
        return next(check for check in doctor(shop.root) if check.name == "agents")

    shop.write({".codex/hooks.json": '"yaad hook stop --host codex"'})
    agent("start")
    assert agents().state == "warning" and "/hooks" in agents().detail
    agent.host = "codex"
    agent("start", session="next")
    assert agents().state == "ok"


def test_without_a_journal_hooks_do_nothing(shop, agent, tmp_path):
    (tmp_path / "other").mkdir()
    Yaad.open(tmp_path / "other").remember("I like tabs", scope="user")
    assert {agent(step) for step in PAYLOADS["claude"] if step != "common"} == {""}
    assert not (shop.root / ".git/yaad").exists()


def test_bad_input_gives_no_reply(shop, agent, retries):
    odd = {"cwd": str(shop.root), "session_id": 3, "prompt": [], "tool_name": "Edit"}
    for event in ("prompt", "post-tool", "stop", "session-end"):
        for data in ("{", "[]", '{"cwd": "/no/such/folder"}', json.dumps(odd | {"tool_input": 1})):
            assert agent.send(data, event).out == ""
    assert "Use one of: claude" in agent.send("{}", "prompt", "--host", "emacs").err
    assert RETRIES in agent("prompt", prompt="\0\ud800" + "each request is tried " * 9000)


def test_a_locked_or_damaged_store_does_not_stop_a_session(shop, memory, agent, retries):
    with memory.batch():
        memory.memories()
        done = shop.yaad("hook", "session-start", stdin=agent.payload("start"), timeout=25)
    assert done.stdout == ""
    (shop.root / ".git/yaad/cache/search.sqlite").write_bytes(b"damaged")
    assert RETRIES in agent("start")
    (shop.root / ".git/yaad/journal.sqlite").write_bytes(b"damaged" * 1000)
    out, error = agent.send(agent.payload("start", session="next"), "session-start")
    assert out == "" and "yaad doctor --fix" in error


def test_a_hook_gives_up_at_its_deadline_and_wrong_usage_exits_zero(shop):
    script = "from yaad.hosts import hook; hook._DEADLINE_SECONDS = 0.1; hook.run_hook(['prompt'])"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], cwd=shop.root, **pipes) as waiting:
        assert waiting.wait(60) == 0  # though its input never ends
        assert waiting.stdout.read() + waiting.stderr.read() == b""
    assert "unknown hook event" in shop.yaad("hook", "--nonsense").stderr
