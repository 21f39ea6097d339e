"""A change answers for the memories that it refutes or puts in doubt, and for no others."""

from unittest.mock import patch

import pytest
from hooked import CLIENT, RETRIES
from support import Repo

from yaad import InvalidInput, NotFound, Yaad, configure

RETURNS = "send() always returns the response"


def said(findings):
    return [(each.kind, each.level, each.path, each.line) for each in findings]


REFUTED = [("refuted", "error", CLIENT, 8)]


@pytest.fixture
def retries(shop, memory):
    return memory.remember(RETRIES, about=[f"{CLIENT}::send"]).memory.id


def refute(shop):
    shop.edit(CLIENT, "range(3)", "range(5)")


def test_it_follows_a_change_from_the_working_tree_through_the_index_to_a_commit(
    shop, memory, retries
):
    assert memory.check() == []
    refute(shop)
    (found,) = memory.check()
    assert said([found]) == REFUTED and memory.check(staged=True) == []
    assert RETRIES in found.message and "3 is now 5" in found.message
    assert (found.memory.id, found.memory.severity) == (retries, "refuted")
    shop.git("add", CLIENT)
    shop.edit(CLIENT, "range(5)", "range(3)")
    assert said(memory.check(staged=True)) == REFUTED and memory.check() == []
    shop.git("commit", "--message", "Retry more")
    assert said(memory.check(diff="HEAD^..HEAD")) == REFUTED
    assert memory.check() == memory.check(diff="HEAD^") == []  # they put it right
    assert memory.stale() == []


def test_a_range_is_judged_as_it_ends_whatever_is_checked_out(shop, memory, retries):
    start = shop.git("branch", "--show-current")
    shop.git("switch", "--create", "more")
    refute(shop)
    blamed = shop.commit()
    shop.git("switch", start)
    shop.commit({"deploy.yaml": "replicas: 3\n"})
    (found,) = memory.check(diff=f"{start}...more")
    assert said([found]) == REFUTED and found.memory.grounds[0].commit == blamed
    assert memory.check(diff=f"more...{start}") == memory.stale() == []


@pytest.mark.parametrize("how", ["revise", "confirm", "forget"])
def test_settling_clears_it(shop, memory, retries, how):
    refute(shop)
    shop.git("add", CLIENT)
    getattr(memory, how)(retries, **{"text": "send() tries 5 times"} if how == "revise" else {})
    assert memory.check() == memory.check(staged=True) == []
    shop.commit()
    assert memory.check(diff="HEAD^..HEAD") == []


@pytest.mark.parametrize("edit", [("range(5)", "range(7)"), ("return request.url", "return 1")])
def test_what_was_false_already_is_not_its_doing(shop, memory, retries, edit):
    refute(shop)
    shop.commit()
    shop.edit(CLIENT, *edit)
    assert memory.check() == [] and memory.get(retries).severity == "refuted"


def test_a_memory_of_code_that_was_never_committed_can_be_refuted(shop, memory):
    refute(shop)
    memory.remember("send() tries each request 5 times", about=[f"{CLIENT}::send"])
    assert memory.check() == []
    shop.edit(CLIENT, "range(5)", "range(7)")
    assert said(memory.check()) == REFUTED


def test_a_doubt_is_a_warning_to_the_change_that_brought_it(shop, memory):
    id = memory.remember(RETURNS, about=[f"{CLIENT}::send"]).memory.id
    resting = memory.remember("Callers need no try around sending").memory.id
    memory.link(id, "led_to", resting)
    shop.edit(CLIENT, "    return response", "    if dry:\n        exit()\n    return response")
    assert said(memory.check()) == [("doubtful", "warning", CLIENT, 10)]
    shop.commit()
    shop.edit(CLIENT, "request.id", "request.key")
    assert memory.check() == []
    shop.edit(CLIENT, "    return response", "    return response or cached")
    assert [each.kind for each in memory.check()] in (["doubtful"], ["refuted"])


def test_a_move_is_no_finding_and_a_deletion_is(shop, memory, retries):
    source = (shop.root / CLIENT).read_text()
    start, end = source.index("def send"), source.index("def describe")
    shop.commit({CLIENT: source[:start] + source[end:], "shop/net.py": source[start:end]})
    shop.commit({"shop/net.py": None})
    assert memory.check(diff="HEAD~2..HEAD^") == []
    assert [each.kind for each in memory.check(diff="HEAD^..HEAD")] == ["refuted"]


def test_a_constant_in_another_file_and_a_quotation_count(shop, memory):
    shop.edit(CLIENT, "range(3)", "range(MAX_TRIES)")
    shop.commit({"shop/limits.py": "MAX_TRIES = 3\n", "Makefile": "lint:\n\truff check\n"})
    memory.remember(RETRIES, about=[f"{CLIENT}::send"])
    memory.remember("Run `make lint` before pushing")
    shop.commit({"shop/limits.py": "MAX_TRIES = 5\n", "Makefile": "style:\n\truff check\n"})
    shop.git("checkout", "--quiet", "HEAD^")
    found = memory.check(diff="HEAD..@{-1}")
    assert said(found) == [("refuted", "error", path, 1) for path in ("Makefile", "shop/limits.py")]


def test_a_parse_that_gave_up_in_a_check_leaves_no_verdict_behind(shop, memory, retries):
    shop.edit(CLIENT, "return 4", "return 8")
    shop.git("add", CLIENT)
    shop.edit(CLIENT, "return 8", "return 4")
    memory.index()
    with patch("yaad.code.deadline.Deadline.has_passed", return_value=True):
        assert memory.check(staged=True) == []
    shop.git("checkout", CLIENT)
    assert memory.stale() == []


def test_it_says_when_staleness_is_turned_off(shop, retries):
    refute(shop)
    configure("git.auto_stale", False, path=shop.root)
    assert "git.auto_stale is off" in shop.yaad("check").stderr


def test_what_cannot_be_checked_is_refused_with_a_remedy(shop, memory, tmp_path):
    with pytest.raises(InvalidInput, match="Give one"):
        memory.check(staged=True, diff="HEAD")
    for span in ("nowhere...HEAD", "--output=written"):
        with pytest.raises(NotFound, match="fetch it first"):
            memory.check(diff=span)
    (tmp_path / "plain").mkdir()
    with pytest.raises(InvalidInput, match="git init"):
        Yaad.open(tmp_path / "plain").check()
    shop.yaad("check", "--staged", "--diff", "HEAD", code=2)


class TestInAFreshClone:
    @pytest.fixture
    def clone(self, shop, memory, retries, tmp_path):
        memory.remember("Log, never print", avoid=["print("])
        memory.sync()
        shop.commit()
        shop.edit(
            CLIENT, "request.id", "request.key"
        )  # so no commit there has what was vouched for
        shop.commit()

        def make(depth=2):
            source, root = shop.root.as_uri(), tmp_path / "ci"
            shop.git("clone", f"--depth={depth}", "--no-single-branch", source, str(root))
            return Repo(root)

        return make

    def test_it_reads_the_shared_folder_stores_nothing_and_says_what_it_lacks(self, shop, clone):
        refute(shop)
        shop.commit({"shop/new.py": "print(1)\n"})
        ci = clone()
        done = ci.yaad("check", "--diff", "HEAD^..HEAD", "--format", "github", code=1)
        refuted, forbidden, notice = done.stdout.splitlines()
        assert refuted.startswith(f"::error file={CLIENT},line=8,") and RETRIES in refuted
        assert forbidden.startswith("::error file=shop/new.py,line=1,")
        assert notice.startswith("::notice") and "lack history" in notice
        assert Yaad.open(ci.root).memories() == [] and ci.git("status", "--short") == ""
        Yaad.open(ci.root).sync()
        assert len(Yaad.open(ci.root).check(diff="HEAD^..HEAD")) == 2

    def test_settling_in_the_same_change_clears_it(self, shop, memory, retries, clone):
        refute(shop)
        memory.revise(retries, "send() tries each request 5 times")
        memory.sync()
        shop.commit()
        assert Yaad.open(clone().root).check(diff="HEAD^..HEAD") == []

    def test_deleting_the_shared_files_clears_nothing(self, shop, clone):
        refute(shop)
        shop.git("rm", "-r", ".yaad/shared")
        shop.commit({".yaad/shared/broken.json": "{"})
        done = clone().yaad("check", "--diff", "HEAD^..HEAD", code=1)
        assert RETRIES in done.stdout and "Skipped 1 file" in done.stderr

    def test_two_commits_with_no_history_between_them_are_enough(self, shop, clone):
        shop.git("branch", "base")
        refute(shop)
        shop.commit()
        ci = clone(depth=1)
        done = ci.yaad("check", "--diff", "origin/base...HEAD", code=1)
        assert "3 is now 5" in done.stdout and "compared directly" in done.stderr
        assert "lacks history" in ci.yaad("check", "--diff", "HEAD^..HEAD", code=1).stderr

    def test_a_harmless_change_is_silent(self, shop, clone):
        shop.edit(CLIENT, "request.url, json", "request.address, json")
        shop.commit()
        assert Yaad.open(clone().root).check(diff="HEAD^..HEAD") == []
