"""GitPython walks the history, in every kind of repository, and nothing that must be quick loads it."""

import json
import os
import subprocess
import sys

import pytest
from support import Repo

from yaad import Yaad

RULES = "# Rules\n\n- Never push to the main branch on Fridays\n"


@pytest.mark.parametrize(
    "option", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"]
)
def test_co_change_commits_and_blame_are_read_from_any_repository(tmp_path, monkeypatch, option):
    repo = Repo(tmp_path / "project")
    if subprocess.run(["git", "init", option, repo.root], capture_output=True).returncode:
        pytest.skip(f"This git has no {option}.")
    repo.git("config", "index.version", "4")
    odd = 'naïve "名"\tfile.py'
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2021-03-04T12:00:00Z")
    repo.commit({"a.py": "def send():\n    return 1\n", "old.py": "X = 1\n", "AGENTS.md": RULES})
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2022-03-04T12:00:00Z")
    fix = repo.commit(
        {"a.py": "def send():\n    return 2\n", "old.py": "X = 2\n", os.fsdecode(b"\xff.txt"): "1"},
        "Send two, because the gateway drops the first",
    )
    repo.commit({"old.py": None, odd: "X = 2\n", "AGENTS.md": f"{RULES}- Always squash a branch\n"})

    memory = Yaad.open(repo.root)
    reasons = {file.path: file.reasons for file in memory.impact("a.py").files}
    assert reasons == {odd: ["changed with a.py in 1 commit"]}
    memory.import_from(repo.root)
    found = {each.text: each for each in memory.memories()}
    commit = found.pop("Send two, because the gateway drops the first")
    assert commit.source.endswith(fix)
    assert "a.py::send" in [anchor.target for anchor in commit.anchors]
    assert sorted(each.created_at.year for each in found.values()) == [2021, 2022]


def test_history_is_this_repositorys_whatever_a_hook_left_in_the_environment(
    shop, memory, tmp_path, monkeypatch
):
    shop.commit({"deploy.yaml": "replicas: 3\n", "shop/__init__.py": "X = 1\n"})
    monkeypatch.setenv("GIT_DIR", str(Repo.create(tmp_path / "other").root / ".git"))
    assert [file.path for file in memory.impact("deploy.yaml").files] == ["shop/__init__.py"]


def cloned(origin, folder, option):
    """With three commits to a.py and b.yaml, of which one renames and edits another file."""
    origin.git("config", "uploadpack.allowFilter", "true")
    lines = "".join(f"{number}\n" for number in range(30))
    origin.commit({"a.py": "def f():\n    return 0\n", "old.txt": lines, "AGENTS.md": RULES})
    for number in (1, 2, 3):
        files = {"a.py": f"def f():\n    return {number}\n", "b.yaml": str(number)}
        files |= {"old.txt": None, "new.txt": f"{lines}more"} if number == 2 else {}
        files |= {"AGENTS.md": f"{RULES}- Always squash a branch\n"} if number == 1 else {}
        origin.commit(files, f"Return {number}, because the gateway drops the rest")
    origin.git("clone", "--quiet", option, origin.root.as_uri(), str(folder))
    return Repo(folder)


def shared_commits(repo):
    files = Yaad.open(repo.root).impact("a.py").files
    return [reason for file in files if file.path == "b.yaml" for reason in file.reasons]


def test_a_clone_without_blobs_has_its_history_read_with_no_fetch(repo, tmp_path):
    clone = cloned(repo, tmp_path / "clone", "--filter=blob:none")
    packs = set(clone.root.glob(".git/objects/pack/*"))
    assert shared_commits(clone) == ["changed with a.py in 3 commits"]
    assert Yaad.open(clone.root).import_from(clone.root).added >= 4
    assert set(clone.root.glob(".git/objects/pack/*")) == packs


@pytest.mark.parametrize(
    ("option", "remedy"),
    [
        ("--filter=tree:0", "--refetch --filter=blob:none"),
        ("--depth=1", "--unshallow"),
        ("--depth=2", "--deepen=2"),
    ],
)
def test_history_that_was_missing_is_read_once_it_is_fetched(repo, tmp_path, option, remedy):
    clone = cloned(repo, tmp_path / "clone", option)
    assert shared_commits(clone) != ["changed with a.py in 3 commits"]
    clone.git("fetch", *remedy.split())
    assert shared_commits(clone) == ["changed with a.py in 3 commits"]


def loads_gitpython(repo, *arguments, stdin=""):
    done = repo.yaad(*arguments, stdin=stdin, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout, done.stderr
    return "git" in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_freshness_reads_writes_and_agents_hooks_never_load_gitpython(shop, memory):
    memory.remember("We try three times", about=["shop/client.py::send"])
    memory.remember("Orders are paid at once", about=["shop/checkout.py::pay"])
    shop.edit("shop/client.py", "range(3)", "range(5)")
    shop.git("mv", "shop/checkout.py", "shop/payment.py")
    shop.commit()  # the index is now behind HEAD, and finding a moved anchor refreshes it
    script = """
import sys, yaad
memory = yaad.Yaad.open()
assert len(memory.stale(diffs=True)) == 1
assert memory.recall("who changed shop/client.py?").notes
assert memory.why("shop/client.py").memories and memory.search_code("send")
memory.context(), memory.status(), memory.query("MATCH (f:File) RETURN f.path")
memory.confirm(memory.remember("Pool.size is four").memory.id)
assert "git" not in sys.modules
"""
    subprocess.run([sys.executable, "-P", "-c", script], cwd=shop.root, check=True)
    read = {"tool_name": "Read", "tool_input": {"file_path": str(shop.root / "shop/client.py")}}
    for event, payload in {
        "session-start": {},
        "prompt": {"prompt": "Do we try three times in `send`?"},
        "post-tool": read,
    }.items():
        stdin = json.dumps({"cwd": str(shop.root), "session_id": event, **payload})
        assert not loads_gitpython(shop, "hook", event, stdin=stdin)
    assert loads_gitpython(shop, "impact", "shop/client.py")
    assert not loads_gitpython(shop, "impact", "shop/client.py")  # the history has been read


def test_without_git_there_is_no_history_and_no_error(shop, tmp_path):
    shop.commit({"AGENTS.md": RULES})
    nowhere = {"PATH": str(tmp_path)}
    assert shop.json("impact", "shop/client.py", env=nowhere)["files"]
    assert shop.json("import", ".", env=nowhere)["added"] == 1
