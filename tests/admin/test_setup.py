"""`yaad setup`. tests/real_hosts runs three of the hosts on what it writes."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, Repo, eventually
from typer.testing import CliRunner

from yaad import Yaad
from yaad.admin.host_setup.jsonc import Document
from yaad.cli import app
from yaad.hosts.plugins import plugin_files
from yaad.hosts.tools import TOOLS

FILES = {
    "claude": [".mcp.json", ".claude/settings.json", ".claude/skills/yaad/SKILL.md"],
    "cursor": [".cursor/mcp.json", ".cursor/hooks.json", ".cursor/rules/yaad.mdc"],
    "codex": [".codex/config.toml", ".codex/hooks.json", ".agents/skills/yaad/SKILL.md"],
    "gemini": [".gemini/settings.json", ".gemini/skills/yaad/SKILL.md"],
    "vscode": [".vscode/mcp.json", ".github/hooks/yaad.json", ".github/skills/yaad/SKILL.md"],
}
PRIVATE = {"claude": ".claude/settings.local.json", "codex": ".codex/config.toml"}
APPROVED = {"remember", "update", *(name for name, t in TOOLS.items() if t.effect == "reads")}
SERVER = {
    "command": "yaad",
    "args": ["mcp"],
    "tools": {name: {"approval_mode": "approve"} for name in APPROVED},
}
COMMENTED = """\
// Ours, with "quotes" and a } in it
{
\t"url": "https://example.com/*not a comment*/", /* 説明 */
\t"mcpServers": {
\t\t"other": {"command": "other", "args": [1e+5,],}, // keep
\t},
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{"hooks": [{"type": "command", "command": "make && yaad hook session-start"}]} // mine
\t\t]
\t}
\t// the end
}"""


@pytest.fixture
def setup(shop, monkeypatch, tmp_path):
    """Runs the command in this process, with only `yaad` and `git` on PATH."""
    program, git = tmp_path / "bin/yaad", shutil.which("git")
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m yaad "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    (program.parent / "git").symlink_to(git)
    monkeypatch.chdir(shop.root / "shop")

    def run(*arguments, code=0):
        done = CliRunner().invoke(app, ["setup", *arguments], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    return run


def outcomes(done):
    return {each["path"]: each["outcome"] for each in json.loads(done.stdout)["files"]}


def read(repo, path):
    return Document((repo.root / path).read_text(encoding="utf-8-sig")).get()


@pytest.mark.parametrize("host", FILES)
def test_it_adds_only_the_hosts_files_once_and_removes_them(shop, setup, host):
    before, excluded = sorted(shop.root.iterdir()), (shop.root / ".git/info/exclude").read_text()
    assert "+  " in setup(host, "--dry-run").stdout
    assert sorted(shop.root.iterdir()) == before
    assert not (shop.root / ".git/yaad/journal.sqlite").exists()

    assert outcomes(setup(host, "--json")).items() >= dict.fromkeys(FILES[host], "created").items()
    to_commit = shop.git("ls-files", "--others", "--exclude-standard").split()
    assert {*to_commit} == {*FILES[host]} - {PRIVATE.get(host)}
    assert (shop.root / ".git/yaad/journal.sqlite").exists()
    assert {*outcomes(setup(host, "--json")).values()} == {"unchanged"}

    setup(host, "--remove", "--dry-run")
    removed = outcomes(setup(host, "--remove", "--json"))
    assert removed.items() >= dict.fromkeys(FILES[host], "deleted").items()
    assert sorted(shop.root.iterdir()) == before
    assert (shop.root / ".git/info/exclude").read_text() == excluded
    assert {*outcomes(setup(host, "--remove", "--json")).values()} == {"unchanged"}


def test_with_no_host_it_does_init_and_sets_up_those_it_finds(shop, setup, scratch_home, tmp_path):
    assert "Found no coding agent" in setup("--dry-run").stderr
    (tmp_path / "bin/codex").symlink_to(tmp_path / "bin/yaad")
    for folder in (
        scratch_home / ".gemini",
        scratch_home / ".config/Claude",
        shop.root / ".claude",
    ):
        folder.mkdir(parents=True)
    setup("--dry-run")
    assert not (shop.root / ".git/yaad/journal.sqlite").exists()

    done = json.loads(setup("--json").stdout)
    assert "post-commit" in done["init"]["hooks"]
    assert [each["host"] for each in done["hosts"]] == ["claude", "codex", "gemini"]
    said = setup().stderr
    assert said.count("Approved the tools") == 3 and "/hooks" in said
    setup("--remove")
    assert shop.git("status", "--porcelain") == "?? .yaad/"


def test_it_approves_tools_one_by_one_where_nothing_is_committed(shop, setup, scratch_home):
    shop.write({PRIVATE["claude"]: '{"permissions": {"allow": ["Bash(make:*)"]}}'})
    for host in ("claude", "codex", "gemini"):
        setup(host)
    shop.commit()
    assert {*PRIVATE.values()}.isdisjoint(shop.git("ls-files").split())
    allowed = read(shop, PRIVATE["claude"])["permissions"]["allow"]
    assert {*allowed} == {"Bash(make:*)", *(f"mcp__yaad__{name}" for name in APPROVED)}
    (rule,) = tomllib.loads((scratch_home / ".gemini/policies/yaad.toml").read_text())["rule"]
    assert (rule["mcpName"], {*rule["toolName"]}) == ("yaad", APPROVED)

    shop.edit(
        PRIVATE["codex"], 'update]\napproval_mode = "approve"', 'update]\napproval_mode = "prompt"'
    )
    assert outcomes(setup("codex", "--json"))[PRIVATE["codex"]] == "unchanged"
    assert "always allow each" in setup("cursor").stderr


@pytest.mark.parametrize("host", PRIVATE)
def test_it_approves_nothing_in_a_file_that_git_tracks(shop, setup, host):
    shop.commit({PRIVATE[host]: ""})
    assert "are not approved: git tracks" in setup(host).stderr
    assert "update" not in (shop.root / PRIVATE[host]).read_text()


def test_the_users_approvals_stay_while_another_project_needs_them(shop, setup, scratch_home):
    other, policy = (
        Repo.create(shop.root.parent / "other"),
        scratch_home / ".gemini/policies/yaad.toml",
    )
    other.yaad("setup", "gemini")
    setup("gemini")
    setup("gemini", "--remove")
    assert policy.exists()
    other.yaad("setup", "gemini", "--remove")
    assert not policy.exists()


def test_the_plugins_are_made_from_what_setup_writes():
    files = plugin_files()
    assert {path: (ROOT / path).read_text() for path in files} == files, "Run `make plugins`."


def test_each_host_gets_its_own_shape(shop, setup):
    for host in FILES:
        setup(host)

    def handler(host, timeout):
        command = f"yaad hook session-start --host {host} ; exit 0"
        return {"type": "command", "command": command, "timeout": timeout}

    claude = read(shop, ".claude/settings.json")["hooks"]
    assert claude["SessionStart"] == [{"hooks": [handler("claude", 10)]}]
    assert {"Read", "Edit", "Bash"} < set(claude["PostToolUseFailure"][0]["matcher"].split("|"))
    waits = {each["matcher"]: "async" not in each["hooks"][0] for each in claude["PostToolUse"]}
    assert waits == {"Read|Edit|MultiEdit|Write|NotebookEdit": True, "Bash|PowerShell": False}
    assert read(shop, ".mcp.json")["mcpServers"]["yaad"]["alwaysLoad"] is True
    cursor = read(shop, ".cursor/hooks.json")
    assert (cursor["version"], cursor["hooks"]["sessionStart"]) == (1, [handler("cursor", 10)])
    codex = tomllib.loads((shop.root / ".codex/config.toml").read_text())
    assert codex == {"mcp_servers": {"yaad": SERVER}}
    assert read(shop, ".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    gemini = read(shop, ".gemini/settings.json")
    assert gemini["hooks"]["SessionStart"] == [{"hooks": [handler("gemini", 10_000)]}]
    assert read(shop, ".vscode/mcp.json")["servers"]["yaad"]["cwd"] == "${workspaceFolder}"
    assert read(shop, ".github/hooks/yaad.json")["hooks"]["SessionStart"] == [handler("vscode", 10)]
    assert (shop.root / FILES["claude"][2]).read_text().startswith("---\nname: yaad\ndescription: ")


@pytest.mark.parametrize(
    "text",
    [
        COMMENTED,
        "\ufeff" + COMMENTED.replace("\n", "\r\n"),
        '{"theme":"dark","hooks":{"SessionEnd":[{"hooks":[]}]}}',
        "{\n  // nothing yet\n}\n",
    ],
    ids=["comments", "windows", "one line", "only a comment"],
)
def test_the_rest_of_a_json_file_is_kept_byte_for_byte(shop, setup, text):
    path = shop.root / ".gemini/settings.json"
    shop.write({".gemini/settings.json": text})
    setup("gemini")
    merged = path.read_bytes().decode()
    rest = iter(merged)
    assert all(character in rest for character in text)
    assert "\r" not in text or merged.count("\n") == merged.count("\r\n")
    assert read(shop, path)["mcpServers"]["yaad"] == {"command": "yaad", "args": ["mcp"]}
    assert "--host gemini" in read(shop, path)["hooks"]["SessionStart"][-1]["hooks"][0]["command"]
    setup("gemini", "--remove")
    assert path.read_bytes().decode() == text


@pytest.mark.parametrize(
    "text",
    [
        '# Mine\nmodel = "o3"  # fast\n',
        'model = "o3"\r\n\r\n[tui]\r\n# last\r\n',
        '[mcp_servers.other]\ncommand = "other"\n\n# About the next\n[tui]\nx = 1\n',
        'mcp_servers = { other = { command = "other" } }\n',
        'mcp_servers.other.command = "other"\nmodel = "o3"\n',
    ],
)
def test_the_rest_of_a_toml_file_is_kept(shop, setup, text):
    path = shop.root / ".codex/config.toml"
    shop.write({".codex/config.toml": text})
    setup("codex")
    merged, wanted = tomllib.loads(path.read_text()), tomllib.loads(text)
    wanted.setdefault("mcp_servers", {})["yaad"] = SERVER
    assert merged == wanted
    assert outcomes(setup("codex", "--json"))[".codex/config.toml"] == "unchanged"
    setup("codex", "--remove")
    assert path.read_bytes().decode() == text


def test_the_users_changes_to_yaads_entries_survive_and_older_entries_are_replaced(shop, setup):
    mine = {"type": "command", "command": "./greet"}
    older = {"type": "command", "command": "yaad hook session-start || exit 0", "timeout": 30}
    server = {"command": "old", "env": {"YAAD_HOME": "/data"}}
    shop.write(
        {
            ".claude/settings.json": json.dumps(
                {"hooks": {"SessionStart": [{"hooks": [older, mine]}]}}
            ),
            ".mcp.json": json.dumps({"mcpServers": {"yaad": server}}),
            ".claude/skills/yaad/SKILL.md": "My own words",
        }
    )
    setup("claude")
    groups = read(shop, ".claude/settings.json")["hooks"]["SessionStart"]
    assert [len(group["hooks"]) for group in groups] == [1, 1] and groups[0]["hooks"] == [mine]
    assert groups[1]["hooks"][0]["timeout"] == 30
    entry = read(shop, ".mcp.json")["mcpServers"]["yaad"]
    assert (entry["command"], entry["env"]) == ("yaad", server["env"])
    shop.edit(".claude/settings.json", '"timeout": 10', '"timeout": 20')
    assert set(outcomes(setup("claude", "--json")).values()) == {"unchanged"}
    setup("claude", "--remove")
    assert read(shop, ".claude/settings.json") == {"hooks": {"SessionStart": [{"hooks": [mine]}]}}
    assert (shop.root / ".claude/skills/yaad/SKILL.md").read_text() == "My own words"


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (".codex/hooks.json", b'{"hooks": '),
        (".codex/hooks.json", b"[]"),
        (".codex/hooks.json", b'{"hooks": {"SessionEnd": {}}}'),
        (".codex/hooks.json", "{}".encode("utf-16")),
        (".codex/config.toml", b"[unclosed"),
        (".codex/config.toml", b"mcp_servers = 3"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone_with_the_lines_to_add(shop, setup, path, data):
    shop.write({path: data})
    done = setup("codex", code=1)
    assert (shop.root / path).read_bytes() == data
    assert f"Left {path} alone" in done.stderr
    assert ("[mcp_servers.yaad]" if path.endswith("toml") else "yaad hook prompt") in done.stdout
    assert (shop.root / FILES["codex"][2]).exists()


def test_a_link_out_of_the_project_is_not_written_through(shop, setup, tmp_path):
    (tmp_path / "outside").mkdir()
    (shop.root / ".claude").symlink_to(tmp_path / "outside")
    assert outcomes(setup("claude", "--json", code=1))[".claude/settings.json"] == "skipped"
    assert list((tmp_path / "outside").iterdir()) == []


def test_claude_desktop_gets_only_a_server_that_names_the_project(shop, setup, scratch_home):
    (path,) = outcomes(setup("claude-desktop", "--json"))
    assert Path(path).is_relative_to(scratch_home)
    entry = read(shop, path)["mcpServers"]["yaad"]
    assert (entry["command"], entry["args"][-1]) == (sys.executable, str(shop.root))
    assert shop.git("status", "--porcelain") == ""
    assert "Use one of: claude, cursor" in setup("emacs", code=1).stderr


def test_the_installed_command_runs_and_exits_zero_once_yaad_is_gone(shop, setup, tmp_path):
    workspace = "it's $(mine); really"
    Yaad.open(shop.root, workspace=workspace).remember("Never push on Fridays")

    def run_installed():
        (group,) = read(shop, ".claude/settings.json")["hooks"]["SessionStart"]
        command = group["hooks"][0]["command"]
        return subprocess.run(command, shell=True, input=b"{}", capture_output=True, check=True)

    setup("claude", "--workspace", workspace)
    assert b"Fridays" in eventually(lambda: run_installed().stdout)
    (tmp_path / "bin/yaad").unlink()
    assert run_installed().stdout == b""
    assert "not on PATH" in setup("claude", "--workspace", workspace).stderr
    assert b"Fridays" in eventually(lambda: run_installed().stdout)


VALUES = st.recursive(
    st.none() | st.integers() | st.text('"\\/*,]}é\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a/"), inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n", "\n  ", " // a, } \n", '/* " */', "\r\n\t"])


@settings(max_examples=60)
@given(st.dictionaries(st.text("ab"), VALUES, max_size=3), st.booleans(), st.data())
def test_any_layout_of_json_keeps_its_values_and_comments(members, trailing, data):
    def spaced(*tokens):
        return "".join(data.draw(GAPS) + token for token in tokens) + data.draw(GAPS)

    items = [spaced(json.dumps(key), ":", json.dumps(value)) for key, value in members.items()]
    text = spaced("{", ",".join(items) + "," * (trailing and bool(items)), "}")
    document = Document(text)
    document.append("new", "list", value={"x": 1})
    assert document.get() == {**members, "new": {"list": [{"x": 1}]}}
    for key in members:
        document.remove(key)
    document.remove("new", "list", 0)
    assert document.get() == {}
    emptied = Document(text)
    emptied.set("new", value=1)
    emptied.remove("new")
    assert "".join(emptied.text.split()) == "".join(text.split())
