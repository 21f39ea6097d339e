import os
import re
import shutil
import subprocess
import sys

import pytest
from support import FIXTURES, files_containing, texts

from yaad.hosts.tools import call_tool

SAMPLES = FIXTURES / "importers"


def test_each_rule_keeps_its_heading_lead_in_code_and_globs(shop, memory, tmp_path):
    token = "ghp_" + "a1B2" * 9
    (tmp_path / "outside.md").write_text("Not this project's rule")
    (shop.root / "GEMINI.md").symlink_to(tmp_path / "outside.md")
    shop.write(
        {
            ".cursor/rules/style.mdc": (SAMPLES / "style.mdc").read_bytes(),
            ".cursor/rules/yaad.mdc": "<!-- Made by `yaad setup`, which -->\n- Call recall first",
            "shop/AGENTS.md": "# AGENTS.md\n\n@README.md\n\n- Prices are in cents",
            "CLAUDE.local.md": f"Push with {token}",
        }
    )
    done = memory.import_from(discover=True)
    assert {m.text: ([a.path for a in m.anchors], m.private) for m in memory.memories()} == {
        "Style: Name a café by its number, not by its street.": (["*.py"], False),
        "Style: Never do these: Log a card number": (["*.py"], False),
        "Style: Checks: Run this before a commit:\n```sh\nmake check\n```": (["*.py"], False),
        "Prices are in cents": (["shop"], False),
        "Push with [redacted]": ([], True),
    }
    assert {m.kind for m in memory.memories()} == {"convention"}
    assert (done.redacted, done.notes, files_containing(token, shop.root / ".git")) == (1, [], [])


def test_rules_follow_their_file(repo, memory):
    def given(*rules):
        repo.write({"CLAUDE.md": "".join(f"- {rule}\n" for rule in rules)})
        done = memory.import_from(discover=True)
        assert sorted(texts(memory.memories())) == sorted(rules)
        return done.added, done.revised, done.retired

    assert given("Time out after 30 seconds", "Use tabs") == (2, 0, 0)
    memory.pin(next(m.id for m in memory.memories() if "30" in m.text))
    assert given("Sign every commit", "Use tabs", "Time out after 30 seconds") == (1, 0, 0)
    assert given("Time out after 60 seconds", "Sign every commit") == (0, 1, 1)
    assert [m.text for m in memory.memories() if m.pinned] == ["Time out after 60 seconds"]
    given("Time out after 30 seconds", "Use tabs")
    given("Time out after 60 seconds")


@pytest.mark.parametrize("purge", [False, True])
def test_a_forgotten_rule_does_not_return_through_a_second_file(repo, memory, purge):
    repo.write({"AGENTS.md": "- Use tabs\n", "CLAUDE.md": "- Use tabs\n"})
    assert memory.import_from(discover=True).added == 1
    memory.forget(memory.memories()[0].id, purge=purge)
    assert memory.import_from(discover=True).added == 0
    assert memory.memories() == []


def test_claude_codes_memory_and_transcripts_are_found_and_private(repo, memory, scratch_home):
    folder = scratch_home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(memory.root))
    (folder / "memory").mkdir(parents=True)
    shutil.copy(SAMPLES / "transcript.jsonl", folder)
    (folder / "memory/MEMORY.md").write_text("# Memory\n- [Style](style.md)\n- Staging is shared")
    (folder / "memory/style.md").write_text("---\ntype: feedback\n---\nKeep replies short")
    (folder / "memory/me.md").write_text("---\nmetadata:\n  type: user\n---\nLikes tables")
    memory.import_from(discover=True)
    assert {m.text: (m.kind, m.private) for m in memory.memories()} == {
        "Never retry a payment request.": ("convention", True),
        "The root cause was a stale DNS cache.": ("bug", True),
        "Likes tables": ("preference", True),
        "Staging is shared": ("fact", True),
        "Keep replies short": ("convention", True),
    }


def test_mem0_the_mcp_memory_server_and_notes(repo, memory):
    repo.write(
        {
            "old/mem0.json": (SAMPLES / "mem0.json").read_bytes(),
            "old/memory.jsonl": (SAMPLES / "memory.jsonl").read_bytes(),
            "old/note.md": (SAMPLES / "note.md").read_bytes(),
            "old/deep/rollback.md": "Restore the last tag",
            "old/.obsidian/hidden.md": "Settings",
            "old/package.json": "{}",
        }
    )
    done = memory.import_from(repo.root / "old")
    assert done.found == {"note": 2, "mem0 file": 1, "MCP memory file": 1}
    assert (done.added, done.skipped) == (9, {"a file in no known format": 1})
    found = {m.text.partition("\n")[0]: m for m in memory.memories()}
    seat, note = found["Prefers the café’s window seat"], found["Deploying"]
    assert (seat.source, str(seat.created_at)) == ("mem0:m1", "2024-07-20 08:02:03+00:00")
    assert (note.kind, note.tags, note.created_at.year) == ("skill", ["ops", "release"], 2022)
    for one, other in [("Deploying", "rollback"), ("API depends on Auth", "API: Speaks JSON")]:
        assert found[other].id in [link.target for link in memory.subgraph(found[one].id).links]

    repo.edit("old/mem0.json", "Tuesdays", "Fridays")
    repo.edit("old/memory.jsonl", '"Speaks JSON"]}', '"Speaks')
    again = memory.import_from(repo.root / "old")
    assert (again.added, again.retired) == (0, 0)
    assert memory.get(found["Deploys on Tuesdays"].id).text == "Deploys on Fridays"
    assert again.errors[0].startswith("old/memory.jsonl: Line 2")


def test_a_model_imports_only_from_the_project_and_never_an_export(repo, memory, tmp_path):
    repo.write({"CLAUDE.md": "- Use tabs"})
    assert "Added 1 memory" in call_tool(memory, "maintain", {"action": "import"}).text
    memory.export(repo.root / "backup.jsonl")
    for path, cause in [("backup.jsonl", "is an export"), (str(tmp_path), "outside")]:
        result = call_tool(memory, "maintain", {"action": "import", "path": path})
        assert result.is_error and cause in result.text


def test_init_says_what_it_found_and_asks_only_in_a_terminal(repo, memory):
    pty = pytest.importorskip("pty")
    repo.write({"CLAUDE.md": "- Use tabs"})
    done = repo.yaad("init", "--no-hooks", stdin="y\n")
    assert "1 rule file" in done.stdout and "yaad import --discover" in done.stderr
    assert memory.memories() == []

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-P", "-m", "yaad", "init", "--no-hooks"]
    subprocess.run(command, cwd=repo.root, stdin=terminal, stdout=terminal, check=True, timeout=120)
    os.close(terminal)
    os.close(keyboard)
    assert texts(memory.memories()) == ["Use tabs"]
    assert memory.set_up(hooks=False).importable == {}


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("note.md", "private: true"),
        ("note.md", "Private: 'Yes'"),
        ("note.md", "globs: *.py\nprivate: ture"),
        ("CLAUDE.md", "private: true"),
        ("adr/0001-pay.md", "private: true"),
    ],
)
def test_a_file_marked_private_is_not_shared_however_late_it_is_marked(repo, memory, name, mark):
    def given(mark):
        repo.write({name: f"---\n{mark}\n---\nPay rises come in March\n".replace("\n", "\r\n")})
        memory.import_from(repo.root / name)
        return [each.private for each in memory.memories()], memory.sync(dry_run=True).sent

    assert given("private: false") == ([False], 1)
    assert given(mark) == ([True], 0)


def test_rules_are_dated_by_git_although_its_list_of_commits_to_ignore_is_missing(
    repo, memory, monkeypatch
):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-06-01T00:00:00Z")
    repo.commit({"CLAUDE.md": "- Sign every commit\n"})
    repo.git("config", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    memory.import_from(repo.root / "CLAUDE.md")
    assert memory.memories()[0].created_at.year == 2020
