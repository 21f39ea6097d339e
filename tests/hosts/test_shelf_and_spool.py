"""What keeps the hooks quick: what is prepared for them, and where they leave events."""

import os
import subprocess
import sys
from itertools import pairwise
from unittest.mock import patch

import pytest
from hooked import CLIENT, PROMPT, RETRIES, SESSION
from support import files_containing, require, texts

from yaad import Yaad, configure
from yaad.hosts.hook import project
from yaad.sessions import brief
from yaad.store import spool

SPOOL, SHELVES = ".git/yaad/journal.spool", ".git/yaad/cache/briefs"


@pytest.fixture
def in_full(agent):
    """The brief of a new session, and whether it had to be worked out."""

    def start(session):
        with (
            patch.object(brief, "Layout", wraps=brief.Layout) as made,
            patch.object(project, "detach") as left,
        ):
            text = agent("start", session=session)
        for job in left.call_args_list:
            project.detach(*job.args, **job.kwargs)
        return text, made.called

    return start


def test_a_prepared_brief_is_amended_to_be_the_real_one(shop, memory, in_full):
    shop.commit({".gitignore": "local.ini\n", "local.ini": "port = 1\n"})
    memory.remember("The port is 1", about=["local.ini"])
    id = memory.remember(RETRIES, about=[f"{CLIENT}::send"]).memory.id
    changes = {
        "commit": lambda: shop.commit({"new.py": ""}),
        "edit": lambda: shop.edit(CLIENT, "range(3)", "range(5)"),
        "revert": lambda: shop.edit(CLIENT, "range(5)", "range(3)"),
        "ignored": lambda: shop.edit("local.ini", "1", "2"),
        "remember": lambda: memory.remember("We keep two replicas", kind="decision", key="n"),
        "replace": lambda: memory.remember("We keep six replicas", kind="decision", key="n"),
        "user": lambda: memory.remember("I like tabs", kind="preference", scope="user"),
        "pin": lambda: memory.pin(id),
        "revise": lambda: memory.revise(id, text="send() posts the order"),
        "forget": lambda: memory.forget(id),
    }
    in_full("first")
    for name, change in changes.items():
        change()
        text, was_made = in_full(name)
        assert sorted(text.splitlines()) == sorted(memory.context().text.splitlines()), name
        assert not was_made, name


@pytest.mark.parametrize("has_ended", [False, True])
def test_it_takes_in_the_last_sessions_hand_over(memory, agent, in_full, retries, has_ended):
    agent("start")
    for last, session in pairwise([SESSION, "second", "third"]):
        agent("prompt", session=last, prompt=f"Look into the ledger before {session} comes")
        agent("failure", session=last)
        if has_ended:
            memory.end_session(last)
        text, was_made = in_full(session)
        assert text == memory.context().text and text.count("Look into") == 1
        assert f"before {session} comes" in text and not was_made
        assert memory.recap(last).ended_at


def test_a_hand_over_keeps_to_its_tiers_budget(agent, retries, monkeypatch):
    monkeypatch.setenv("YAAD_MEMORY_WARM_TOKEN_BUDGET", "0")
    agent("start"), agent("prompt")
    assert PROMPT not in agent("start", session="next")


def test_a_hand_over_leaves_the_graph_unopened(agent, retries):
    agent("start"), agent("prompt")
    done = agent.as_process("start", session="next", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert PROMPT in done.stdout and "kuzu" not in done.stderr


def test_it_is_made_anew_when_amending_will_not_do(shop, memory, in_full, retries, monkeypatch):
    changes = {
        "many": lambda: memory.remember_many({"text": f"Rule {n}x"} for n in "abcdef"),
        "branch": lambda: shop.git("switch", "--quiet", "--create", "replicas"),
        "settings": lambda: configure("memory.hot_token_budget", 99, path=shop.root, user=True),
        "variable": lambda: monkeypatch.setenv("YAAD_GIT_AUTO_STALE", "false"),
        "damage": lambda: next(shop.root.glob(f"{SHELVES}/*")).write_text("[]"),
    }
    in_full("first")
    for name, change in changes.items():
        change()
        real, was_made = in_full(name)
        assert (name, was_made, in_full(f"{name}-again")) == (name, True, (real, False))
    assert [each.id for each in memory.sessions() if not each.ended_at] == ["damage-again"]


def test_it_stands_in_for_a_brief_that_takes_too_long(shop, agent, retries):
    agent("start"), agent("prompt")
    slow = "hook._DEADLINE_SECONDS = 1; hook.Project.backstage = lambda _: time.sleep(60)"
    script = f"import time; from yaad.hosts import hook; {slow}; hook.run_hook(['session-start'])"
    given = {"input": agent.payload("start", session="next"), "capture_output": True, "text": True}
    assert RETRIES in subprocess.run([sys.executable, "-c", script], **given).stdout


def test_a_full_brief_keeps_to_its_budget_as_it_takes_them_in(memory, in_full, retries):
    kinds = ("convention", "decision")
    memory.remember_many({"text": f"Rule {n} " * 12, "kind": kinds[n % 2]} for n in range(200))
    in_full("first")
    memory.remember_many({"text": f"Late {n} " * 40, "kind": "bug"} for n in range(4))
    text, was_made = in_full("second")
    assert not was_made and "Late 3" in text and len(text) / 3.5 <= 2000
    assert f"{205 - text.count(chr(10) + '- ')} more memories left out" in text


def test_it_is_for_new_sessions_of_one_workspace(shop, memory, agent, in_full, retries):
    memory.remember("Halfway through the rename", scope="session", session="old")
    agent("start"), agent("prompt"), agent("end")
    prepared, was_made = in_full("new")
    assert PROMPT in prepared and not was_made
    assert agent("read", session="new") == ""
    assert "Halfway" in agent("start", session="old")
    assert RETRIES not in agent("start", "--workspace", "sealed", session="new")


def test_hooks_start_no_process_for_a_job_that_one_is_about_to_do(shop, agent, retries):
    agent("start")
    at_once, started = project.detach, []

    def rule(count):
        for number in range(count):
            agent("prompt", prompt=f"We always squash branch {len(started)}.{number}")
        return started.count(("lessons", ""))

    with patch.object(project, "detach", lambda *job, cwd: started.append(job)):
        assert rule(5) == 1
        at_once("lessons", "", cwd=shop.root)
        assert rule(5) == 2
        for file in shop.root.glob(".git/yaad/cache.*"):  # as if that process was killed long ago
            os.utime(file, (0, 0))
        assert rule(5) == 3


def test_a_git_hook_prepares_it(shop, agent, retries):
    agent("start")
    shop.commit({CLIENT: None})
    project.detach("git", cwd=shop.root)
    with patch.object(project.Project, "backstage", None):
        assert "## Outrun" in agent("start", session="new")


def test_each_hook_leaves_the_rest_of_yaad_unloaded(shop, memory, agent, retries):
    agent("start", session="first"), agent("end", session="first")
    memory.remember("Refunds are held until the ledger export has run", about=["deploy.yaml"])
    heavy = {"yaad.engine", "typer", "kuzu", "numpy", "tree_sitter", "dataclasses", "subprocess"}
    for step in ("start", "subagent", "prompt", "read", "edit", "success", "failure", "stop"):
        done = agent.as_process(step, env={"PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "yaad.hosts.hook" in loaded and (step, loaded & heavy) == (step, set())
        assert (RETRIES in done.stdout) == (step in ("start", "subagent"))


def test_both_are_private_and_a_purge_reaches_them(shop, memory, agent, retries):
    agent("start")
    agent.runs(f'yaad remember "{RETRIES}"')
    agent("prompt", prompt=f"So {RETRIES}?", session="other")
    for folder in (shop.root / SPOOL, shop.root / SHELVES):
        assert files_containing(RETRIES, folder)
        assert {each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir())} == {0}
    memory.forget(retries, purge=True)
    assert files_containing(RETRIES, shop.root / ".git") == []


@pytest.mark.parametrize("moment", ["events.reconcile", "events.Spool.remove"])
def test_a_kill_while_events_are_taken_in_loses_and_doubles_none(shop, agent, retries, moment):
    commands = [f"make step{n}" for n in range(3)]
    for command in commands:
        agent.runs(command)
    (shop.root / SPOOL / "1-cut-short").write_text('{"text": "ma')
    die = (
        f"import os, yaad; from yaad.sessions import events; {moment} = lambda *a, **k: os._exit(9)"
    )
    done = subprocess.run(
        [sys.executable, "-c", f"{die}; yaad.Yaad.open().status()"], cwd=shop.root
    )
    assert done.returncode == 9
    assert texts(Yaad.open(shop.root).replay(SESSION)) == commands


def test_the_spool_is_emptied_as_it_fills_and_is_bounded(shop, agent, retries, monkeypatch):
    for n in range(120):
        agent.runs(f"make step{n}")
    assert len(list((shop.root / SPOOL).iterdir())) == 20
    monkeypatch.setattr(spool, "MOST_EVENTS", 20)
    assert "20 events are waiting" in agent.send(agent.payload("success"), "post-tool").err


def test_hooks_work_where_git_is_read_only(shop, memory, agent, retries):
    mount = 'mount --bind .git .git && mount -o remount,ro,bind .git && exec "$@"'
    sandbox = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "-"]
    require("unshare")
    if not os.environ.get("CI") and subprocess.call([*sandbox, "true"], cwd=shop.root):
        pytest.skip("needs a mount namespace")

    def hook(step, event):
        patient = "from yaad.hosts import hook; hook._DEADLINE_SECONDS = 100"
        script = f"{patient}; hook.run_hook(['{event}'])"
        given = {"input": agent.payload(step), "capture_output": True, "text": True}
        done = subprocess.run([*sandbox, sys.executable, "-c", script], cwd=shop.root, **given)
        assert done.stderr == ""
        return done.stdout

    assert RETRIES in hook("start", "session-start")
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert RETRIES in hook("edit", "post-tool") and RETRIES in hook("stop", "stop")
    assert hook("stop", "stop") == ""
    assert texts(memory.replay(SESSION)) == [f"edit {CLIENT}"]
