"""A folder of notes, edited as people edit them in Obsidian."""

import io
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from support import Repo, files_containing, texts
from typer.testing import CliRunner

from yaad import InvalidInput, NotFound, VaultSync, Yaad
from yaad.cli import app

RETRIES = "Retries live in the client and stop after three attempts"
TOKEN = "ghp_" + "aB3dE6gH9j" * 3 + "K1mN4p"


class Vault:
    def __init__(self, memory, folder):
        self.memory, self.folder = memory, folder

    def start(self, *notes):
        given = [each if isinstance(each, dict) else {"text": each} for each in notes]
        ids = [each.memory.id for each in self.memory.remember_many(given)]
        self.sync()
        return ids

    def sync(self, **options):
        return self.memory.sync_vault(self.folder, **options)

    def note(self, id):
        (found,) = [f for f in files_containing(id, self.folder) if f.suffix == ".md"]
        return found

    def fields(self, id):
        return yaml.safe_load(self.note(id).read_text().split("---\n")[1])

    def edit(self, id, old, new):
        head, body = self.note(id).read_text().split("\n---\n", 1)
        assert old in head + body
        self.note(id).write_text(f"{head}\n---\n{body}".replace(old, new))

    def links(self, id):
        links = self.memory.subgraph(id, depth=1).links
        return {(each.relation, each.target) for each in links if each.source == id}

    def files(self):
        return {f: (f.read_bytes(), f.stat().st_mtime_ns) for f in self.folder.rglob("*.md")}

    def is_in_step(self):
        before = self.files()
        return self.sync() == VaultSync(str(self.folder)) and self.files() == before


@pytest.fixture
def vault(memory, tmp_path):
    with memory.batch():
        yield Vault(memory, tmp_path / "vault")


def test_notes_show_links_and_concepts_and_reading_rewrites_none(shop, vault):
    cause, effect, *_ = vault.start(
        {"text": "We cache in Redis", "tags": ["no", "a, b"], "about": ["shop/client.py::send"]},
        "Keys expire hourly",
        {"text": "Ran the tests", "kind": "event"},
        {"text": "Looking at the pool", "scope": "session", "session": "s"},
        {"text": "My own doubt", "private": True},
    )
    vault.memory.link(cause, "led_to", effect)
    assert vault.sync().written == ["fact/We cache in Redis.md"]
    fields = vault.fields(cause)
    assert fields["led_to"] == ["[[Keys expire hourly]]"]
    assert fields["yaad_concepts"] == ["[[redis]]"]
    assert (fields["tags"], fields["about"]) == (["no", "a, b"], ["shop/client.py::send"])
    assert len(vault.files()) == 2
    vault.memory.recall("Redis")
    assert vault.is_in_step()


def test_titles_stay_inside_the_folder_and_texts_survive(vault):
    odd = ["../../up", "/etc/x", "CON", "con", "...", "語" * 300, "---\nkind: bug\n---\na\r\nb"]
    ids = vault.start(*({"text": text, "key": str(n)} for n, text in enumerate(odd)))
    assert {vault.note(id).parent for id in ids} == {vault.folder / "fact"}
    assert vault.note(ids[2]).name == "_CON.md"
    assert vault.is_in_step()


def test_an_edit_revises_and_unknown_front_matter_survives(vault):
    (id,) = vault.start({"text": RETRIES, "tags": ["old"]})
    own = "# mine\nrating: 1.10  # of 5\naliases: [a, b]\nstatus: draft\n"
    vault.edit(id, "kind: fact\n", f"Kind: Decision\npinned: yes\n{own}")
    vault.edit(id, "- old", "- '#new'")
    vault.edit(id, "three", "five")
    before = vault.files()
    assert len(vault.sync(dry_run=True).revised) == 1
    assert (vault.files(), vault.memory.get(id).version) == (before, 1)
    vault.sync()
    found = vault.memory.get(id)
    assert (found.kind, found.tags, found.pinned) == ("decision", ["new"], True)
    assert found.text == RETRIES.replace("three", "five")
    assert own in vault.note(id).read_text()
    assert vault.is_in_step()


def test_wikilinks_link_and_unlink(vault):
    one, two = vault.start("Keys expire hourly", "Sessions are short")
    vault.edit(one, "kind:", "depends_on: [[sessions are short]]\nkind:")
    vault.edit(two, "are short\n", "are short, see [[Later|this]] and `[[Keys expire hourly]]`\n")
    vault.sync()
    assert (vault.links(one), vault.links(two)) == ({("depends_on", two)}, set())
    (vault.folder / "Later.md").write_text("Tokens rotate")
    assert vault.sync().remembered == ["Later.md"]
    (later,) = [each.id for each in vault.memory.memories() if each.text == "Tokens rotate"]
    assert vault.links(two) == {("relates_to", later)}
    vault.edit(one, "depends_on:\n- '[[Sessions are short]]'\n", "")
    vault.edit(two, "[[Later|this]]", "that")
    vault.sync()
    assert vault.links(one) == vault.links(two) == set()
    assert vault.is_in_step()


def test_changes_on_both_sides_merge_even_from_an_editors_old_copy(vault):
    (id,) = vault.start(RETRIES)
    old = vault.note(id).read_text()
    vault.memory.revise(id, RETRIES.replace("client", "gateway"), tags=["ours"])
    vault.sync()
    vault.note(id).write_text(old.replace("three", "five").replace("kind:", "tags: theirs\nkind:"))
    os.utime(vault.note(id), (0, 0))
    assert vault.sync().conflicts == []
    found = vault.memory.get(id)
    assert found.text == "Retries live in the gateway and stop after five attempts"
    assert found.tags == ["ours", "theirs"]
    assert vault.is_in_step()


def test_a_conflict_keeps_both_and_a_purge_reaches_both(vault, repo):
    id, other = vault.start(RETRIES, "Keys expire hourly")
    vault.memory.link(other, "depends_on", id)
    vault.memory.revise(id, RETRIES.replace("three", "four"))
    vault.edit(id, "three", "five")
    assert len(vault.sync().conflicts) == 1
    (rival,) = vault.memory.get(id).conflicts_with
    assert "four" in vault.note(id).read_text() and "five" in vault.note(rival).read_text()
    assert vault.is_in_step()
    assert [
        str(vault.folder) in each for each in vault.memory.forget(id, purge=True).unreached
    ] == [True]
    assert len(vault.sync().removed) == 2
    assert files_containing("Retries live", vault.folder, repo.root) == []


def test_a_secret_typed_into_a_note_is_redacted(vault, repo):
    (id,) = vault.start(RETRIES)
    vault.edit(id, "attempts", f"attempts with {TOKEN}")
    (vault.folder / "New.md").write_text(f"Deploy using {TOKEN}")
    assert len(vault.sync().redacted) == 2
    assert vault.memory.get(id).text == f"{RETRIES} with [redacted]"
    assert files_containing(TOKEN, vault.folder, repo.root) == []


def test_moving_is_not_deleting_and_deleting_can_be_undone(vault):
    one, two, three = vault.start("Keys expire hourly", "Sessions are short", RETRIES)
    vault.memory.link(one, "led_to", two)
    vault.sync()
    vault.note(two).rename(vault.folder / "Moved.md")
    assert vault.sync().archived == []
    assert (vault.fields(one)["led_to"], vault.links(one)) == (["[[Moved]]"], {("led_to", two)})
    (vault.folder / ".trash").mkdir()
    trashed = vault.note(two).rename(vault.folder / ".trash" / "Moved.md")
    assert vault.sync().archived == ["Moved.md"]
    assert vault.memory.get(two).status == "archived" and vault.is_in_step()
    trashed.rename(vault.folder / "Moved.md")
    assert vault.sync().restored == ["Moved.md"]
    assert (vault.memory.get(two).status, vault.links(one)) == ("active", {("led_to", two)})
    vault.note(three).unlink()
    vault.memory.revise(three, "Retries are gone")
    vault.memory.forget(one)
    assert vault.sync().written == ["fact/Keys expire hourly.md", "fact/Retries are gone.md"]
    assert vault.fields(one)["yaad_status"] == "archived" and vault.is_in_step()


def test_a_note_moved_over_another_and_properties_on_one_line(vault):
    one, two, _ = vault.start("Keys expire hourly", "Sessions are short", RETRIES)
    vault.note(one).replace(vault.note(two))
    (vault.folder / "New.md").write_text("---\n{rating: 1.10, kind: bug}\n---\nThe pool leaks")
    assert vault.sync().archived == ["fact/Sessions are short.md"]
    assert [vault.memory.get(id).status for id in (one, two)] == ["active", "archived"]
    assert "\nrating: 1.10\n" in (vault.folder / "New.md").read_text()
    assert vault.is_in_step()


def test_a_half_emptied_or_unmounted_folder_archives_nothing(vault):
    ids = vault.start(*(f"Rule {name} holds" for name in "abcd"))
    for id in ids[:2]:
        vault.note(id).unlink()
    assert len(vault.sync().missing) == 2
    vault.start(*(f"Law {name} holds" for name in "abcdefgh"))
    assert len(vault.sync().missing) == 2 and len(vault.memory.memories()) == 12
    assert len(vault.sync(missing="archive").archived) == 2
    shutil.rmtree(vault.folder)
    with pytest.raises(NotFound, match="Mount it"):
        vault.sync()
    assert not vault.folder.exists()
    assert len(vault.sync(missing="restore").written) == len(vault.memory.memories()) == 10


def test_a_vault_belongs_to_one_project_and_workspace(memory, repo, tmp_path):
    vault = Vault(memory, tmp_path / "vault")
    vault.start(RETRIES)
    others = {"workspace": Yaad.open(repo.root, workspace="b")}
    others["project"] = Yaad.open(Repo.create(tmp_path / "other").root)
    others["project"].remember("Keys expire hourly")
    others["project"].import_from(memory.export(tmp_path / "shared.jsonl").path)
    for what, other in others.items():
        with other, pytest.raises(InvalidInput, match=f"another {what}"):
            other.sync_vault(vault.folder)
    with pytest.raises(InvalidInput, match="whole project"):
        memory.sync_vault(repo.root)
    with Yaad.open(repo.root.rename(tmp_path / "renamed")) as moved:
        assert moved.sync_vault(vault.folder) == VaultSync(str(vault.folder))


def test_a_copy_of_the_project_does_not_take_the_vault_from_the_original(vault, repo, tmp_path):
    vault.start(RETRIES)
    with Yaad.open(shutil.copytree(repo.root, tmp_path / "copy")) as copy:
        copy.remember("Only the copy knows this")
        with pytest.raises(InvalidInput, match="is a copy"):
            copy.sync_vault(vault.folder)
        assert len(copy.sync_vault(tmp_path / "its own").written) == 2
    assert vault.is_in_step()


@pytest.mark.parametrize("writes", range(6))
def test_an_interrupted_sync_loses_and_doubles_nothing(vault, monkeypatch, writes):
    merged, opposed, gone = vault.start(RETRIES, "Keys expire hourly", "Sessions are short")
    vault.memory.revise(merged, f"Note: {RETRIES}")
    vault.edit(merged, "attempts", "attempts each")
    vault.memory.revise(opposed, "Keys expire daily")
    vault.edit(opposed, "hourly", "weekly")
    vault.note(gone).unlink()
    (new := vault.folder / "New.md").write_text("Tokens rotate")
    left, replace = iter(range(writes)), Path.replace

    def failing(draft, file):
        if draft.is_relative_to(vault.folder) and next(left, None) is None:
            raise KeyboardInterrupt
        return replace(draft, file)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", failing)
        vault.sync()
    new.write_text(new.read_text().replace("rotate", "rotate often"))
    assert vault.sync().problems == []
    assert sorted(texts(vault.memory.memories())) == [
        "Keys expire daily",
        "Keys expire weekly",
        f"Note: {RETRIES} each",
        "Tokens rotate often",
    ]
    assert len(vault.files()) == 4 and vault.is_in_step()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notes_as_windows_saves_them(vault, encoding):
    (id,) = vault.start("The café closes early\nand opens late")
    file = vault.note(id)
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert vault.is_in_step()
    new = "---\r\nTags: a, b\r\nDate: 3 March 2021\r\n---\r\nCrème is dear\r\n"
    (vault.folder / "New.MD").write_bytes(new.encode(encoding))
    vault.sync()
    (found,) = [each for each in vault.memory.memories() if each.id != id]
    assert (found.text, found.tags) == ("Crème is dear", ["a", "b"])
    assert found.created_at == datetime(2021, 3, 3, tzinfo=UTC)


def test_a_bad_note_is_named_and_left_and_stops_no_other(vault):
    broken, bare, emptied = vault.start(RETRIES, {"text": "Keys expire", "tags": ["a"]}, "Be brief")
    vault.edit(broken, "kind: fact", "kind: [fact")
    vault.note(broken).rename(vault.folder / "Broken.md")
    vault.note(bare).write_text("Keys expire daily")
    vault.note(emptied).write_text("")
    (vault.folder / "Copy.md").write_text("Keys expire daily")
    (vault.folder / "Kind.md").write_text("---\nkind: person\n---\nSomeone")
    (vault.folder / "Untitled.md").write_text("")
    done = vault.sync()
    causes = {
        "Broken": "YAML",
        "Copy": "says what",
        "Kind": "kind 'person'",
        "fact/Be brief": "no text",
    }
    problems = dict(each.split(".md: ", 1) for each in done.problems)
    assert {name: causes[name] in problem for name, problem in problems.items()} == dict.fromkeys(
        causes, True
    )
    assert sorted(texts(vault.memory.memories())) == ["Be brief", "Keys expire daily", RETRIES]
    assert vault.memory.get(bare).tags == ["a"]
    assert "kind: [fact" in (vault.folder / "Broken.md").read_text()


def test_watching_follows_both_sides_and_waits_out_an_unmount(vault, tmp_path):
    (id,) = vault.start(RETRIES)
    syncs = vault.memory.watch_vault(vault.folder, interval=0.01)
    next(syncs)
    vault.edit(id, "three", "five")
    assert len(next(syncs).revised) == 1
    vault.folder.rename(tmp_path / "away")
    assert "Mount it" in next(syncs).problems[0]
    (tmp_path / "away").rename(vault.folder)
    vault.memory.remember("Keys expire hourly")
    assert next(syncs).written == ["fact/Keys expire hourly.md"]


def test_one_document(vault, tmp_path):
    old, new, _ = vault.start("Use tabs", "Use spaces\n# always", {"text": "Mine", "private": True})
    vault.memory.link(new, "supersedes", old)
    done = vault.memory.export(output := io.StringIO(), format="markdown")
    assert done.memories == 2 and "Mine" not in output.getvalue()
    for part in ("> Use spaces\n> # always", ", superseded", f"supersedes [{old[:8]}](#{old[:8]})"):
        assert part in output.getvalue()
    with pytest.raises(InvalidInput, match="not overwritten"):
        vault.memory.export(vault.note(old), format="markdown")


def test_the_commands(memory, repo, tmp_path, monkeypatch):
    memory.remember(RETRIES)
    monkeypatch.chdir(repo.root)

    def run(*arguments):
        return CliRunner().invoke(app, list(arguments))

    assert "to be written" in run("vault", "status", "notes").stdout
    assert not (repo.root / "notes").exists()
    assert run("vault", "sync", "notes").exit_code == 0
    (repo.root / "notes" / "Bad.md").write_bytes(b"\0\1")
    assert run("vault", "sync", "notes").exit_code == 1
    assert "Give seconds" in run("vault", "watch", "notes", "--interval", "0").stderr
    assert "Wrote 1 memory" in run("export", "--format", "markdown", "--output", "all.md").stdout
