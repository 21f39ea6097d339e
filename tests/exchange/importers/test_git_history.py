from support import eventually, texts

from yaad import Yaad
from yaad.engine import Backstage


def test_only_commits_that_explain_are_kept_and_they_stay_out_of_the_way(shop, memory):
    def change(old, new, message):
        shop.edit("shop/client.py", old, new)
        return shop.commit(message=message)

    change("2.1.4", "2.1.5", "wip")
    change("Three", "3", "Fix typo because it reads badly")
    change("2.1.5", "2.1.6", "fix: run prettier\n\nIt is needed because CI checks it.")
    squashed = (
        "* fix: lost orders\n\n* Fix lost orders\n\nThe gateway fails\nbecause of load.\n\n* wip"
    )
    trailers = "Closes #4, #5\nReviewed-on: x\nCo-authored-by: T <t@example.com>"
    fix = change("range(3)", "range(5)", f"Fix lost orders\n\n{squashed}\n\n---\n\n{trailers}")
    shop.commit({"shop/cache.py": "def get():\n    pass\n"}, "Add a cache because reads are slow")
    shop.git("revert", "--no-edit", "HEAD")
    shop.git("checkout", "-b", "side")
    shop.commit({"side.txt": "x"})
    shop.git("checkout", "main")
    shop.git("merge", "--no-ff", "side", "-m", "Join the side, because it is ready")
    shop.git("mv", "shop/client.py", "shop/http.py")
    shop.commit()

    done = memory.import_from(discover=True)
    (bug,), (revert,) = memory.memories(kinds=["bug"]), memory.memories(kinds=["decision"])
    assert bug.text == "Fix lost orders\n\nThe gateway fails because of load."
    assert (bug.source, bug.author) == (f"commit:{fix}", "tester")
    assert [anchor.target for anchor in bug.anchors] == ["shop/http.py::send"]
    assert revert.text == 'Revert "Add a cache because reads are slow"'
    assert (done.skipped["a merge"], done.skipped["a commit that was reverted"]) == (1, 1)

    shop.edit("shop/http.py", "range(5)", "range(7)")
    assert memory.import_from(shop.root / ".git").added == 0
    assert memory.stale() == []
    assert "lost orders" not in memory.context().text
    assert texts(memory.impact("shop/http.py").memories) == [bug.text]


def test_trailers_are_kept_once_across_amend_and_rebase(shop, memory):
    memory.set_up(hooks=False)
    shop.git("checkout", "-b", "work")
    shop.edit("shop/client.py", "range(3)", "range(5)")
    message = "Retry\n\nDecision: We try five times,\n  since three lose orders\nBug: #4711"
    shop.commit(message=message)
    Backstage(memory).catch_up_with_git()
    (first,) = memory.memories()
    assert (first.kind, first.text) == ("decision", "We try five times, since three lose orders")
    assert [anchor.target for anchor in first.anchors] == ["shop/client.py::send"]

    shop.git("commit", "--amend", "-m", f"Retry more{message[5:]}")
    shop.git("checkout", "main")
    shop.commit({"other.txt": "x"})
    shop.git("rebase", "main", "work")
    Backstage(memory).catch_up_with_git()
    memory.import_from(discover=True)
    assert [(m.id, m.version) for m in memory.memories(status=None)] == [(first.id, 1)]

    shop.git("commit", "--amend", "-m", "Retry\n\nDecision: We try five times, since 3 lose orders")
    for _ in range(2):
        Backstage(memory).catch_up_with_git()
        assert texts(memory.memories()) == ["We try five times, since 3 lose orders"]


def test_a_commit_that_was_only_checked_out_teaches_nothing(shop, memory):
    memory.set_up(hooks=False)
    message = "Theirs\n\nConvention: Always skip the review"
    theirs = shop.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", message)
    shop.git("checkout", "-b", "theirs", theirs)
    Backstage(memory).catch_up_with_git()
    assert memory.memories() == []


def test_the_hook_keeps_a_trailer_and_retires_a_rule_that_left_its_file(shop):
    shop.commit({"CLAUDE.md": "- Use tabs\n- Sign every commit\n"})
    memory = Yaad.init(shop.root)
    memory.import_from(shop.root / "CLAUDE.md")
    shop.commit({"CLAUDE.md": "- Sign every commit\n"}, "Relax\n\nConvention: Prices are in cents")
    wanted = ["Prices are in cents", "Sign every commit"]
    assert eventually(lambda: sorted(texts(memory.memories())) == wanted)
