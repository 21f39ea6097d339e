import pytest
from support import Repo, texts

from yaad import Yaad

SEND = """\
def send(request):
    for attempt in range(3):
        response = post(request)
    return response
"""
OTHER = "def other():\n    return None\n"


@pytest.fixture
def noted(repo, memory):
    repo.commit({"a.py": SEND + OTHER})
    return memory.remember("We try three times", about=["a.py::send"]).memory.id


def verdict(memory, id):
    found = memory.get(id)
    return found.freshness, found.anchors[0].state, found.anchors[0].target


@pytest.mark.parametrize("committed", [False, True])
def test_a_renamed_file_carries_its_memories(repo, memory, noted, committed):
    whole = memory.remember("This file is small", about=["a.py"]).memory.id
    repo.git("mv", "a.py", "b.py")
    if committed:
        repo.commit()
    assert verdict(memory, noted) == ("fresh", "moved", "b.py::send")
    assert verdict(memory, whole) == ("fresh", "moved", "b.py")
    assert sorted(texts(memory.impact("b.py").memories)) == [
        "This file is small",
        "We try three times",
    ]


def test_a_file_renamed_twice_and_then_changed_is_stale_at_its_new_path(repo, memory, noted):
    for old, new in (("a.py", "b.py"), ("b.py", "c.py")):
        repo.git("mv", old, new)
        repo.commit()
    culprit = repo.commit({"c.py": "def send(request): ...\n"})
    assert verdict(memory, noted) == ("stale", "changed", "c.py::send")
    assert memory.get(noted).anchors[0].change.commit == culprit
    memory.confirm(noted)
    assert verdict(memory, noted) == ("fresh", "unchanged", "c.py::send")


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"a.py": None, "b.py": SEND + OTHER}, "b.py::send"),
        ({"a.py": OTHER, "net.py": SEND}, "net.py::send"),
        ({"a.py": SEND.replace("send", "deliver") + OTHER}, "a.py::deliver"),
        ({"a.py": OTHER, "net.py": SEND.replace("send", "deliver")}, "net.py::deliver"),
    ],
)
def test_a_unique_match_of_the_body_carries_an_anchor(repo, memory, noted, files, target):
    repo.write(files)
    assert verdict(memory, noted) == ("fresh", "moved", target)


def test_two_matches_or_an_old_twin_or_a_trivial_body_are_no_move(repo, memory, noted):
    trivial = memory.remember("It does nothing", about=["a.py::other"]).memory.id
    repo.write({"a.py": OTHER.replace("other", "another"), "b.py": SEND, "c.py": SEND})
    assert verdict(memory, noted)[:2] == verdict(memory, trivial)[:2] == ("stale", "gone")
    repo.commit()
    twin = memory.remember("One of two", about=["b.py::send"]).memory.id
    repo.write({"b.py": OTHER})
    assert verdict(memory, twin)[:2] == ("stale", "gone")


def test_a_syntax_error_that_hides_the_symbol_is_unknown(repo, memory, noted):
    repo.write({"a.py": SEND.replace("def send(request):", "def send(request") + OTHER})
    assert verdict(memory, noted)[:2] == ("fresh", "unknown")


@pytest.mark.parametrize("committed_first", [True, False])
@pytest.mark.parametrize("merge", [["--no-ff"], ["--squash"]])
def test_code_on_an_unmerged_branch_is_elsewhere_until_merged(repo, memory, merge, committed_first):
    repo.commit({"a.py": OTHER})
    repo.git("switch", "-c", "feature")
    (repo.commit if committed_first else repo.write)({"a.py": OTHER + SEND})
    id = memory.remember("We try three times", about=["a.py::send"]).memory.id
    repo.commit()
    repo.git("switch", "main")
    assert verdict(memory, id)[:2] == ("fresh", "elsewhere")
    assert "about another branch" in memory.context().text

    repo.git("merge", *merge, "--no-edit", "feature")
    repo.commit()
    assert verdict(memory, id)[:2] == ("fresh", "unchanged")
    repo.commit({"a.py": OTHER})
    assert verdict(memory, id)[:2] == ("stale", "gone")


def test_code_changed_on_its_branch_and_then_squashed_is_stale(repo, memory):
    repo.commit({"a.py": OTHER})
    repo.git("switch", "-c", "feature")
    repo.commit({"a.py": OTHER + SEND})
    id = memory.remember("We try three times", about=["a.py::send"]).memory.id
    repo.commit({"a.py": OTHER + SEND.replace("3", "5")})
    repo.git("switch", "main")
    repo.git("merge", "--squash", "feature")
    repo.commit()
    assert verdict(memory, id)[:2] == ("stale", "changed")


def test_a_note_made_on_a_branch_about_shared_code_goes_stale_on_main(repo, memory):
    repo.commit({"a.py": SEND})
    repo.git("switch", "-c", "feature")
    repo.commit({"b.py": OTHER})
    id = memory.remember("We try three times", about=["a.py::send"]).memory.id
    repo.git("switch", "main")
    repo.commit({"a.py": SEND.replace("3", "5")})
    assert verdict(memory, id)[:2] == ("stale", "changed")


def test_amending_away_the_code_is_stale(repo, memory, noted):
    repo.write({"a.py": OTHER})
    repo.git("commit", "--amend", "--all", "--no-edit")
    assert verdict(memory, noted)[:2] == ("stale", "gone")


def test_worktrees_share_memories_and_judge_for_themselves(repo, memory, noted, tmp_path):
    worktree = Repo(tmp_path / "worktree")
    repo.git("worktree", "add", "-b", "feature", str(worktree.root))
    worktree.commit({"a.py": SEND.replace("3", "5")})
    there = Yaad.open(worktree.root)
    there.remember("Learned in the worktree")
    assert (there.get(noted).freshness, memory.get(noted).freshness) == ("stale", "fresh")
    repo.git("worktree", "remove", str(worktree.root))
    assert "Learned in the worktree" in texts(memory.memories())


@pytest.mark.parametrize(("committed", "expected"), [(True, "changed"), (False, "unknown")])
def test_a_fingerprint_of_another_grammar_is_redone_from_git_or_unknown(
    repo, memory, monkeypatch, committed, expected
):
    (repo.commit if committed else repo.write)({"a.py": SEND})
    with monkeypatch.context() as earlier_release:
        for module in ("fingerprint", "workbench"):
            earlier_release.setattr(f"yaad.code.{module}.scheme", lambda language: "0:python:old")
        id = memory.remember("We try three times", about=["a.py::send"]).memory.id
    repo.write({"a.py": OTHER + SEND})
    assert verdict(memory, id)[1] == "unchanged"
    repo.write({"a.py": SEND.replace("3", "5")})
    assert verdict(memory, id)[1] == expected
