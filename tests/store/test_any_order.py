"""Operations may arrive in any order, and more than once."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from yaad import Yaad
from yaad.model.fold import fold
from yaad.model.operations import Operation, now, wording_handle
from yaad.store import histories, holders
from yaad.store.journal import Journal
from yaad.store.refold import refold

IDS = [f"{n:016x}" for n in range(1, 6)]
RELATIONS = ["led_to", "supersedes", "depends_on", "contradicts"]
TYPES = (
    ["remember"] * 6
    + ["link"] * 8
    + ["unlink", "revise", "forget", "restore", "pin", "from the future"]
)


def history(chance, length, ids=IDS, relations=RELATIONS):
    """Operations as several writers who never saw each other might make them."""
    operations = []
    for number in range(length):
        type = chance.choice(TYPES) if chance.random() > 0.02 else "purge"
        body = {"memory": chance.choice(ids)}
        if type in ("link", "unlink"):
            body |= {"relation": chance.choice(relations), "target": chance.choice(ids)}
        elif type in ("remember", "revise"):
            body |= {"text": f"text {chance.choice('abc')}", "at": chance.randrange(5)}
        operations.append(
            Operation(f"{number:016x}", chance.randrange(20), None, "there", type, body)
        )
    return operations


def deliver(memory, operations, file):
    header = {"format": "yaad-journal", "version": 1, "journal": "project"}
    file.write_text("\n".join([json.dumps(header), *(op.to_json() for op in operations)]))
    return memory.import_from(file)


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_any_order_or_repetition_folds_to_the_same_state(chance):
    operations = history(chance, 30)
    shuffled = operations + chance.choices(operations, k=10)
    chance.shuffle(shuffled)
    assert fold(shuffled) == fold(operations)


@pytest.mark.parametrize("long", [2, 1000])
def test_folding_a_part_and_going_on_from_an_earlier_fold_equal_folding_all(
    tmp_path, monkeypatch, long
):
    monkeypatch.setattr(histories, "_LONG", long)
    monkeypatch.setattr(holders, "_MANY", long)
    ids = [f"{n:016x}" for n in range(12)]
    for seed in range(6):
        chance = random.Random(seed)
        operations = history(chance, 70, ids, ["supersedes"] * 12 * (seed % 2) + RELATIONS)
        operations.sort(key=lambda op: op.clock + 30 * (chance.random() < 0.1))
        with Journal(tmp_path / f"{seed}.sqlite", 1).write() as journal:
            for op in operations:
                journal.merge([op])
                whole, asked = fold(journal.since()), chance.choice(ids)
                part = refold(journal, [asked])
                assert (asked in part.entries) == (asked in whole.entries)
                for id, entry in part.entries.items():
                    assert entry == whole.entries[id]
                    assert part.earlier.get(id) == whole.earlier.get(id)
                assert part.links == [each for each in whole.links if each.source in part.entries]
                handle = wording_handle("text a")
                said = {each.memory for each in journal.under([handle])} & whole.entries.keys()
                active = {id for id in said if whole.entries[id].status == "active"}
                assert {each.id for each in holders.holders(journal, handle)} == active


def revisions(clocks, memory=IDS[0]):
    body = {"memory": memory, "text": "text", "at": 0}
    return [
        Operation(
            f"{memory[-1]}{clock:015x}", clock, None, "", "revise", body | {"text": f"{clock}"}
        )
        if clock
        else Operation(f"{memory[-1]:016}", 0, None, "", "remember", body)
        for clock in clocks
    ]


def text_after(journal, operations):
    journal.merge(operations)
    return refold(journal, [IDS[0]]).entries[IDS[0]].text


def test_a_long_history_keeps_nothing_of_a_write_that_was_rolled_back(tmp_path):
    journal = Journal(tmp_path / "journal.sqlite", 1)
    with journal.write() as writer:
        assert text_after(writer, revisions(range(40))) == "39"
    with suppress(KeyError), journal.write() as writer:
        assert text_after(writer, revisions([50]) + revisions([1], IDS[1])) == "50"
        raise KeyError
    with journal.write() as writer:  # it ends where that one did
        assert text_after(writer, revisions([0, 1], IDS[1])) == "39"


def test_a_long_history_is_folded_again_once_its_future_is_redated(tmp_path):
    with Journal(tmp_path / "journal.sqlite", 1).write() as writer:
        far = 2 * now()
        assert text_after(writer, revisions([far, *range(40)])) == str(far)
        assert writer.redate() == 1
        assert text_after(writer, revisions([now() + 1000])) != str(far)


def test_a_store_fed_one_by_one_in_any_order_equals_one_fed_at_once(tmp_path):
    edges = "MATCH (a:Memory)-[e]->(b:Memory) RETURN a.id, label(e) AS type, e.relation, b.id"
    for seed in range(3):
        chance = random.Random(seed)
        operations = history(chance, 30)
        at_once, slowly = (Yaad.open(Repo.create(tmp_path / f"{n}{seed}").root) for n in "ab")
        deliver(at_once, operations, tmp_path / "file")
        for op in chance.sample(operations, len(operations)):
            deliver(slowly, [op], tmp_path / "file")
        assert slowly.memories(status=None) == at_once.memories(status=None)
        assert sorted(map(str, slowly.query(edges))) == sorted(map(str, at_once.query(edges)))


def test_on_replay_a_cycle_stays_inactive_and_two_successors_conflict(memory, tmp_path):
    a, b, c = IDS[:3]
    bodies = [("remember", {"memory": id, "text": id}) for id in (a, b, c)]
    links = [(a, "led_to", b), (b, "led_to", a), (a, "supersedes", c), (b, "supersedes", c)]
    bodies += [("link", {"memory": s, "relation": r, "target": t}) for s, r, t in links]
    operations = [Operation(f"{n:016x}", n, None, "there", *each) for n, each in enumerate(bodies)]
    deliver(memory, operations, tmp_path / "file")

    def causes():
        return [link.source for link in memory.subgraph(a).links if link.relation == "led_to"]

    assert (causes(), memory.get(a).conflicts_with) == ([a], [b])
    memory.unlink(a, "led_to", b)
    assert causes() == [b]
