"""What impact finds beyond plain calls, which tests it lists, and what it admits it cannot see."""

import pytest

from yaad.impact.suite import is_runnable_test

ORDERS = {
    "shop/Orders.java": "package shop;\npublic interface Orders { void place(); }\n",
    "shop/Sql.java": "package shop;\nclass Sql implements Orders { public void place() { Db.put(); } }\n",
    "shop/Db.java": "package shop;\nclass Db { static void put() { } }\n",
    "shop/Till.java": "package shop;\nclass Till { Orders orders; void pay() { orders.place(); } }\n",
}
MONEY = "export function money(n) { return n * 2 }\nexport function other() {}\n"


def python(**modules):
    return {f"{name}.py": code for name, code in modules.items()}


@pytest.mark.parametrize(
    ("files", "target", "dependant", "way"),
    [
        (
            ORDERS,
            "shop/Sql.java::Sql.place",
            "shop/Till.java::Till.pay",
            "calls shop/Orders.java::Orders.place, which is overridden by shop/Sql.java::Sql.place",
        ),
        (ORDERS, "shop/Db.java::Db.put", "shop/Till.java::Till.pay", "which calls shop/Db.java"),
        (ORDERS, "shop/Orders.java::Orders.place", "shop/Sql.java::Sql.place", "overrides shop/"),
        (
            python(a="def viewer(): ...", b="from a import viewer\ndef f(w=Depends(viewer)): ..."),
            "a.py::viewer",
            "b.py::f",
            "uses a.py::viewer",
        ),
        (
            python(a="def v(): ...\nROUTES = [v]", b="import a\ndef f(): return a.ROUTES[0]()"),
            "a.py::v",
            "b.py::f",
            "uses a.py::ROUTES, which uses a.py::v",
        ),
        (
            python(a="class K:\n  def __init__(self): ...", b="import a\ndef f(): a.K()"),
            "a.py::K.__init__",
            "b.py::f",
            "calls a.py::K",
        ),
    ],
)
def test_an_indirect_use_puts_a_memory_at_risk(repo, memory, files, target, dependant, way):
    repo.write(files)
    memory.remember("This must keep working", about=[dependant])
    impact = memory.impact(target)
    (found,) = impact.memories
    assert way in found.reason
    assert dependant.partition("::")[0] in [file.path for file in impact.files]


def test_a_use_outside_any_symbol_puts_no_symbol_at_risk(repo, memory):
    repo.write(python(a="def v(): ...", b="from a import v\nv()\ndef apart(): ..."))
    memory.remember("It stands apart", about=["b.py::apart"])
    whole = memory.remember("It starts at once", about=["b.py"]).memory
    assert [each.memory.id for each in memory.impact("a.py::v").memories] == [whole.id]


def test_a_call_in_a_callback_makes_its_test_one_to_run(repo, memory):
    test = "import {{ {0} }} from './money'\nit('works', () => {{ {0}(1) }})\n"
    repo.write({"src/utils/money.ts": MONEY})
    repo.write({"src/utils/others.test.ts": test.format("other")})
    repo.write({"src/utils/till.test.ts": test.format("money")})
    assert memory.impact("src/utils/money.ts::money").tests == ["src/utils/till.test.ts"]
    shown = repo.yaad("impact", "money.ts", "--format", "tests", "--limit", "1", cwd="src/utils")
    assert sorted(shown.stdout.splitlines()) == ["others.test.ts", "till.test.ts"]


def test_tests_are_found_far_away_and_through_fixtures_nearest_first(repo, memory):
    chain = "".join(f"def f{n + 1}(): f{n}()\n" for n in range(7))
    repo.write(
        python(
            lib=f"def f0(): ...\ndef apart(): ...\n{chain}",
            conftest="import lib, pytest\n@pytest.fixture\ndef made(): return lib.f3()",
            test_a="import lib\ndef test_it(): lib.f7()",
            test_b="def test_it(made): ...",
            test_c="import lib\ndef test_it(): lib.f0()",
            test_d="import lib\ndef test_it(): lib.apart()",
        )
    )
    repo.commit()
    repo.commit({"lib.py": (repo.root / "lib.py").read_text() + "#", "test_d.py": "# changed"})
    assert memory.impact("lib.py::f0").tests == ["test_c.py", "test_b.py", "test_a.py"]


def test_a_far_test_runs_an_implementation_only_if_it_can_have_one(repo, memory):
    chain = "".join(f"def f{n + 1}(a): f{n}(a)\n" for n in range(4))
    kinds = "".join(f"class {name}(Auth):\n  def sign(self): ...\n" for name in ("Basic", "Digest"))
    base = "class Auth:\n  def sign(self): ...\ndef f0(a: Auth): a.sign()\n"
    repo.write(
        python(
            lib=base + kinds + chain,
            test_a="import lib\ndef test_it(): lib.f4(lib.Basic())",
            test_b="import lib\ndef test_it(): lib.f4(lib.Digest())",
        )
    )
    assert memory.impact("lib.py::Digest.sign").tests == ["test_b.py"]


def test_what_a_library_or_the_language_calls_runs_for_whoever_has_an_instance(repo, memory):
    methods = "  def open(self): super().open()\n  def __len__(self): ...\n  def own(self): ...\n"
    repo.write(
        python(
            lib=f"import web\nclass Client(web.Client):\n{methods}def use(c: Client): c.own(); c.open()",
            test_a="import lib\ndef test_it(): lib.Client().get()",
            test_b="import lib\ndef test_it(): lib.use(None)",
        )
    )
    tests = {name: memory.impact(f"lib.py::{name}").tests for name in ("open", "__len__", "own")}
    assert tests == {
        "open": ["test_a.py", "test_b.py"],
        "__len__": ["test_a.py", "test_b.py"],
        "own": ["test_b.py"],
    }


def test_a_name_makes_a_test_whatever_its_folder_is_called():
    runnable = """src/utils/add.test.ts src/helper/a.spec.js src/fixtures/load.test.ts test/main.ts
    src/utils/__tests__/add.ts tests/utils/test_add.py src/test/java/util/AddTest.java
    test/spec_utils.rb spec/helpers/add_spec.rb Tests/CacheTests.swift A.Tests/EmptyTester.cs"""
    others = """test/helpers/index.ts tests/conftest.py tests/util.rs spec/spec_helper.rb
    pkg/testdata/a_test.go test/fixtures/a.test.js src/test/java/TestUtil.java tests/Server.php
    src/latest/a.ts src/contest.py"""
    assert [path for path in runnable.split() if not is_runnable_test(path)] == []
    assert list(filter(is_runnable_test, others.split())) == []


def test_files_that_cannot_be_read_are_named_if_they_name_the_code(repo, memory):
    unread = {
        "Page.astro": "---\nimport { money } from './src/money'\n---",
        "broken.ts": "const x = {{{ require '../src/money.ts",
        "client.ts": "// @generated\nimport { money } from './src/money'",
        "run.sh": "tsx money",
        "deploy.yaml": "entry: src/money.ts",
    }
    silent = {"README.md": "See src/money.ts", "words.json": '["money"]', "other.sh": "ls"}
    repo.write({"src/money.ts": MONEY, **unread, **silent})
    for target in ("src/money.ts", "src/money.ts::money"):
        assert memory.impact(target).unanalysed == list(unread)
    shown = repo.yaad("impact", "src/money.ts")
    assert "Page.astro" in shown.stdout
    assert "Nothing is known" not in shown.stderr
    shown = repo.yaad("impact", "src/money.ts", "--format", "tests")
    assert (shown.stdout, "Page.astro" in shown.stderr) == ("", True)
