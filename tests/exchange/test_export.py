import json
import shutil
from datetime import datetime

import pytest
from support import FIXTURES, Repo, files_containing, texts

from yaad import InvalidInput, Yaad
from yaad.cli.application import to_json

RELEASED = sorted((FIXTURES / "released").iterdir())


@pytest.fixture
def export(shop, memory, tmp_path):
    cause = memory.remember(
        "The gateway\u2028drops 连接", metadata={"n": [1]}, tags=["net"]
    ).memory.id
    decision = memory.remember("send() retries; password=hunter22", key="k", pinned=True).memory.id
    memory.link(cause, "led_to", decision, weight=0.5)
    memory.revise(cause, "The gateway drops connections", topic="network")
    memory.confirm(decision)
    memory.forget(memory.remember("gone for good").memory.id, purge=True)
    memory.export(tmp_path / "export.jsonl")
    return tmp_path / "export.jsonl"


@pytest.fixture
def clone(shop, tmp_path):
    shop.git("clone", ".", str(tmp_path / "clone"))
    return Yaad.open(tmp_path / "clone")


def edit_line(file, number, **changes):
    lines = file.read_text().split("\n")
    fields = json.loads(lines[number])
    body = {**fields.get("body", {}), **changes.pop("body", {})}
    lines[number] = json.dumps({**fields, **({"body": body} if body else {}), **changes})
    file.write_text("\n".join(lines))


def test_an_export_imported_twice_into_a_clone_is_the_same_memory(memory, export, clone):
    first, second = clone.import_from(export), clone.import_from(export)
    assert (first.added, first.notes, second.added, second.known) == (2, [], 0, first.added)
    assert clone.memories() == memory.memories()
    for each in memory.memories():
        assert clone.subgraph(each.id) == memory.subgraph(each.id)
        assert clone.history(each.id) == memory.history(each.id)
    assert Repo(clone.root).yaad("export").stdout == export.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_saved_on_windows_is_read(memory, export, clone, encoding):
    export.write_bytes(export.read_text().replace("\n", "\r\n").encode(encoding))
    Repo(clone.root).yaad("import", str(export))
    assert clone.memories() == memory.memories()


def test_unknown_types_and_fields_are_kept_and_secrets_are_not(export, clone, tmp_path):
    token = "ghp_" + "a1B2" * 9
    edit_line(export, 1, signed="yes", body={"mood": "calm", "text": f"use {token}"})
    edit_line(export, 3, type="applaud", body={"note": token})
    assert clone.import_from(export).redacted == 2
    clone.export(tmp_path / "again.jsonl")
    again = (tmp_path / "again.jsonl").read_text()
    assert all(word in again for word in ("signed", "calm", "applaud"))
    assert files_containing(token, clone.root) == []


@pytest.mark.parametrize(
    ("line", "changes", "message"),
    [
        (0, {"version": 2}, "Upgrade"),
        (0, {"version": "1"}, "line 1: Its version is not a number"),
        (0, {"format": "other"}, "yaad export"),
        (2, {"v": 2}, "line 3: .*Upgrade"),
        (2, {"clock": "now"}, "line 3: Its clock"),
        (2, {"body": {"kind": "idea"}}, "line 3: Unknown kind"),
        (2, {"body": {"tags": 7}}, "line 3: .*tags"),
        (2, {"body": {"scope": "user"}}, "line 3: Its scope"),
        (2, {"body": {"anchors": [{"anchor": "a", "tie": "exact", "path": "../a"}]}}, "anchors"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(export, clone, line, changes, message):
    edit_line(export, line, **changes)
    with pytest.raises(InvalidInput, match=message):
        clone.import_from(export)
    assert clone.memories() == []


def test_a_short_file_is_noted_and_the_far_future_is_held_back(export, clone):
    edit_line(export, 1, clock=int(datetime(2999, 1, 1).timestamp()) * 10**6)
    export.write_text("\n".join(export.read_text().split("\n")[:3]))
    report = clone.import_from(export)
    assert (report.added, report.skipped) == (1, {"an operation dated in the future": 1})
    assert "cut short" in report.notes[0]


def test_an_old_export_cannot_undo_a_purge_and_a_new_one_carries_it(
    memory, export, clone, tmp_path
):
    clone.import_from(export)
    memory.forget(memory.recall("gateway").hits[0].memory.id, purge=True)
    memory.import_from(export)
    memory.export(export)
    clone.import_from(export)
    assert files_containing("gateway", tmp_path) == []


def test_workspaces_and_the_user_journal_are_exported_on_request(
    shop, memory, clone, tmp_path, scratch_home
):
    file = tmp_path / "all.jsonl"
    Yaad.open(shop.root, workspace="a").remember("of a")
    memory.remember("of the user", scope="user")
    assert memory.export(file).operations == 0
    memory.export(file, all_workspaces=True)
    with pytest.raises(InvalidInput, match="outside the workspace"):
        Yaad.open(clone.root, workspace="b").import_from(file)
    clone.import_from(file)
    assert texts(Yaad.open(clone.root, workspace="a").memories()) == ["of a"]

    memory.export(file, scope="user")
    shutil.rmtree(scratch_home / "yaad")
    clone.import_from(file)
    assert texts(memory.memories()) == ["of the user"]


@pytest.mark.parametrize("stored_as", ["journal.sqlite", "export.jsonl"])
@pytest.mark.parametrize("release", RELEASED, ids=lambda folder: folder.name)
def test_what_every_release_stored_opens_whole(repo, memory, release, stored_as):
    repo.write({"client.py": (release / "client.txt").read_text()})
    if stored_as == "export.jsonl":
        memory.import_from(release / stored_as)
    else:
        repo.write({".git/yaad/journal.sqlite": (release / stored_as).read_bytes()})
    expected = json.loads((release / "expected.json").read_text())
    found = json.loads(to_json(memory.memories(status=None)))
    assert len(found) == len(expected["memories"])
    for was, now in zip(expected["memories"], found, strict=True):
        assert {name: now[name] for name in was} == was
    assert json.loads(to_json(memory.subgraph(expected["hub"]).links)) == expected["links"]
    assert texts(memory.history(expected["hub"])) == expected["history"]
    assert texts(Yaad.open(repo.root, workspace="guest").memories()) == ["A guest's note"]
    # Layout alone must not make the old fingerprints stale.
    repo.edit("client.py", "range(3)", "range( 3 )")
    assert memory.stale() == []


def test_an_export_overwrites_only_an_earlier_export(shop, memory, export):
    assert memory.export(export).operations
    for path in (shop.root / "deploy.yaml", f"{memory.status().journal}-wal", None):
        with pytest.raises(InvalidInput):
            memory.export(path)
