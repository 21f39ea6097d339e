import subprocess
import sys
from pathlib import Path

import pytest

import yaad
from yaad.cli import app
from yaad.cli.catalogue import catalogue, declared


def test_a_days_work_from_the_command_line(shop):
    shop.yaad("init", "--no-hooks")
    cause = shop.json("remember", "-", stdin="The gateway drops [bold]connections[/bold]\n")[
        "memory"
    ]
    decision = shop.json("remember", "send() retries", "--kind", "decision", "--pin")["memory"]
    shop.yaad("link", decision["id"][:6], "caused_by", cause["id"][:6])

    explained = shop.yaad("recall", "why do we retry?", "--explain").stdout
    assert "[bold]connections[/bold]" in explained
    assert f"via {cause['id'][:8]} led_to {decision['id'][:8]}" in explained
    assert "bm25 #1" in explained

    shop.yaad("stale", "--check")
    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert "send changed in the working tree" in shop.yaad("stale", "--check", code=1).stdout
    assert shop.json("confirm", decision["id"])["freshness"] == "fresh"
    assert [each["id"] for each in shop.json("list", "--limit", "1")] == [decision["id"]]
    assert shop.json("show", cause["id"]) == cause


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["remember", ""], "Give at least one word"),
        (["show", "nope"], "yaad list"),
        (["recall", "x", "--since", "whenever"], "2026-03-31"),
        (["impact", "clint.py"], "shop/client.py"),
    ],
)
def test_an_error_is_one_line_on_stderr(shop, arguments, remedy):
    done = shop.yaad(*arguments, code=1)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert remedy in done.stderr


def test_version_usage_and_completion(repo):
    assert repo.yaad("--version").stdout == f"yaad {yaad.__version__}\n"
    repo.yaad("remember", code=2)
    asking = {"_YAAD_COMPLETE": "complete_bash", "COMP_WORDS": "yaad rem", "COMP_CWORD": "1"}
    assert repo.yaad(env=asking).stdout.strip() == "remember"


def test_the_catalogue_is_up_to_date():
    assert catalogue() == declared(app), "Run `python -m yaad.cli.catalogue`."


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], ["rich", "yaad.engine"]), (["stale"], ["yaad.code.resolve", "kuzu", "numpy"])],
)
def test_a_command_imports_only_what_it_needs(repo, arguments, unwanted):
    done = repo.yaad(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported.intersection(unwanted)


def test_it_works_with_git_uninstalled(shop):
    bare = {"PATH": ""}
    assert "Install git" in shop.yaad("init", env=bare).stderr
    shop.yaad("remember", "send() retries", env=bare)
    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert len(shop.json("stale", env=bare)) == 1


def test_the_demo_ends_with_a_stale_memory_and_leaves_nothing(repo, scratch_home):
    stale = repo.json("demo")["stale"]
    assert sorted(each["severity"] for each in stale) == ["doubtful", "nearby", "refuted"]
    assert not (scratch_home / "yaad").exists()


def test_the_wheel_runs_outside_the_checkout(shop, tmp_path):
    project = Path(__file__).parents[2]
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=project, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("yaad_memory-*.whl")
    subprocess.run(
        [sys.executable, "-m", "zipfile", "--extract", wheel, tmp_path / "site"], check=True
    )
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    assert (tmp_path / "site/yaad/py.typed").exists()
    assert shop.json("remember", "send() retries", env=installed)["memory"]["anchors"]
    assert shop.json("recall", "retry", env=installed)["hits"]


def test_a_line_names_its_symbol_and_impact_defaults_to_what_is_uncommitted(shop):
    stored = shop.json("remember", "It retries", "--about", "client.py:8", cwd="shop")["memory"]
    assert [(a["path"], a["symbol"]) for a in stored["anchors"]] == [("shop/client.py", "send")]
    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert shop.json("impact")["targets"] == ["shop/client.py::send"]


def test_a_pipe_gets_utf8_whatever_the_locale(repo, memory):
    memory.remember("Prices are in € or ₹")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "€ or ₹" in repo.yaad("list", env=ascii_only, encoding="utf-8").stdout


def test_sync_and_a_teammates_init_name_the_next_step(shop, memory, tmp_path):
    memory.remember("send() retries")
    assert "Commit and push .yaad/" in shop.yaad("sync").stderr
    shop.commit()
    shop.git("clone", ".", str(tmp_path / "clone"))
    with yaad.Yaad.open(tmp_path / "clone") as theirs:
        assert "`yaad sync` reads them" in " ".join(theirs.set_up(hooks=False).notes)
        theirs.sync()
        assert theirs.set_up(hooks=False).notes == []


def test_an_imported_commit_is_short_in_a_listing_and_whole_in_show(shop, memory):
    shop.edit("shop/client.py", "range(3)", "range(5)")
    shop.edit("shop/client.py", "return 4", "return 8")
    body = f"It fails because of load. {'And more. ' * 40}The end."
    shop.commit(message=f"Fix lost orders\n\n{body}\n\n* fix: lint issues\n\n---------")
    memory.import_from(discover=True)
    (bug,) = memory.memories()
    assert bug.text == f"Fix lost orders\n\n{body}"
    _, text, places = shop.yaad("list").stdout.splitlines()
    assert text.strip().startswith("Fix lost orders / It fails") and text.endswith("…")
    assert places.endswith(" and 1 more")
    assert body in shop.yaad("show", bug.id).stdout


def test_a_command_for_all_workspaces_says_so_or_refuses_to_change_them(repo):
    for reading in (["doctor"], ["secret", "list"]):
        assert "every workspace" in repo.yaad(*reading, "--workspace", "guest").stderr
    for change in (
        ["config", "set", "search.default_limit", "3"],
        ["secret", "set", "OPENAI_API_KEY"],
    ):
        assert "every" in repo.yaad("--workspace", "guest", *change, stdin="key", code=2).stderr
    assert (repo.json("secret", "list"), (repo.root / ".yaad").exists()) == ([], False)


def test_several_links_are_checked_together_and_none_is_made_untold(repo, memory):
    first, *others = (memory.remember(text).memory for text in ("Alpha", "Beta", "Gamma"))
    ids = [each.id for each in others]
    repo.yaad("link", first.id, "contradicts", *ids, "nothing", code=1)
    assert memory.subgraph(first.id).links == []
    seen = [word for each in (first, *others) for word in ("--seen", each.etag)]
    assert len(repo.json("link", first.id, "contradicts", *ids, *seen)) == 2
    assert (
        "changed since" in repo.yaad("unlink", first.id, "contradicts", *ids, *seen, code=1).stderr
    )
    partly = repo.yaad("unlink", first.id, "contradicts", ids[0], ids[0], code=1).stderr
    assert partly.startswith("Unlinked") and "no such link" in partly


def test_a_conflict_is_to_be_settled_as_the_code_has_it(shop, memory):
    true = memory.remember("The client tries 3 times", about=["shop/client.py::send"]).memory.id
    told = shop.yaad("remember", "The client tries 7 times").stderr
    assert f"`yaad link {true[:8]} supersedes " in told
    older = memory.remember("Use tabs").memory.id
    assert f" supersedes {older[:8]}`" in shop.yaad("remember", "Do not use tabs").stderr
