"""Today's yaad, in a repository that a release set up: its journal, cache, git hooks and host files.

Each `project.tar.xz` is such a repository, after `init`, five memories, `setup` of five hosts and
a commit that outran one memory. Its two paths of a machine were replaced by PYTHON and ROOT.
"""

import asyncio
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from mcp import Client, StdioServerParameters
from support import FIXTURES, Repo, eventually, texts

from yaad import Yaad, doctor
from yaad.store.seal import Seal

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "vscode": ".github/hooks/yaad.json",
}
FEE, PRICES, SEND = (
    "The fee is 2 euros",
    "Prices on the site include the fee",
    "send() tries three times",
)


@pytest.fixture(params=sorted(FIXTURES.glob("released/*")), ids=lambda folder: folder.name)
def old(request, tmp_path, monkeypatch):
    repo = Repo(tmp_path / "project")
    repo.root.mkdir()
    subprocess.run(["tar", "-xof", request.param / "project.tar.xz"], cwd=repo.root, check=True)
    store = repo.root / ".git/yaad"
    repo.edit(store / "hook", "PYTHON", shlex.quote(sys.executable))
    repo.edit(next(store.glob("caches/*")), "ROOT", str(repo.root))
    # Unpacking changed the file's inode, and yaad would discard it unread.
    Seal(store / "cache/search.seal", [store / "cache/search.sqlite"], checksums=False).renew()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return repo


def marks(repo):
    cypher = "MATCH (m:Memory) WHERE m.freshness <> 'fresh' RETURN m.text, m.freshness"
    return dict(row.values() for row in repo.json("query", cypher))


def test_its_memories_links_and_marks_are_as_they_were(old):
    memory = Yaad.open(old.root)
    found = texts(memory.recall("why does send() try three times?"))
    assert {SEND, "The gateway drops connections"} <= set(found)
    assert marks(old) == {FEE: "stale", PRICES: "suspect"}
    assert len(memory.memories()) == 5
    assert memory.impact("shop/client.py::send").files[0].path == "shop/checkout.py"
    old.yaad("confirm", memory.stale()[0].id)
    assert (marks(old), old.json("status")["stale"]) == ({}, 0)
    unwell = [check.name for check in doctor(old.root) if check.state != "ok"]
    assert unwell == ["agents"]  # they are set up, and none has been started


def test_its_memories_get_severity_and_grounds_from_git(old):
    old.edit("shop/client.py", "range(3)", "range(5)")
    found = {each.text: each for each in Yaad.open(old.root).stale()}
    assert {text: each.severity for text, each in found.items()} == {
        FEE: "refuted",
        SEND: "refuted",
        PRICES: "doubtful",
    }
    assert found[SEND].grounds[0].reason == "3 is now 5"
    assert found[FEE].grounds[0].commit == old.git("rev-parse", "HEAD")


def test_its_git_hooks_run_todays_yaad_and_can_be_taken_out(old):
    old.edit("shop/client.py", "range(3)", "range(5)")
    old.commit()
    log = old.root / ".git/yaad/hooks.log"
    assert eventually(lambda: log.exists() and log.read_text()).endswith(" git finished\n")
    assert marks(old) == {FEE: "stale", PRICES: "suspect", SEND: "stale"}
    assert (old.root / ".git/own-hook.log").read_text() == "committed\n"
    old.yaad("hooks", "uninstall")
    (left,) = old.root.glob(".git/hooks/*")
    assert left.read_text() == "#!/bin/sh\necho committed >>.git/own-hook.log\n"


@pytest.mark.parametrize("host", HOOK_FILES)
def test_its_hosts_get_a_brief_and_setup_knows_their_files(old, host):
    file = old.root / HOOK_FILES[host]
    events = {name.lower(): each for name, each in json.loads(file.read_text())["hooks"].items()}
    (entry,) = events["sessionstart"]
    (handler,) = entry.get("hooks", [entry])

    def brief():  # one that runs out of time leaves a process to rebuild the cache
        payload = json.dumps({"cwd": str(old.root), "session_id": str(uuid4())})
        run = {
            "shell": True,
            "cwd": old.root,
            "input": payload,
            "capture_output": True,
            "text": True,
        }
        return subprocess.run(handler["command"], **run).stdout

    assert "Never force-push to main" in eventually(brief)
    old.yaad("setup", host)
    assert file.read_text().count("hook session-start") == 1
    old.yaad("setup", host, "--remove")
    assert not file.exists()


def test_its_mcp_entry_starts_todays_server(old):
    entry = json.loads((old.root / ".mcp.json").read_text())["mcpServers"]["yaad"]
    server = StdioServerParameters(
        command=entry["command"], args=entry["args"], cwd=old.root, env=dict(os.environ)
    )

    async def recall():
        async with Client(server) as client:
            return await client.call_tool("recall", {"query": "fee"})

    assert FEE in asyncio.run(recall()).content[0].text
