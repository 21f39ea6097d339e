"""A change that says what it has seen is refused once that has moved on."""

import pytest

from yaad import InvalidInput, Overtaken, Yaad
from yaad.hosts.tools import call_tool

SEND = "RETRIES = 3\n\n\ndef send(x):\n    log(x)\n    return post(x, RETRIES)\n"
CHANGES = {
    "confirm": lambda memory, id, seen: memory.confirm(id, seen=seen),
    "revise": lambda memory, id, seen: memory.revise(id, "It tries often", seen=seen),
    "forget": lambda memory, id, seen: memory.forget(id, seen=seen),
    "purge": lambda memory, id, seen: memory.forget(id, purge=True, seen=seen),
    "pin": lambda memory, id, seen: memory.pin(id, seen=seen),
}
MEANWHILE = {
    "its code": lambda repo, memory, id: repo.edit("a.py", "trace(x)", "trace(x, 2)"),
    "its constant": lambda repo, memory, id: repo.edit("a.py", "= 3", "= 5"),
    "its tags": lambda repo, memory, id: memory.revise(id, tags=["net"]),
    "confirmed": lambda repo, memory, id: memory.confirm(id),
    "superseded": lambda repo, memory, id: memory.remember("It never retries", supersedes=id),
}


@pytest.fixture
def seen(repo, memory):
    repo.commit({"a.py": SEND})
    id = memory.remember("The client tries 3 times", about=["a.py::send"]).memory.id
    repo.edit("a.py", "log(x)", "trace(x)")
    return memory.get(id)


@pytest.mark.parametrize("meanwhile", MEANWHILE)
def test_a_change_to_what_has_moved_on_is_refused(repo, memory, seen, meanwhile):
    MEANWHILE[meanwhile](repo, memory, seen.id)
    now = memory.get(seen.id)
    for change in CHANGES.values():
        with pytest.raises(Overtaken, match="has changed since you saw it"):
            change(memory, seen.id, seen.etag)
    assert memory.get(seen.id) == now
    assert memory.revise(seen.id, tags=["read"], seen=now.etag).tags == ["read"]


def test_an_etag_is_the_same_everywhere_and_outlasts_what_changes_nothing(repo, memory, seen):
    memory.feedback(seen.id, "helpful")
    repo.commit({"b.py": "x = 1\n", "a.py": SEND.replace("log", "trace") + "# the end\n"})
    found = [memory.stale()[0], memory.recall("tries").hits[0].memory, memory.memories()[0]]
    assert {each.etag for each in found} == {seen.etag}
    assert repo.json("confirm", seen.id, "--seen", seen.etag)["freshness"] == "fresh"
    assert "changed since" in repo.yaad("forget", seen.id, "--seen", seen.etag, code=1).stderr
    reply = call_tool(memory, "update", {"action": "forget", "id": seen.id, "seen": seen.etag})
    assert "changed since" in reply.text
    with pytest.raises(InvalidInput, match="is no etag"):
        memory.confirm(seen.id, seen="")


def test_a_write_between_the_check_and_the_change_is_noticed(repo, memory, seen):
    def interrupting(texts):
        yield from texts
        with Yaad.open(repo.root) as other:
            other.revise(seen.id, "Theirs")

    class Tags(list):
        def __iter__(self):
            return interrupting(["ours"])

    with pytest.raises(Overtaken):
        memory.revise(seen.id, tags=Tags(["ours"]), seen=seen.etag)
    assert memory.get(seen.id).text == "Theirs"


@pytest.fixture
def rivals(repo, memory):
    repo.commit({"a.py": SEND})
    old = memory.remember("The client tries 3 times", about=["a.py::send"], tags=["a"], pinned=True)
    repo.edit("a.py", "= 3", "= 5")
    new = memory.remember("The client tries 5 times", tags=["b"])
    return memory.get(new.memory.id), memory.get(old.memory.id)


def test_a_conflict_is_not_settled_once_either_side_has_gone(memory, rivals):
    new, old = rivals
    memory.forget(new.id)
    for seen in (new.etag, old.etag, [new.etag, old.etag]):
        for settle in (
            lambda seen: memory.merge(new.id, old.id, seen=seen),
            lambda seen: memory.link(new.id, "supersedes", old.id, seen=seen),
            lambda seen: memory.unlink(new.id, "contradicts", old.id, seen=seen),
        ):
            with pytest.raises(Overtaken):
                settle(seen)
    assert memory.get(old.id).status == "active"


def test_the_winner_gains_what_the_loser_had_and_undoing_gives_it_back(memory, rivals):
    def looks(id):
        found = memory.get(id)
        about = [each.target for each in found.anchors]
        return found.tags, found.pinned, about, found.freshness, found.conflicts_with

    new, old = rivals
    kept = memory.merge(new.id, old.id, seen=[new.etag, old.etag])
    assert looks(new.id) == (["b", "a"], True, ["a.py::send"], "fresh", [])
    assert [each.relation for each in memory.subgraph(new.id).links] == ["supersedes"]
    memory.unlink(new.id, "supersedes", old.id, seen=kept.etag)
    assert looks(new.id) == (["b"], False, [], "fresh", [old.id])
    assert looks(old.id) == (["a"], True, ["a.py::send"], "suspect", [new.id])

    assert memory.merge(old.id, new.id).confidence == 0.8


def test_undoing_a_merge_of_duplicates_takes_back_only_the_links_that_it_gave(memory):
    keep, other, both, one = (memory.remember(f"Note {n}").memory.id for n in "abcd")
    for source, target in ((both, keep), (both, other), (one, other)):
        memory.link(source, "led_to", target)
    before = memory.subgraph(keep, depth=1).links
    memory.merge(keep, other)
    assert one in [each.id for each in memory.subgraph(keep, depth=1).memories]
    memory.unlink(keep, "supersedes", other)
    assert memory.subgraph(keep, depth=1).links == before
