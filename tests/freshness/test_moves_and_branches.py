import pytest
from support import Repo, clock_ahead, require, texts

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


def squash_a_change(repo, memory):
    repo.commit({"a.py": OTHER})
    repo.git("switch", "-c", "feature")
    repo.commit({"a.py": OTHER + SEND})
    id = memory.remember("We try three times", about=["a.py::send"]).memory.id
    repo.commit({"a.py": OTHER + SEND.replace("3", "5")})
    repo.git("switch", "main")
    repo.git("merge", "--squash", "feature")
    repo.commit()
    return id


def test_code_changed_on_its_branch_and_then_squashed_is_stale(repo, memory):
    assert verdict(memory, squash_a_change(repo, memory))[:2] == ("stale", "changed")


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


def collect_garbage(repo):
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--quiet", "--prune=now")


def squash_away(repo, memory):
    id = squash_a_change(repo, memory)
    repo.git("branch", "-D", "feature")
    collect_garbage(repo)
    return id


def test_a_memory_stays_stale_when_git_has_lost_its_commit(repo, memory):
    id = squash_away(repo, memory)
    assert verdict(memory, id)[:2] == ("stale", "changed")
    assert memory.get(id).severity == "doubtful"
    assert "range(5)" in memory.get(id).grounds[0].after


def test_so_it_does_after_an_amend(repo, memory, noted):
    repo.edit("a.py", "3", "5")
    repo.git("commit", "--amend", "--all", "--no-edit")
    collect_garbage(repo)
    assert [(each.freshness, each.severity) for each in memory.stale()] == [("stale", "doubtful")]


def clone_with_memories(repo, memory, folder):
    repo.git("clone", "--quiet", "--no-local", "--single-branch", "-b", "main", ".", str(folder))
    repo.yaad("export", "--output", str(folder.with_suffix(".jsonl")))
    Repo(folder).yaad("import", str(folder.with_suffix(".jsonl")))
    return Repo(folder), Yaad.open(folder)


def test_a_fresh_clone_doubts_what_changed_after_it_was_written(repo, memory, tmp_path):
    with clock_ahead(-1):
        id = squash_away(repo, memory)
    _, theirs = clone_with_memories(repo, memory, tmp_path / "clone")
    assert [(m.id, m.freshness, m.severity) for m in theirs.stale()] == [
        (id, "suspect", "doubtful")
    ]


def test_a_teammates_unfetched_commit_is_elsewhere_until_the_code_changes_here(
    repo, memory, tmp_path
):
    repo.commit({"a.py": SEND})
    repo.git("switch", "-c", "feature")
    repo.commit({"a.py": SEND.replace("3", "5")})
    id = memory.remember("We try five times", about=["a.py::send"]).memory.id
    clone, theirs = clone_with_memories(repo, memory, tmp_path / "clone")
    assert verdict(theirs, id)[:2] == ("fresh", "elsewhere")
    clone.edit("a.py", "3", "7")
    assert (theirs.get(id).freshness, theirs.get(id).severity) == ("suspect", "doubtful")


def test_a_revision_follows_its_code(repo, memory, noted):
    repo.git("switch", "-c", "feature")
    repo.commit({"a.py": SEND.replace("3", "5")})
    memory.revise(noted, "We try five times")
    repo.git("switch", "main")
    assert texts(memory.recall("how many times do we try")) == ["We try three times"]
    assert "three times" in memory.context().text
    assert memory.stale() == []
    repo.git("merge", "feature")
    assert (memory.get(noted).text, memory.stale()) == ("We try five times", [])


def test_an_earlier_version_with_other_anchors_is_listed_with_diffs(repo, memory, noted):
    cause = memory.remember("It returns None", about=["a.py::other"]).memory.id
    memory.link(cause, "led_to", noted)
    repo.git("switch", "-c", "feature")
    repo.commit({"a.py": SEND.replace("3", "5") + OTHER, "b.py": "TRIES = 5\n"})
    memory.revise(noted, "We try five times", about=["a.py::send", "b.py"])
    repo.git("switch", "main")
    repo.commit({"a.py": SEND + OTHER.replace("None", "1")})
    assert texts(memory.stale(diffs=True)) == ["It returns None", "We try three times"]


def test_rewording_keeps_the_anchor_that_the_old_text_gave(repo, memory):
    repo.commit({"a.py": SEND})
    id = memory.remember("send() tries three times").memory.id
    assert [a.target for a in memory.revise(id, "The client tries three times").anchors] == [
        "a.py::send"
    ]


def test_a_file_outside_a_sparse_checkout_is_read_from_git(repo, memory):
    repo.commit({"client/a.py": SEND, "server/b.py": OTHER})
    id = memory.remember("We try three times", about=["client/a.py::send", "client"]).memory.id
    repo.git("switch", "-c", "later")
    repo.commit({"client/a.py": SEND.replace("3", "5")})
    repo.git("switch", "main")
    repo.git("sparse-checkout", "set", "server")
    assert memory.stale() == []
    repo.git("merge", "later")
    assert [each.reason for each in memory.get(id).grounds] == ["3 is now 5"]


def test_a_change_to_a_file_in_lfs_is_blamed_on_its_commit(repo, memory):
    require("git-lfs")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.bin")
    repo.commit({"model.bin": b"\0one"})
    id = memory.remember("The model is quantised", about=["model.bin"]).memory.id
    repo.write({"model.bin": b"\0two"})
    assert memory.get(id).anchors[0].change.commit is None
    commit = repo.commit()
    assert memory.get(id).anchors[0].change.commit == commit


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
