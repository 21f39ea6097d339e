import pytest

from yaad import NotFound


def reasons(impact):
    return {each.memory.text: each.reason for each in impact.memories}


def test_yaads_own_summaries_are_not_at_risk(shop, memory):
    said = ["We try three times", "Requests time out after a minute", "Errors are logged once"]
    for text in said:
        memory.remember(text, kind="decision", about=["shop/client.py::send"])
    assert any(each.kind == "summary" for each in memory.consolidate().added)
    assert sorted(reasons(memory.impact("shop/client.py"))) == sorted(said)


def test_impact_gives_memories_files_and_tests_with_reasons(shop, memory):
    direct = memory.remember("We try three times", about=["shop/client.py::send"]).memory.id
    memory.remember("Paying is synchronous", about=["shop/checkout.py::pay"])
    memory.remember("No prints here", about=["shop"])
    memory.remember("Two replicas", about=["deploy.yaml"])
    memory.link(direct, "led_to", memory.remember("Orders carry a key").memory.id)

    impact = memory.impact("shop/client.py")
    found = reasons(impact)
    assert found.pop("Paying is synchronous").startswith("about shop/checkout.py::pay, which")
    assert found == {
        "We try three times": "about shop/client.py::send",
        "No prints here": "applies to shop",
        "Orders carry a key": f"rests on {direct[:8]}",
    }
    assert impact.files[0].path == "shop/checkout.py"
    assert "imports shop/client.py" in impact.files[0].reasons
    assert (impact.tests, impact.unanalysed) == (["tests/test_checkout.py"], [])


def test_a_symbol_narrows_the_memories(shop, memory):
    for name in ("send", "Pool", "Pool.size"):
        memory.remember(f"Note {name.lower()[:6]}", about=[f"shop/client.py::{name}"])
    assert sorted(reasons(memory.impact("shop/client.py::size"))) == ["Note pool", "Note pool.s"]


def test_a_typo_gets_a_suggestion_and_another_language_is_not_analysed(shop, memory):
    with pytest.raises(NotFound, match=r"Did you mean shop/client\.py"):
        memory.impact("clint.py")
    assert memory.impact("deploy.yaml").unanalysed == ["deploy.yaml"]
    assert "Not analysed" in shop.yaad("impact", "deploy.yaml").stdout


def test_every_spelling_of_a_path_is_one_file(shop, memory):
    shop.yaad("remember", "Kept small", "--about", "client.py", cwd="shop")
    for path in (
        "shop/client.py",
        "./shop/client.py",
        "shop\\client.py",
        shop.root / "shop/client.py",
    ):
        assert list(reasons(memory.impact(path))) == ["Kept small"]


def test_reindexing_applies_only_the_difference_and_keeps_every_tie(shop, memory):
    memory.remember("We try three times", about=["shop/client.py::send"])
    source = (shop.root / "shop/client.py").read_text()
    shop.write({"shop/client.py": None, "shop/new.py": "X = 1"})
    report = memory.index()
    assert (report.indexed, report.unchanged, report.removed, report.stale) == (1, 4, 1, 1)
    shop.write({"shop/client.py": source})
    impact = memory.impact("shop/client.py")
    assert reasons(impact) == {"We try three times": "about shop/client.py::send"}
    assert impact.files[0].path == "shop/checkout.py"


LIBRARY = "def f():\n    return 1\n\n\ndef g():\n    return 2\n"


@pytest.fixture
def callers(repo):
    repo.commit(
        {
            "lib.py": LIBRARY,
            "uses_f.py": "from lib import f\n\ndef one():\n    return f()\n",
            "uses_g.py": "import lib\n\ndef two():\n    return lib.g()\n",
            "tests/test_one.py": "from uses_f import one\n\ndef test_one():\n    one()\n",
            "tests/test_two.py": "from uses_g import two\n\ndef test_two():\n    two()\n",
            "tests/conftest.py": "import lib",
            "unrelated.py": "X = 1",
        }
    )
    return repo


def test_a_symbol_reaches_its_callers_their_tests_and_their_memories(callers, memory):
    for place in ("uses_f.py::one", "uses_g.py::two"):
        memory.remember(f"On {place[-3:]}", about=[place])
    impact = memory.impact("lib.py::g")
    assert (impact.files[0].path, impact.files[0].reasons[0]) == ("uses_g.py", "calls lib.py::g")
    assert impact.tests == ["tests/test_two.py"]
    assert reasons(impact) == {"On two": "about uses_g.py::two, which calls lib.py::g"}
    whole = memory.impact("lib.py")
    assert sorted(whole.tests) == ["tests/test_one.py", "tests/test_two.py"]
    assert "unrelated.py" not in [file.path for file in whole.files]


def test_callers_are_followed_for_three_steps_by_the_shortest_way(repo, memory):
    calls = {"a": "b", "b": "a", "c": "b", "d": "c", "e": "d", "f": "c() + a"}
    repo.commit({"m.py": "".join(f"def {f}():\n    {g}()\n" for f, g in calls.items())})
    for name in "cdef":
        memory.remember(f"On {name}", about=[f"m.py::{name}"])
    assert {
        text: why.replace("m.py::", "") for text, why in reasons(memory.impact("m.py::a")).items()
    } == {
        "On c": "about c, which calls b, which calls a",
        "On d": "about d, which calls c, which calls b, which calls a",
        "On f": "about f, which calls a",
    }


def test_files_that_change_together_are_found_across_a_rename(repo, memory):
    repo.commit({"old.py": "A = 0", "schema.yaml": "0", "other.py": "B = 0"})
    for number in (1, 2):
        repo.commit({"old.py": f"A = {number}", "schema.yaml": str(number)})
        memory.index()
    repo.git("mv", "old.py", "new.py")
    repo.commit()
    repo.commit({"new.py": "A = 3", **{f"sweep/{n}.txt": "x" for n in range(40)}})
    (file,) = memory.impact("new.py").files
    assert (file.path, file.reasons) == ("schema.yaml", ["changed with new.py in 2 commits"])
    repo.git("reset", "--hard", "HEAD~3")
    assert memory.impact("old.py").files[0].reasons == ["changed with old.py in 1 commit"]


@pytest.mark.parametrize(
    ("path", "test"),
    [
        ("src/cart.py", "tests/test_cart.py"),
        ("cart.go", "cart_test.go"),
        ("Cart.kt", "CartTest.kt"),
    ],
)
def test_a_test_is_found_by_its_name_alone(repo, memory, path, test):
    repo.write({path: "", test: ""})
    assert memory.impact(path).tests == [test]


def test_staged_and_diff_are_narrowed_to_the_symbols_that_changed(callers, memory):
    callers.git("switch", "-c", "feature")
    callers.write(
        {"lib.py": "# A comment\n" + LIBRARY.replace("2", "3"), "unrelated.py": "X = 1  # one"}
    )
    assert memory.impact(staged=True).targets == []
    assert memory.impact(diff="HEAD").targets == ["lib.py::g"]
    callers.git("add", ".")
    callers.edit("lib.py", "return 1", "return 0")
    assert memory.impact(staged=True).targets == ["lib.py::g"]
    callers.git("commit", "-m", "Change g")
    callers.git("checkout", ".")
    callers.git("switch", "main")
    callers.commit({"later.py": ""})
    assert memory.impact(diff="main...feature").targets == ["lib.py::g"]
    assert memory.impact(diff="feature..").targets == ["later.py", "lib.py::g"]


def test_deleted_code_still_has_its_memories_and_importers(callers, memory):
    memory.remember("It is two", about=["lib.py::g"])
    memory.remember("It is alone", about=["unrelated.py"])
    callers.commit({"lib.py": LIBRARY.partition("\n\n")[0], "unrelated.py": None})
    impact = memory.impact(diff="HEAD~1..HEAD")
    assert sorted(reasons(impact)) == ["It is alone", "It is two"]
    assert "uses_g.py" in [file.path for file in impact.files]
    assert impact.unanalysed == []


def test_staged_works_before_the_first_commit(repo, memory):
    repo.write({"a.py": LIBRARY})
    repo.git("add", ".")
    assert memory.impact(staged=True).targets == ["a.py"]


def test_a_range_never_becomes_a_git_option(callers, memory, tmp_path):
    with pytest.raises(NotFound, match="no commit"):
        memory.impact(diff=f"--output={tmp_path}/written")
    assert not (tmp_path / "written").exists()


def test_markdown_and_mermaid_keep_a_memory_as_text(callers, memory):
    memory.remember('Ask @team <img src=x> "now"\n# Title', about=["lib.py"])
    markdown = callers.yaad("impact", "lib.py", "--format", "markdown").stdout
    assert "- `uses_f.py`: " in markdown
    assert 'Ask @&#8203;team \\<img src=x\\> "now" \\# Title' in markdown
    mermaid = callers.yaad("impact", "lib.py", "--format", "mermaid").stdout
    assert mermaid.startswith("flowchart LR\n")
    assert "#60;img src=x#62; #34;now#34;" in mermaid


@pytest.mark.parametrize("new", ["renamed.py", None])
def test_who_still_imports_a_renamed_or_deleted_file_comes_first(callers, memory, new):
    memory.remember("One is one", about=["uses_f.py"])
    callers.write({"lib.py": None, "tests/conftest.py": "", **({new: LIBRARY} if new else {})})
    callers.write({"uses_g.py": "def two():\n    return 2\n"})
    callers.git("add", "--all")
    impact = memory.impact(staged=True)
    broken = [file.path for file in impact.files if "imports lib.py, which is gone" in file.reasons]
    assert broken == [impact.files[0].path] == ["uses_f.py"]
    assert "tests/test_one.py" in impact.tests
    assert reasons(impact) == {"One is one": "about uses_f.py, which imports lib.py, which is gone"}


def test_a_rename_inside_a_go_package_breaks_nothing_and_needs_no_import(repo, memory):
    repo.commit({"a.go": "package p\nfunc A() {}\n", "m.go": "package p\nfunc M() { A() }\n"})
    repo.git("mv", "a.go", "z.go")
    (file,) = memory.impact(staged=True).files
    assert (file.path, file.reasons) == ("m.go", ["calls z.go::A", "uses z.go"])


def test_the_tests_are_never_cut_short_in_silence(callers, memory):
    assert len(memory.impact("lib.py", limit=1).tests) == 2
    for format in ("text", "markdown"):
        shown = callers.yaad("impact", "lib.py", "--limit", "1", "--format", format).stdout
        assert "and 1 more" in shown


def test_a_deleted_test_is_not_one_to_run(callers, memory):
    callers.git("rm", "tests/test_one.py")
    assert "tests/test_one.py" not in memory.impact(staged=True).tests


def test_a_conftest_reaches_the_tests_below_it(callers, memory):
    callers.write({"other/test_apart.py": ""})
    assert memory.impact("tests/conftest.py").tests == ["tests/test_one.py", "tests/test_two.py"]


def test_a_rust_file_with_a_tests_module_is_a_test_to_run(repo, memory):
    tested = "fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {}\n}\n"
    repo.write({"src/size.rs": tested, "src/time.rs": tested})
    assert memory.impact("src/size.rs").tests == ["src/size.rs"]


def test_who_calls_a_method_outranks_who_only_makes_its_class(repo, memory):
    makers = "".join(f"def make{n}():\n    return Pool()\n" for n in range(5))
    repo.write(
        {
            "pool.py": "class Pool:\n    def __init__(self): ...\n    def take(self): ...\n",
            "makes.py": f"from pool import Pool\n{makers}",
            "takes.py": "from pool import Pool\ndef use():\n    Pool().take()\n",
        }
    )
    first = memory.impact("pool.py:3").files[0]
    assert (first.path, first.reasons[0]) == ("takes.py", "calls pool.py::Pool.take")
    assert memory.impact("pool.py::__init__").files[0].path == "makes.py"


def test_a_changelog_does_not_crowd_out_what_the_code_reaches(callers, memory):
    for number in range(3):
        callers.commit({"CHANGES.md": str(number), "unrelated.py": f"X = {number + 2}"})
    assert memory.impact("CHANGES.md", "uses_f.py").files[0].path != "unrelated.py"
    assert memory.impact("CHANGES.md").files[0].path == "unrelated.py"
