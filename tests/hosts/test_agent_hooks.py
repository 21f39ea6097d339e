"""`yaad hook` for agents. The payloads follow each host's documentation; no host is run."""

import io
import json
import subprocess
import sys

import pytest
from support import FIXTURES, eventually, files_containing

from yaad import Yaad, configure
from yaad.hosts import hook as entry
from yaad.hosts.background import update
from yaad.sessions import first_brief

PAYLOADS = json.loads((FIXTURES / "hook_payloads.json").read_text())
HOSTS = [host for host in PAYLOADS if host != "about"]
EVENTS = {"start": "session-start", "prompt": "prompt", "end": "session-end"}
SESSION = "0b9e6c52-7d1f-4c3a-9a55-2f8e41d7b6a0"
PROMPT = "Make refunds wait for the nightly ledger export"
RETRIES = "Each request is tried three times"


class Agent:
    """Sends a host's payloads to the hook, in this process."""

    def __init__(self, repo, monkeypatch, capfd):
        self.repo, self.monkeypatch, self.capfd = repo, monkeypatch, capfd
        self.host = "claude"

    def payload(self, step, session=SESSION, **changes):
        text = json.dumps({**PAYLOADS[self.host]["common"], **PAYLOADS[self.host][step], **changes})
        for name, value in {"ROOT": self.repo.root, "SESSION": session, "PROMPT": PROMPT}.items():
            text = text.replace(f"${name}", str(value))
        return text

    def send(self, data, *arguments):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        entry.run_hook(list(arguments))
        return self.capfd.readouterr()

    def __call__(self, step, *options, **changes):
        """The context that the agent is given."""
        payload = self.payload(step, **changes)
        out, error = self.send(
            payload, EVENTS.get(step, "post-tool"), "--host", self.host, *options
        )
        assert error == ""
        if not out:
            return ""
        reply, sent = json.loads(out), json.loads(payload)
        if self.host == "cursor":
            assert list(reply) == ["additional_context"]
            return reply["additional_context"]
        context = reply["hookSpecificOutput"].pop("additionalContext")
        name = sent.get("hook_event_name") or sent["hookEventName"]
        assert reply == {"hookSpecificOutput": {"hookEventName": name}}
        assert context.startswith("<yaad-memory>") and len(context) < 8000
        return context


@pytest.fixture
def agent(shop, monkeypatch, capfd):
    monkeypatch.setattr(entry, "_DEADLINE_SECONDS", 120)  # at its deadline it ends the process
    monkeypatch.delenv("CURSOR_VERSION", raising=False)
    monkeypatch.chdir(shop.root.parent)

    def at_once(*arguments, cwd):
        with monkeypatch.context() as patch:
            patch.chdir(cwd)
            update(*arguments)

    monkeypatch.setattr(entry, "_detach", at_once)
    return Agent(shop, monkeypatch, capfd)


@pytest.fixture
def retries(shop, memory):
    return memory.remember(RETRIES, about=["shop/client.py::send"]).memory.id


@pytest.mark.parametrize("host", HOSTS)
def test_a_whole_session_of_each_host(shop, memory, agent, host):
    agent.host, steps = host, PAYLOADS[host]
    memory.remember("Never push on Fridays", kind="convention")
    assert "Never push on Fridays" in agent("start")
    memory.remember_many(
        [
            {"text": RETRIES, "about": ["shop/client.py::send"]},
            {"text": "Refunds are held until the ledger export has run"},
            {"text": "The ledger is kept in cents, in one table for each merchant"},
            {"text": "The sandbox certificate expires monthly; renew it", "kind": "bug"},
        ]
    )
    told = agent("prompt")
    assert told == "" if host == "cursor" else "Refunds are held" in told and "cents" not in told
    assert agent("prompt") == ""
    if "read" in steps:
        assert RETRIES in agent("read")
        assert agent("read") == ""
    shop.edit("shop/client.py", "range(3)", "range(5)")
    told = agent("edit")
    assert RETRIES in told and "shop/client.py::send changed in the working tree" in told
    assert agent("edit") == ""
    if "failure" in steps:
        assert ("renew it" in agent("failure")) == (host != "cursor")
    if "end" in steps:
        assert agent("end") == ""
        assert memory.recap(SESSION).ended_at

    handover = agent("start", session="next").partition("## Previous session")[2]
    assert PROMPT in handover and "Touched: shop/client.py" in handover
    assert ("Still failing: make test" in handover) == ("failure" in steps)
    assert shop.git("status", "--porcelain") == "M shop/client.py"


def test_the_brief_comes_again_after_compaction_and_its_memories_do_not(agent, memory, retries):
    assert RETRIES in agent("start")
    assert agent("read") == agent("prompt", prompt="Is each request tried three times?") == ""
    memory.remember("Halfway through the rename", scope="session", session=SESSION)
    again = agent("start", source="compact")
    assert RETRIES in again and "Halfway" in again
    assert "Halfway" not in agent("prompt", session="other", prompt="Halfway through the rename")


def test_an_edit_reports_only_what_it_made_stale(shop, memory, agent, retries):
    memory.remember("The pool holds four", about=["shop/client.py::Pool.size"])
    shop.edit("shop/client.py", "return 4", "return 8")
    shop.commit()
    shop.edit("shop/client.py", "Three tries", "A comment")
    assert agent("edit") == ""
    shop.edit("shop/client.py", "range(3)", "range(5)")
    told = agent("edit")
    assert RETRIES in told and "pool" not in told
    memory.confirm(retries)
    assert agent("edit") == ""
    shop.write({"shop/client.py": None})
    assert "shop/client.py::send is gone" in agent("edit")


def test_a_failure_that_was_mended_is_not_handed_over(memory, agent, retries):
    for step in ("success", "failure", "success", "end"):
        agent(step)
    assert "Still failing" not in memory.recap(SESSION).summary


def test_secrets_and_yaads_own_words_are_not_recorded(shop, memory, agent, retries):
    secret = "ghp_" + "aB3x" * 9
    agent("prompt", prompt=agent("start"))
    agent("failure", tool_input={"command": f"deploy --token {secret}"}, error=f"refused {secret}")
    agent("edit", tool_input={"file_path": str(shop.root.parent / "elsewhere.py")})
    assert {event.text.split()[0] for event in memory.replay(SESSION)} == {"deploy"}
    assert files_containing(secret, shop.root / ".git/yaad") == []


def test_a_host_that_runs_two_sets_of_hooks_is_told_once(shop, agent, retries, monkeypatch):
    assert RETRIES in agent("start")
    agent.host = "vscode"
    assert agent("start") == ""
    agent.host = "claude"
    monkeypatch.setenv("CURSOR_VERSION", "3")
    assert RETRIES in agent("read", session="one")
    shop.write({".cursor/hooks.json": '"yaad hook post-tool --host cursor"'})
    assert agent("read", session="two") == ""


def test_without_a_journal_hooks_do_nothing(shop, agent, tmp_path):
    (tmp_path / "other").mkdir()
    Yaad.open(tmp_path / "other").remember("I like tabs", scope="user")
    assert [agent(step) for step in PAYLOADS["claude"] if step != "common"] == [""] * 7
    assert not (shop.root / ".git/yaad").exists()


def test_bad_input_gives_no_reply(shop, agent, retries):
    odd = {
        "cwd": str(shop.root),
        "session_id": 3,
        "prompt": [],
        "tool_name": "Edit",
        "tool_input": 1,
    }
    for event in ("prompt", "post-tool", "session-end"):
        for data in ("{", "[]", '{"cwd": "/no/such/folder"}', json.dumps(odd)):
            assert agent.send(data, event).out == ""
    assert "Use one of: claude" in agent.send("{}", "prompt", "--host", "emacs").err
    assert RETRIES in agent("prompt", prompt="\0\ud800" + "each request is tried " * 9000)


@pytest.fixture
def made(monkeypatch):
    """The sessions for which a brief was worked out in full."""
    sessions, brief = [], first_brief.brief
    monkeypatch.setattr(
        first_brief, "brief", lambda *given: sessions.append(given[-1]) or brief(*given)
    )
    return sessions


def test_a_prepared_brief_is_the_real_one_until_anything_changes(
    shop, memory, agent, made, monkeypatch
):
    shop.commit({".gitignore": "local.ini\n", "local.ini": "port = 1\n"})
    memory.remember("The port is one", about=["local.ini"])
    memory.remember(RETRIES, about=["shop/client.py::send"])
    changes = {
        "memory": lambda: memory.remember("Two replicas"),
        "user": lambda: memory.remember("I like tabs", scope="user"),
        "edit": lambda: shop.edit("shop/client.py", "range(3)", "range(5)"),
        "revert": lambda: shop.edit("shop/client.py", "range(5)", "range(3)"),
        "ignored": lambda: shop.edit("local.ini", "1", "2"),
        "new": lambda: shop.write({"new.py": ""}),
        "commit": shop.commit,
        "branch": lambda: shop.git("switch", "--quiet", "--create", "replicas"),
        "settings": lambda: configure("memory.hot_token_budget", 99, path=shop.root, user=True),
        "variable": lambda: monkeypatch.setenv("YAAD_GIT_AUTO_STALE", "false"),
        "damage": lambda: next(shop.root.glob(".git/yaad/cache/briefs/*")).write_text("[]"),
    }
    agent("start")
    for name, change in changes.items():
        change()
        real = agent("start", session=name)
        assert agent("start", session=f"{name}-again") == real
    assert made == [SESSION, *changes]
    assert [each.id for each in memory.sessions() if not each.ended_at] == ["damage-again"]


def test_a_prepared_brief_is_for_new_sessions_of_one_workspace(shop, memory, agent, made, retries):
    shop.commit({"shop/client.py": "def send():\n    pass\n"})
    memory.remember("Halfway through the rename", scope="session", session="old")
    agent("prompt")
    agent("end")
    prepared = agent("start", session="new")
    assert PROMPT in prepared and "by tester)" in prepared and "new" not in made
    assert agent("read", session="new") == ""
    assert "Halfway" in agent("start", session="old")
    assert RETRIES not in agent("start", "--workspace", "sealed", session="new")


def test_a_commit_between_sessions_prepares_the_brief(shop, agent, made, retries):
    agent("start")
    agent("end")
    shop.commit({"shop/client.py": None})
    entry._detach("git", cwd=shop.root)
    assert "## Stale" in agent("start", session="new") and "new" not in made


def test_a_purge_deletes_the_prepared_brief(shop, memory, agent, retries):
    agent("start")
    assert files_containing(RETRIES, shop.root / ".git/yaad/cache/briefs")
    memory.forget(retries, purge=True)
    assert files_containing(RETRIES, shop.root / ".git") == []


def as_process(agent, step, **changes):
    """The hook's output, and the modules that it loaded."""
    event = EVENTS.get(step, "post-tool")
    payload = agent.payload(step, **changes)
    done = agent.repo.yaad("hook", event, stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_each_hook_leaves_the_heavy_modules_unloaded(shop, memory, agent, retries, monkeypatch):
    monkeypatch.delenv("YAAD_EMBEDDINGS_PROVIDER")
    never = {"typer", "rich", "mcp", "langgraph", "onnxruntime", "tokenizers", "huggingface_hub"}
    never |= {"numpy", "tomlkit", "tree_sitter"}
    graph = {"kuzu", "ladybug"}
    engine = {"yaad.engine", "git", "filelock", *graph}
    memory.stale()
    for step, session, unloaded in [
        ("start", "first", never),
        ("start", SESSION, never | engine),
        ("prompt", SESSION, never),
        ("read", SESSION, never),
        ("edit", SESSION, never),
        ("success", SESSION, never | graph),
        ("end", SESSION, never | engine | {"sqlite3"}),
    ]:
        out, loaded = as_process(agent, step, session=session)
        assert "yaad.hosts.payloads" in loaded and (step, loaded & unloaded) == (step, set())
        assert (RETRIES in out) == (step == "start")
    briefs = shop.root / ".git/yaad/cache/briefs"
    eventually(lambda: files_containing("Previous session", briefs))


def test_a_locked_or_damaged_store_does_not_stop_a_session(shop, memory, agent, retries):
    with memory.batch():
        memory.memories()
        done = shop.yaad("hook", "session-start", stdin=agent.payload("start"), timeout=25)
    assert done.stdout == ""
    (shop.root / ".git/yaad/cache/search.sqlite").write_bytes(b"damaged")
    assert RETRIES in agent("start")
    (shop.root / ".git/yaad/journal.sqlite").write_bytes(b"damaged" * 1000)
    done = shop.yaad("hook", "session-start", stdin=agent.payload("start", session="next"))
    assert done.stdout == "" and "yaad doctor --fix" in done.stderr


def test_a_hook_gives_up_at_its_deadline_and_wrong_usage_exits_zero(shop):
    script = "from yaad.hosts import hook; hook._DEADLINE_SECONDS = 0.1; hook.run_hook(['prompt'])"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], cwd=shop.root, **pipes) as waiting:
        assert waiting.wait(60) == 0  # though its input never ends
        assert waiting.stdout.read() + waiting.stderr.read() == b""
    assert "unknown hook event" in shop.yaad("hook", "--nonsense").stderr
