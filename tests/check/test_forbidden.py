"""`avoid` objects to new uses of a piece of code, where its memory applies."""

import io
import json

import pytest
from hooked import CLIENT

from yaad import InvalidInput, Yaad
from yaad.code.snippets import Snippet
from yaad.code.version import Version

LOG = "Use the logger: stdout belongs to the protocol"


def places(findings):
    assert all((each.kind, each.level) == ("forbidden", "error") for each in findings)
    return [f"{each.path}:{each.line}" for each in findings]


@pytest.mark.parametrize(
    ("code", "path", "source", "lines"),
    [
        ("print(", "a.py", "print (1)\nx = 1; print(\n  2)\n", [1, 2]),
        ("print(", "a.py", '# print(1)\n"""print(2)"""\nx = "print(3)"\npprint(4)\nprint', []),
        ("print(", "a.py", 'x = f"{print(1)} print(2)"\n', [1]),
        ("print(", "a.py", "def broken(:\n    print(1)\n", [2]),
        ("print(", "a.py", "é = 1\r\nprint(é)\r\néprint(2)\r\n", [2]),
        ("import requests", "a.py", "import requests_mock\nimport \\\n  requests as r\n", [2]),
        ("f(a, b)", "a.py", "f(\n  a,  # first\n  b,\n)\nf(a, b, c)\n", [1]),
        ("shell=True", "a.py", "run(x, shell = True)\nrun(shell=False)\n", [1]),
        ("env['HOME']", "a.py", 'env["HOME"]\nenv["HOMEPAGE"]\nenv[HOME]\n', [1]),
        ('execute(f"', "a.py", "execute(f'{x}')\nexecute('x')\nexecute(f)\n", [1]),
        ("except:", "a.py", "try: 1\nexcept A: 2\nexcept : 3\n", [3]),
        ("TODO", "a.py", "# TODO\nx = 'TODO'\n", []),
        (".*", "a.py", "anything = 1\n", []),
        ("(a+)+$", "a.txt", "a" * 5000 + "!\n(a+)+$\n", [2]),
        ("== null", "a.js", "a === null\nb == null\n", [2]),
        ("debugger;", "a.js", "debugger\n", [1]),
        (
            "console.log(",
            "a.ts",
            "console\n  .log(`${console.log(1)}`)\n/* console.log( */",
            [1, 2],
        ),
        ("alert(", "a.tsx", "const a = <p onClick={() => alert(1)}>\nalert(2)</p>\n", [1]),
        ("eval", "a.js", "x = /eval/\n", []),
        (": any", "a.ts", "let a:any\nlet b: anyone\n", [1]),
        ('"io/ioutil"', "a.go", 'package a\nimport (\n\t"io/ioutil"\n)\n', [3]),
        ("panic(", "a.go", "package a\nfunc f() {\n\tpanic(`panic(`)\n}\n", [3]),
        (".unwrap()", "a.rs", "fn f() { a\n  .unwrap(); b.unwrap_or(1); }\n", [2]),
        ("System.out", "A.java", 'class A { void f() { System.out.println("System.out"); } }', [1]),
        ("$_GET", "a.php", "$_GET <?php\n$a = $_GET['a'];\n", [2]),
        ("rm -rf", "a.sh", '# rm -rf\nrm  -rf x\necho "rm -rf $(rm -rf y)"\n', [2, 3]),
        ("puts", "a.rb", 'puts "puts"\n', [1]),
        ("eval(", "a.vue", "<template><p/></template>\n<script>\neval(x)\n</script>\n", [3]),
        (":latest", "Dockerfile", "FROM a:latest\n# b:latest\nFROM c:latest2\n", [1, 2]),
        ("privileged: true", "a.yaml", "a: 1\nprivileged:   true\n", [2]),
        ("print(", "a.bin", "\0print(1)\n", []),
    ],
)
def test_code_is_matched_as_tokens_and_other_text_plainly(code, path, source, lines):
    assert Snippet(code).lines_in(Version(path, "", source.encode), Version.parse) == lines


def test_a_new_use_is_an_error_with_the_reason_and_existing_ones_are_counted(shop, memory):
    shop.commit({"a.py": "print(1)\nprint(2)  # print(3)\n"})
    result = memory.remember(LOG, avoid=["print(", "import requests"])
    assert (result.existing_uses, result.memory.avoid) == (2, ["print(", "import requests"])
    shop.write({"a.py": "print(1)\nprint(2)\nprint(1)\n", "new.py": "import requests\n"})
    found = memory.check()
    assert places(found) == ["a.py:3", "new.py:1"]
    assert LOG in found[0].message and found[0].memory.id == result.memory.id
    shop.git("add", "new.py")
    assert places(memory.check(staged=True)) == ["new.py:1"]
    shop.commit()
    assert memory.check() == [] and len(memory.check(diff="HEAD^...HEAD")) == 2
    assert "1 existing use." in shop.yaad("remember", "Not it", "--avoid", "requests").stdout


OLD = "def a():\n    print('a')\n\n\ndef b():\n    return 1\n"


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a.py": "import os\n" + OLD}, []),
        ({"a.py": OLD.replace("\n", "\r\n")}, []),
        ({"a.py": OLD.replace("print('a')", 'print(\n        "a",\n    )')}, []),
        ({"a.py": OLD.replace("'a'", "'A'")}, []),
        ({"a.py": None, "moved.py": OLD}, []),
        ({"a.py": OLD.replace("print('a')", "pass"), "b.py": "print('a')\n"}, []),
        ({"a.py": OLD.replace("print('a')", "pass").replace("return 1", "print(1)")}, ["a.py:6"]),
        ({"copy.py": OLD}, ["copy.py:2"]),
        ({".gitignore": "out/\n", "out/a.py": OLD, ".yaad/notes.txt": OLD}, []),
    ],
)
def test_a_use_that_was_only_moved_or_edited_is_not_new(repo, memory, files, found):
    repo.commit({"a.py": OLD})
    memory.remember(LOG, avoid=["print("])
    repo.write(files)
    assert places(memory.check()) == found


@pytest.mark.parametrize(
    ("given", "found"),
    [
        ({}, ["run.py:1", f"{CLIENT}:10", f"{CLIENT}:14", "shop/new.py:1"]),
        ({"scope": "user"}, ["run.py:1", f"{CLIENT}:10", f"{CLIENT}:14", "shop/new.py:1"]),
        ({"about": ["shop"]}, [f"{CLIENT}:10", f"{CLIENT}:14", "shop/new.py:1"]),
        ({"about": ["**/cl*.py"]}, [f"{CLIENT}:10", f"{CLIENT}:14"]),
        ({"about": [CLIENT]}, [f"{CLIENT}:10", f"{CLIENT}:14"]),
        ({"about": [f"{CLIENT}::send"]}, [f"{CLIENT}:10"]),
    ],
)
def test_it_applies_within_about_and_not_to_what_the_text_names(shop, memory, given, found):
    memory.remember("Call describe_request() for that", avoid=["print("], **given)
    shop.write({"run.py": "print(1)\n", "shop/new.py": "print(2)\n"})
    shop.edit(CLIENT, "return response", "return print(response)")
    shop.edit(CLIENT, "return request.url", "return print(request.url)")
    assert places([each for each in memory.check() if each.kind == "forbidden"]) == found


def test_it_follows_a_rename_and_objects_to_what_moves_in(shop, memory):
    shop.commit({"a.py": OLD, "script.py": "print('script')\n"})
    memory.remember(LOG, about=["a.py", "shop"], avoid=["print("])
    shop.git("mv", "a.py", "b.py")
    shop.git("mv", "script.py", "shop/script.py")
    assert places(memory.check()) == ["shop/script.py:1"]
    shop.commit()
    shop.write({"b.py": OLD + "print(2)\n"})
    assert places([each for each in memory.check() if each.kind == "forbidden"]) == ["b.py:7"]


def test_removing_the_last_use_does_not_refute_the_rule(repo, memory):
    repo.commit({"a.py": "import requests\n\nstamp = datetime.utcnow()\n"})
    memory.remember("`import requests` blocks the event loop", avoid=["import requests"])
    naive = memory.remember("`datetime.utcnow()` is naive").memory.id
    repo.write({"a.py": "stamp = datetime.now(UTC)\n"})
    assert [each.memory.id for each in memory.check()] == [naive]
    memory.revise(naive, avoid=["utcnow("])
    assert memory.check() == memory.stale() == []


def test_it_works_before_the_first_commit(repo, memory):
    memory.remember(LOG, avoid="print(")
    repo.write({"a.py": "print(1)\n"})
    repo.git("add", "a.py")
    assert places(memory.check()) == places(memory.check(staged=True)) == ["a.py:1"]


def test_it_is_revised_merged_and_retired_with_its_memory(shop, memory):
    id = memory.remember(LOG, avoid=["print("]).memory.id
    assert memory.remember(LOG, avoid=["pprint("]).memory.avoid == ["print(", "pprint("]
    assert memory.revise(id, "Log it").avoid == ["print(", "pprint("]
    assert shop.json("revise", id, "--avoid", "echo(")["avoid"] == ["echo("]
    assert shop.json("revise", id, "--avoid", "")["avoid"] == []
    assert memory.revise(id, version=1).avoid == ["print(", "pprint("]
    kept = memory.remember("No output but the protocol's").memory.id
    assert memory.merge(kept, id).avoid == ["print(", "pprint("]
    shop.write({"a.py": "print(1)\n"})
    assert [each.memory.id for each in memory.check()] == [kept]
    assert Yaad.open(shop.root, workspace="other").check() == []
    memory.unlink(kept, "supersedes", id)
    assert [each.memory.id for each in memory.check()] == [id]
    memory.forget(id)
    assert memory.check() == []


@pytest.mark.parametrize("avoid", [[" "], [3], ["x" * 1001], [f"x{n}" for n in range(101)]])
def test_what_is_no_code_is_refused_from_callers_and_from_teammates(shop, memory, tmp_path, avoid):
    with pytest.raises(InvalidInput, match="code to avoid"):
        memory.remember(LOG, avoid=avoid)
    memory.remember(LOG, avoid=["print("])
    memory.export(exported := io.StringIO())
    file = tmp_path / "export.jsonl"
    file.write_text(exported.getvalue().replace('["print("]', json.dumps(avoid)))
    with pytest.raises(InvalidInput, match="code to avoid"):
        memory.import_from(file)


def test_a_secret_in_it_is_not_stored(memory):
    result = memory.remember(LOG, avoid=["ghp_" + "a1B2" * 9])
    assert result.redacted == 1 and "ghp_" not in result.memory.avoid[0]
