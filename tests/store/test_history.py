import shlex
from datetime import UTC, datetime
from itertools import count, islice

import pytest
from support import Repo, files_containing, texts

from yaad import InvalidInput, NotFound, Yaad
from yaad.store import journal
from yaad.store.sqlite import connect


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


@pytest.fixture
def runners(memory):
    ids = [None]
    for at, name in ((2019, "Jest"), (2021, "Vitest"), (2023, "node:test")):
        note = {"supersedes": ids[-1], "at": year(at)}
        ids.append(memory.remember(f"Our test runner is {name}", **note).memory.id)
    return ids[1:]


def test_truth_over_time(model, memory, runners):
    assert texts(memory.recall("test runner?")) == ["Our test runner is node:test"]
    for id in runners:
        assert [each.id for each in memory.history(id)] == runners
    (hit,) = memory.recall("test runner?", as_of=year(2020)).hits
    assert (hit.memory.id, hit.memory.status, "vector" in hit.ranks) == (runners[0], "active", True)
    assert memory.recall("test runner?", as_of=year(2018)).hits == []


def test_revise_keeps_the_id_and_rolls_back(memory):
    id = memory.remember("Deploys run on Fridays", tags=["ops"]).memory.id
    before = datetime.now()
    revised = memory.revise(id, "Deploys run on Mondays", kind="convention")
    assert (revised.id, revised.version, revised.kind, revised.tags) == (
        id,
        2,
        "convention",
        ["ops"],
    )
    assert memory.recall("Fridays").hits == []
    assert texts(memory.recall("Fridays", as_of=before)) == ["Deploys run on Fridays"]
    assert memory.revise(id, "Deploys run on Mondays").version == 2

    memory.revise(id, version=1)
    found = [(each.version, each.kind, each.status) for each in memory.history(id)]
    assert found == [
        (1, "fact", "superseded"),
        (2, "convention", "superseded"),
        (3, "fact", "active"),
    ]
    with pytest.raises(InvalidInput, match="from 1 to 3"):
        memory.revise(id, version=9)


def test_only_a_new_text_vouches_for_todays_code(shop, memory):
    id = memory.remember(
        "Three tries, like describe_request", about=["shop/client.py::send"]
    ).memory.id
    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert memory.revise(id, tags=["http"]).freshness == "stale"
    revised = memory.revise(id, "Five tries")
    assert (revised.freshness, [anchor.symbol for anchor in revised.anchors]) == (
        "fresh",
        ["send", "describe_request"],
    )
    assert memory.revise(id, about=[]).anchors == []


def test_restore_undoes_only_forget(memory, runners):
    memory.forget(runners[2])
    assert memory.memories() == []
    assert memory.restore(runners[2]).status == "active"
    with pytest.raises(InvalidInput, match="yaad unlink"):
        memory.restore(runners[1])
    memory.unlink(runners[2], "supersedes", runners[1])
    assert memory.get(runners[1]).status == "active"


def test_subgraph_has_weighted_and_labelled_links_to_its_depth(memory):
    a, b, c, d = (memory.remember(text).memory.id for text in "abcd")
    links = [memory.link(a, "inspired", b, weight=0.5), memory.link(c, "led_to", b)]
    memory.link(c, "part_of", d)
    found = memory.subgraph(a)
    assert (texts(found.memories), found.links) == (["a", "b", "c"], sorted(links))
    assert memory.link(a, "inspired", b, weight=2) in memory.subgraph(a, depth=1).links
    memory.unlink(a, "inspired", b)
    with pytest.raises(NotFound, match="no such link"):
        memory.unlink(a, "inspired", b)


def test_remember_many_is_all_or_none(memory, runners):
    good = [{"text": "one", "key": "k"}, {"text": "One.", "key": "k"}, {"text": "two", "key": "k"}]
    for bad in (
        {"text": ""},
        {"text": "x", "knid": "bug"},
        {"text": "x", "supersedes": runners[0]},
    ):
        with pytest.raises(InvalidInput):
            memory.remember_many([*good, bad])
    assert len(memory.memories(status=None)) == 3
    assert [each.outcome for each in memory.remember_many(good)] == [
        "added",
        "duplicate",
        "replaced",
    ]


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_purge_leaves_the_text_in_no_file(shop, memory, tmp_path, scope):
    shop.git("worktree", "add", str(tmp_path / "worktree"))
    others = [Yaad.open(tmp_path / "worktree"), Yaad.open(Repo.create(tmp_path / "other").root)]
    fields = dict.fromkeys(("topic", "key", "author", "session", "source", "tags"), "zebra")
    secret = memory.remember(
        "zebra " * 3000, metadata={"a": "zebra"}, scope=scope, **fields
    ).memory.id
    memory.revise(secret, "a zebra again")
    derived, kept = (memory.remember(text, scope=scope).memory.id for text in ("of zebra", "kept"))
    memory.link(derived, "derived_from", secret)
    memory.link(kept, "zebra", secret)
    memory.remember_many([{"text": f"filler n{n}", "scope": scope} for n in range(100)])
    for each in others:
        each.recall("zebra")

    result = memory.forget(secret, purge=True)
    assert (result.purged, result.unreached) == ([secret, derived], [])
    assert files_containing("zebra", tmp_path) == []
    assert memory.recall("zebra", as_of=datetime.now()).hits == others[0].recall("zebra").hits == []
    assert memory.subgraph(kept).links == []
    assert memory.forget(secret, purge=True).purged == [secret]


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_purge_takes_the_events_that_said_it_and_what_came_of_them(memory, tmp_path, scope):
    text = "Always unlock the vault's door with zebra42"
    said = {"kind": "event", "role": "user", "session": "one"}
    memory.remember("Remember this: always unlock the door of the vault with zebra42.", **said)
    command = shlex.join(["yaad", "remember", text])
    memory.observe("one", f"Ran {command}", action=command)
    kept = memory.remember("The vault is in the cellar", **said).memory.id
    memory.end_session("one"), memory.consolidate()
    result = memory.forget(memory.remember(text, scope=scope).memory.id, purge=True)
    assert (len(result.purged) > 3, result.unreached) == (True, [])
    assert files_containing("zebra42", tmp_path) == []
    assert memory.get(kept).status == "active"


def test_a_purge_names_the_other_memories_that_hold_its_words(memory):
    other = memory.remember("Ask for 4471 at the desk").memory.id
    result = memory.forget(memory.remember("The door opens to 4471").memory.id, purge=True)
    assert (other[:8] in result.unreached[0], memory.get(other).status) == (True, "active")


def test_a_purged_source_is_skipped_in_a_batch_and_refused_alone(memory):
    feed = [{"text": f"Ticket {x}", "source": x} for x in ("one", "two", "three")]
    memory.forget(memory.remember(**feed[1]).memory.id, purge=True)
    assert [each.outcome for each in memory.remember_many(feed)] == ["added", "purged", "added"]
    assert sorted(texts(memory.memories())) == ["Ticket one", "Ticket three"]
    with pytest.raises(InvalidInput, match="was purged"):
        memory.remember(**feed[1])


def test_purging_a_successor_does_not_revive_what_it_replaced(memory, runners):
    memory.forget(runners[1], purge=True)
    assert texts(memory.memories()) == ["Our test runner is node:test"]


def test_the_commands(shop, memory, runners):
    first, _, last = runners
    assert shop.json("revise", last, "It is node:test", "--tag", "js")["tags"] == ["js"]
    assert shop.yaad("history", first).stdout.count("version 1") == 3
    assert f"{last[:8]} supersedes" in shop.yaad("subgraph", first).stdout
    assert (
        shop.json("recall", "runner", "--as-of", "2020-06-01")["hits"][0]["memory"]["id"] == first
    )
    assert "Not reached" in shop.yaad("forget", first, "--purge").stderr


def test_a_purge_reaches_the_cache_of_a_project_that_was_moved(repo, memory, tmp_path):
    id = memory.remember("a zebra").memory.id
    Yaad.open(repo.root.rename(tmp_path / "moved")).forget(id, purge=True)
    assert files_containing("zebra", tmp_path) == []


def test_revising_settles_old_conflicts_and_finds_new_ones(memory):
    timeout, retries = (
        memory.remember(text).memory.id for text in ("timeout is 30s", "retries is 3")
    )
    id = memory.remember("timeout is 60s").memory.id
    assert memory.revise(id, "retries is 5").conflicts_with == [retries]
    assert memory.get(timeout).conflicts_with == []


def test_rolling_back_keeps_a_memory_private(memory):
    id = memory.remember("one").memory.id
    memory.revise(id, "two", private=True)
    assert memory.revise(id, version=1).private


def test_reading_keyed_records_again_changes_nothing_and_a_new_text_keeps_its_anchors(shop, memory):
    notes = [{"text": name, "key": "k", "source": name, "about": ["deploy.yaml"]} for name in "ab"]
    memory.remember_many(notes)
    assert [each.outcome for each in memory.remember_many(notes)] == ["duplicate"] * 2
    changed = memory.remember("c", source="b", pinned=True).memory
    assert (changed.pinned, [anchor.path for anchor in changed.anchors]) == (True, ["deploy.yaml"])


def test_one_key_has_one_active_memory_and_a_session_cannot_retire_a_lasting_one(memory):
    first = memory.remember("one", key="k").memory.id
    memory.forget(first)
    second = memory.remember("two", key="k").memory.id
    with pytest.raises(InvalidInput, match=second[:8]):
        memory.restore(first)
    with pytest.raises(InvalidInput, match="expires"):
        memory.remember("three", scope="session", supersedes=second)


@pytest.mark.parametrize("way", ["revise", "key"])
def test_a_write_reads_no_more_of_the_journal_as_its_history_grows(memory, monkeypatch, way):
    id, numbers, steps = memory.remember("The limit is 0").memory.id, count(1), []

    def write(times):
        for number in islice(numbers, times):
            if way == "key":
                memory.remember(f"The quota is {number}", key="quota")
            else:
                memory.revise(id, f"The limit is {number}")

    def counting(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_progress_handler(lambda: steps.append(1), 1)
        return db

    def cost():
        steps.clear()
        with monkeypatch.context() as patch:
            patch.setattr(journal, "connect", counting)
            write(1)
        return len(steps)

    write(30)
    short = cost()
    write(90)
    assert 0 < cost() < 1.05 * short
