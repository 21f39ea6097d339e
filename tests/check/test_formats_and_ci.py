"""Findings on their way to people: comments, annotations, pre-commit and the GitHub Action."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from hooked import CLIENT, RETRIES
from markdown_it import MarkdownIt
from support import ROOT, Repo, require

from yaad import Yaad
from yaad.hosts.tools import call_tool

ODD = (
    "50%0A <img src=x> **bold** [a](b) `c` @team #12 https://example.com\n"
    "::error::two ##[error]three \x1b[2J"
)
ODD_PATH = "a, b%41 `c`.py"


@pytest.fixture(autouse=True)
def programs(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def odd(shop, memory):
    memory.remember(ODD, avoid=["print("])
    shop.write({ODD_PATH: "\nprint(1)\n"})
    return shop


def test_in_an_annotation_text_stays_text(odd):
    (line,) = odd.yaad("check", "--format", "github", code=1).stdout.splitlines()
    file, message = re.fullmatch(r"::error file=([^,:]+),line=2,title=[\w ]+::(.*)", line).groups()
    assert unquote(file) == ODD_PATH and "50%0A <img src=x>" in unquote(message)
    assert "\x1b" not in line


def test_in_a_comment_text_stays_text(odd):
    comment = odd.yaad("check", "--format", "markdown", code=1).stdout
    page = MarkdownIt("commonmark").render(comment)
    assert set(re.findall(r"<(\w+)", page)) == {"h3", "p", "ul", "li", "strong", "code"}
    assert "&lt;img src=x&gt; **bold** [a](b) `c`" in page
    assert not re.search(r"@team|#12|https://|\x1b", page)


def test_json_and_the_tool_have_the_same_findings(odd, memory):
    (found,) = odd.json("check", code=1)
    assert list(found) == ["kind", "level", "path", "line", "message", "memory"]
    assert (found["path"], found["line"], found["memory"]["avoid"]) == (ODD_PATH, 2, ["print("])
    assert f"{ODD_PATH}:2: error, forbidden" in call_tool(memory, "impact", {"check": True}).text


def test_a_model_hears_of_shared_memories_only_once_the_user_has_synced(shop, memory, tmp_path):
    told = call_tool(memory, "remember", {"text": "Log, never print", "avoid": ["print("]}).text
    assert "0 existing uses" in told
    memory.sync()
    shop.commit()
    shop.git("clone", ".", str(tmp_path / "clone"))
    Repo(tmp_path / "clone").write({"a.py": "print(1)\n"})
    cloned = Yaad.open(tmp_path / "clone")
    said = call_tool(cloned, "impact", {"check": True}).text
    assert "never print" not in said and "yaad sync" in said
    cloned.sync()
    assert "never print" in call_tool(cloned, "impact", {"check": True}).text


def test_pre_commit_stops_a_commit_until_it_is_settled(shop, memory, monkeypatch, tmp_path):
    """The hook is as it ships, but for running this yaad instead of installing one."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    source = Repo.create(tmp_path / "yaad")
    rev = source.commit({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    hooks = [{"id": "yaad-check", "language": "system"}]
    config = {"repos": [{"repo": str(source.root), "rev": rev, "hooks": hooks}]}
    shop.commit({".pre-commit-config.yaml": yaml.safe_dump(config)})
    subprocess.run(["pre-commit", "install"], cwd=shop.root, check=True)
    id = memory.remember(RETRIES, about=[f"{CLIENT}::send"]).memory.id
    shop.edit(CLIENT, "range(3)", "range(5)")
    with pytest.raises(AssertionError, match="3 is now 5"):
        shop.git("commit", "--all", "--message", "Retry more")
    memory.revise(id, "send() tries each request 5 times")
    shop.git("commit", "--all", "--message", "Retry more")
    assert shop.git("status", "--short") == ""


def test_actionlint_accepts_the_action_in_the_manual_s_workflow(repo):
    require("actionlint")
    workflow = re.search(r"(?ms)^```yaml\n(on: .*?)^```", (ROOT / "docs/code.md").read_text())[1]
    repo.write({".github/workflows/check.yml": re.sub(r"OWNER/yaad@\w+", "./", workflow)})
    shutil.copy(ROOT / "action.yml", repo.root)
    shutil.copy(ROOT / ".github/workflows/ci.yml", repo.root / ".github/workflows")
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("event", ["pull_request", "push", "a new branch"])
def test_the_action_s_script_in_a_clone_of_one_commit(shop, memory, tmp_path, event):
    memory.remember(RETRIES, about=[f"{CLIENT}::send"])
    memory.remember("Log, never print", avoid=["print("])
    memory.sync()
    base, main = shop.commit(), shop.git("branch", "--show-current")
    if event == "pull_request":
        shop.git("switch", "--create", "more")
    shop.edit(CLIENT, "range(3)", "range(5)")
    shop.commit()
    if event == "pull_request":
        shop.git("switch", main)
        shop.commit({"landed_since.py": "print(1)\n"})
        shop.git("merge", "--no-edit", "more")
    shop.git("clone", "--depth=1", shop.root.as_uri(), str(tmp_path / "ci"))
    output, summary = tmp_path / "output", tmp_path / "summary"
    given = {
        "YAAD": "yaad",
        "RANGE": "",
        "BASE": "0" * 40 if event == "a new branch" else base,
        "GITHUB_REF": "refs/pull/1/merge" if event == "pull_request" else f"refs/heads/{main}",
        "GITHUB_SHA": shop.git("rev-parse", "HEAD"),
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(tmp_path),
    }
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=tmp_path / "ci",
        env=os.environ | given,
        capture_output=True,
        text=True,
    )
    error, *_, notice = done.stdout.splitlines()
    assert done.stdout.count("::error") == 1
    assert done.returncode == 1 and error.startswith(f"::error file={CLIENT},line=8,")
    assert "lack history" in notice and "3 is now 5" in summary.read_text()
    assert Path(output.read_text().strip().partition("=")[2]).read_text() == summary.read_text()
