from datetime import UTC, datetime
from pathlib import Path

import pytest
from support import FIXTURES

from yaad import InvalidInput, NotFound, Yaad
from yaad.engine import Backstage

SAMPLE = (FIXTURES / "importers/0002-queue.md").read_text("utf-8")


def record(title, head="", choice="We do so."):
    return f"# {title}\n\n{head}\n\n## Context\n\nThere is a need.\n\n## Decision\n\n{choice}\n"


def by_file(memory):
    return {Path(each.source).stem: each for each in memory.memories(status=None)}


def test_a_record_is_one_dated_anchored_decision_however_it_was_saved(shop, memory):
    saved = {
        "clean": SAMPLE,
        "bom": SAMPLE.encode("utf-8-sig"),
        "utf16": SAMPLE.replace("\n", "\r\n").encode("utf-16"),
        "cp1252": SAMPLE.encode("cp1252"),
        "nbsp": SAMPLE.replace("# ", "#\xa0"),
        "capitals": SAMPLE.replace("status: rejected", "Status: ❌ REJECTED"),
        "dotted": SAMPLE.replace("2021-03-14", "14.3.2021"),
        "worded": SAMPLE.replace("2021-03-14", "March 14th, 2021"),
        "broken": SAMPLE.replace("status:", "by: a: b\nstatus:"),
        "unclosed": SAMPLE.replace("---\n#", "\n#"),
    }
    shop.write({f"docs/adr/{name}.md": content for name, content in saved.items()})
    shop.write({"docs/adr/picture.md": b"\0\1", "docs/adr/vague.md": record("V", "Date: 1/2/2021")})
    done = memory.import_from(discover=True)
    found = by_file(memory)
    for name in saved:
        each = found[name]
        assert each.text == (
            'Queue the orders (rejected)\n\nChosen option: "a queue", because `describe_request` '
            "can then be replayed.\n\nContext: The café’s gateway drops requests at noon."
        )
        assert (each.kind, each.status, each.tags) == ("decision", "archived", ["orders", "café"])
        assert each.created_at == datetime(2021, 3, 14, tzinfo=UTC)
        assert [a.target for a in each.anchors] == ["shop/client.py::describe_request"]
    assert [error.split(":")[0] for error in done.errors] == ["docs/adr/picture.md"]
    assert [Path(note.split(":")[0]).stem for note in done.notes] == ["broken", "unclosed", "vague"]


def test_statuses_as_people_write_them(repo, memory):
    heads = {
        "## Status\n\nSuperseded by [DNS](NEXT)": "superseded",
        "## Status\n\nAccepted\n\nSuperceded by [2. DNS](NEXT)": "superseded",
        "- Status: superseded by [slug](NEXT)\n- Date: 2020-10-16": "superseded",
        "**Status:** Superseded by ADR-NUMBER": "superseded",
        "Status: superseded by [lost](9999-lost.md)": "archived",
        "## Status\n\nPartly superseded by [DNS](NEXT)": "active",
        "## Status\n\nAccepted\n\nAmended by [DNS](NEXT)": "active",
        "Status: Deprecated (no superseding ADR)": "archived",
        "| | |\n|-|-|\n| Status | Rejected |": "archived",
        "| Status | Date |\n|-|-|\n| Proposed | 2020-01-02 |": "archived",
        "| Date | Status |\n|-|-|\n| 2020-01-02 | Proposed |": "archived",
        "| | |\n|-|-|\n| Status | ✅ Accepted |\n| Superseded by | N/A |": "active",
        "## Status: 🚧 Draft": "archived",
        "Status: accepted\nDate: 2020-01-02": "active",
        "": "active",
        "## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected\n- [ ] Superseded by": "active",
        "## Status\n\n- [ ] Accepted\n- [X] Rejected\n- [ ] Deprecated": "archived",
        "**Status:**\n\n- [x] Proposed\n- [ ] Accepted": "archived",
        "Status: [ ] Rejected [x] Accepted [ ] Deprecated": "active",
        "- Status:\n  - [x] Accepted\n  - [ ] Rejected": "active",
        "## Status\n\n- [x] Accepted\n- [x] Superseded by [DNS](NEXT)": "superseded",
        "## Status\n\nSuperseded: [DNS](NEXT)": "superseded",
        "## Status\n\nSuperseded\n\nSee [DNS](NEXT)": "superseded",
        "Status: Superseded (see ADR-NUMBER)": "superseded",
        "Status: Superseded on 03/04/2021": "archived",
        "## Status\n\nSuperseded\n\nSupersedes [lost](9999-lost.md)": "archived",
    }
    for n, head in enumerate(heads):
        head = head.replace("NEXT", f"{n + 50:04}-new.md").replace("NUMBER", f"{n + 50:04}")
        repo.write({f"adr/{n:04}-old.md": record(f"Old {n}x", head)})
        repo.write({f"adr/{n + 50:04}-new.md": record(f"New {n}x")})
    repo.write({"adr/README.md": "# Index\n\n- one", "adr/adr-template.md": record("Title")})
    done = memory.import_from(repo.root / "adr")
    found = by_file(memory)
    assert {head: found[f"{n:04}-old"].status for n, head in enumerate(heads)} == heads
    assert found["0003-old"].superseded_by == [found["0053-new"].id]
    assert (done.skipped, done.notes) == ({"a template or an index": 2}, [])


def test_importing_again_follows_the_file_and_nothing_else(shop, memory, tmp_path):
    files = {
        "adr/1-a.md": record("Retry", choice="`send()` tries three times."),
        "adr/2-b.md": record("Queue", "Status: proposed\n\nSupersedes [Retry](1-a.md)"),
        "adr/3-c.md": record("Forgotten"),
        "adr/4-d.md": record("Purged"),
    }
    shop.commit(files)
    assert memory.import_from(discover=True, dry_run=True).added == 4
    assert not memory.is_in_use
    memory.import_from(discover=True)
    first = by_file(memory)
    shop.git("clone", ".", str(tmp_path / "clone"))
    clone = Yaad.open(tmp_path / "clone")
    clone.import_from(tmp_path / "clone/adr")
    assert {(m.id, m.created_at) for m in by_file(clone).values()} == {
        (m.id, m.created_at) for m in first.values()
    }

    memory.forget(first["3-c"].id)
    memory.forget(first["4-d"].id, purge=True)
    memory.revise(first["1-a"].id, "Retry: `send()` tries thrice")
    shop.edit("shop/client.py", "range(3)", "range(5)")
    shop.edit("adr/3-c.md", "do so", "still do so")
    again = memory.import_from(shop.root / "adr")
    assert (again.added, again.revised, again.skipped) == (0, 0, {"forgotten before": 2})
    assert [(m.text, m.freshness) for m in memory.memories()] == [
        ("Retry: `send()` tries thrice", "stale")
    ]

    shop.edit("adr/2-b.md", "proposed", "accepted")
    assert memory.import_from(shop.root / "adr", dry_run=True).revised == 1
    assert memory.get(first["2-b"].id).status == "archived"
    memory.import_from(shop.root / "adr")
    assert [(m.id, m.version) for m in memory.memories()] == [(first["2-b"].id, 2)]

    shop.edit("adr/2-b.md", "Supersedes", "See")
    memory.import_from(shop.root / "adr")
    shop.write({"adr/2-b.md": None})
    assert memory.import_from(shop.root / "adr").retired == 1
    assert [m.id for m in memory.memories()] == [first["1-a"].id]


@pytest.mark.parametrize(
    ("old", "new"),
    [("", "Supersedes [Old](1-a.md)"), ("Status: superseded by [New](2-b.md)", "")],
)
def test_a_record_is_superseded_only_on_the_branch_that_supersedes_it(repo, memory, old, new):
    repo.commit({"adr/1-a.md": record("Old")})
    repo.git("checkout", "-b", "next")
    repo.commit({"adr/1-a.md": record("Old", old), "adr/2-b.md": record("New", new)})
    memory.import_from(discover=True)
    for branch, standing in [("main", "Old"), ("next", "New")] * 2:
        repo.git("checkout", branch)
        Backstage(memory).catch_up_with_git()
        assert [each.text[:3] for each in memory.memories()] == [standing]


def test_records_are_discovered_by_name_and_one_in_other_markup_is_named(repo, memory):
    repo.write({"docs/design/ADR-001-queue.md": record("Queue"), "adr/2-b.rst": "B\n=\n"})
    done = memory.import_from(discover=True)
    assert (done.added, [note.split(":")[0] for note in done.notes]) == (1, ["adr/2-b.rst"])


def test_what_cannot_be_read_is_named(repo, memory):
    repo.write({"a.json": '{"results": [\n{"memory": }]}', "b.csv": "x,y", "c.md": "A good note"})
    repo.write({"d.json": '// Mine\n{"results": []}', "e.jsonl": "\n"})
    repo.write({"f.jsonl": '[\n  {"format": "yaad-journal", "version": 1}\n]'})
    for paths, error, message in [
        ([], InvalidInput, "--discover"),
        (["none.md"], NotFound, "none.md"),
        (["a.json"], InvalidInput, "a.json: It is not valid JSON at line 2"),
        (["b.csv"], InvalidInput, "b.csv: It holds nothing"),
        (["d.json"], InvalidInput, "d.json: It is not valid JSON at line 1"),
        (["e.jsonl"], InvalidInput, "e.jsonl: It is empty"),
        (["f.jsonl"], InvalidInput, "f.jsonl: It is an export with another layout"),
    ]:
        with pytest.raises(error, match=message):
            memory.import_from(*(repo.root / path for path in paths))
    done = repo.json("import", "b.csv", "c.md", code=1)
    assert (done["added"], len(done["errors"])) == (1, 1)
