"""Random work on a real store, checked against a plain model and against a rebuilt graph."""

import json
import shutil
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import Repo

from yaad import CycleError, Yaad
from yaad.engine import Backstage
from yaad.model.operations import digest
from yaad.store.code_index import CodeIndex
from yaad.store.tables import tables

ACYCLIC = ("led_to", "part_of", "derived_from")
FILES = ("a.py", "b.py")
MARKS = "MATCH (m:Memory) WHERE m.freshness <> 'fresh' RETURN m.id, m.freshness"
numbers = st.integers(0, 1000)
tags = st.lists(st.sampled_from(["x", "y", "z"]), max_size=2, unique=True)
has_memories = precondition(lambda self: self.texts)


def dump(view):
    rows = {}
    for table in tables():
        columns = "".join(f", n.{column}" for column in table.columns)
        if table.source:
            pattern = f"(a:{table.source})-[n:{table.name}]->(b:{table.target})"
            found = view.graph.execute(f"MATCH {pattern} RETURN a.pk, b.pk{columns}")
        else:
            found = view.graph.execute(f"MATCH (n:{table.name}) RETURN {columns[2:]}")
        rows[table] = sorted(map(json.dumps, found))
    return rows


class Machine(RuleBasedStateMachine):
    def __init__(self, seen):
        super().__init__()
        self.seen = seen
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "project")
        self.memory = Yaad.open(self.repo.root)
        self.texts, self.keys, self.links = {}, {}, set()
        self.forgotten, self.superseded = set(), set()
        self.functions, self.versions = {}, set()
        self.count = self.steps = 0
        self.doubted = {}

    @initialize(pace=st.integers(1, 4), relation=st.sampled_from(["part_of", "depends_on"]))
    def start_with_a_chain_that_rests_on_stale_code(self, pace, relation):
        self.pace = pace
        for path, names in zip(FILES, ("fg", "h"), strict=True):
            self.edit_code(path, names, 0, then=None)
        self.repo.commit()
        for place in (1, 3, 0):
            self.remember([], None, None, 1, place)
        self.link(1, relation, 0)
        self.link(1, "led_to", 2)
        self.edit_code(FILES[0], "fg", 1, then=None)

    def pick(self, number):
        return list(self.texts)[number % len(self.texts)]

    def new_text(self):
        self.count += 1
        return f"note n{self.count}"

    def status(self, id):
        return (
            "archived"
            if id in self.forgotten
            else "superseded"
            if id in self.superseded
            else "active"
        )

    def reaches(self, start, relation, goal):
        steps = [b for a, r, b in self.links if (a, r) == (start, relation)]
        return start == goal or any(self.reaches(step, relation, goal) for step in steps)

    @rule(
        tags=tags,
        key=st.sampled_from([None, None, "k"]),
        session=st.sampled_from([None, "s"]),
        day=st.integers(1, 5),
        place=numbers,
    )
    def remember(self, tags, key, session, day, place):
        places = [[], *([f"{p}::{f}"] for p, names in self.functions.items() for f in names)]
        places += [[path] for path in self.functions]
        text, at = self.new_text(), datetime(2020, 1, day, tzinfo=UTC)
        about = places[place % len(places)]
        added = self.memory.remember(
            text, tags=tags, key=key, session=session, at=at, about=about
        ).memory.id
        for old in self.texts:
            if key and self.keys[old] == key and self.status(old) == "active":
                self.superseded.add(old)
                self.links.add((added, "supersedes", old))
        self.texts[added], self.keys[added] = text, key

    @has_memories
    @rule(a=numbers, relation=st.sampled_from([*ACYCLIC, "depends_on", "relates_to"]), b=numbers)
    def link(self, a, relation, b):
        a, b = self.pick(a), self.pick(b)
        if a == b or (relation in ACYCLIC and self.reaches(b, relation, a)):
            with pytest.raises(CycleError):
                self.memory.link(a, relation, b)
        else:
            self.memory.link(a, relation, b)
            self.links.add((a, relation, b))

    @precondition(lambda self: self.links)
    @rule(number=numbers)
    def unlink(self, number):
        order = list(self.texts)
        links = sorted(
            self.links, key=lambda link: (order.index(link[0]), link[1], order.index(link[2]))
        )
        a, relation, b = link = links[number % len(links)]
        self.memory.unlink(a, relation, b)
        self.links.remove(link)
        if relation == "supersedes":
            self.superseded.remove(b)

    @has_memories
    @rule(number=numbers, tags=tags)
    def revise(self, number, tags):
        id = self.pick(number)
        self.texts[id] = self.new_text()
        self.memory.revise(id, self.texts[id], tags=tags)

    @has_memories
    @rule(number=numbers)
    def forget_or_restore(self, number):
        id = self.pick(number)
        (self.memory.restore if id in self.forgotten else self.memory.forget)(id)
        self.forgotten ^= {id}

    @precondition(lambda self: len(self.texts) > 3)
    @rule(number=numbers)
    def purge(self, number):
        doomed = {id for id in self.texts if self.reaches(id, "derived_from", self.pick(number))}
        assert set(self.memory.forget(self.pick(number), purge=True).purged) == doomed
        self.texts = {id: text for id, text in self.texts.items() if id not in doomed}
        self.links = {link for link in self.links if doomed.isdisjoint(link)}

    @precondition(lambda self: "active" in map(self.status, self.texts))
    @rule(number=numbers)
    def confirm(self, number):
        active = [id for id in self.texts if self.status(id) == "active"]
        among = [id for id in active if id in self.doubted] or active
        self.memory.confirm(among[number % len(among)])

    @rule(
        path=st.sampled_from(FILES),
        names=st.sets(st.sampled_from("fgh")),
        value=st.integers(0, 2),
        then=st.sampled_from([None, "index", "commit"]),
    )
    def edit_code(self, path, names, value, then):
        body = "".join(f"def {name}():\n    return f() + g() + {value}\n" for name in sorted(names))
        if names:
            self.functions[path] = sorted(names)
            self.repo.write({path: f"from a import *\nfrom b import *\n{body}"})
            self.versions.add(digest((self.repo.root / path).read_bytes()))
        elif self.functions.pop(path, None):
            self.repo.write({path: None})
        if then == "index":
            self.memory.index()
        elif then == "commit":
            self.repo.commit()
            Backstage(self.memory).catch_up_with_git()
            assert self.marks_as_they_lie() == self.judged_afresh()

    @rule(lose=st.sampled_from([None, "search.sqlite", "graph.seal", "code.sqlite"]))
    def reopen(self, lose):
        if lose:
            Path(self.memory.status().cache, lose).unlink()
        self.memory = Yaad.open(self.repo.root)

    def judged_afresh(self):
        """A listing checks every anchor, and reads no mark."""
        return {m.id: m.freshness for m in self.memory.memories() if m.freshness != "fresh"}

    def marks_as_they_lie(self):
        """Unlike `query`, this does not first bring them up to date."""
        return dict(self.memory._projection.read(lambda view: view.graph.execute(MARKS)))

    @invariant()
    def marks_are_true(self):
        self.steps += 1
        if self.steps % self.pace:  # so that several changes may come between two readings
            return
        with self.memory.batch():
            truth, reader = self.judged_afresh(), self.steps // self.pace % 3
            if reader == 0:
                assert {each.id: each.freshness for each in self.memory.stale()} == truth
            elif reader == 1:
                assert self.memory.status().stale == list(truth.values()).count("stale")
            else:
                assert dict(row.values() for row in self.memory.query(MARKS)) == truth
            assert self.marks_as_they_lie() == truth
        self.seen.update(
            (self.doubted.get(id, "fresh"), truth.get(id, "fresh")) for id in self.texts
        )
        self.doubted = truth

    @rule()
    def agrees_with_the_model(self):
        listed = {each.id: each.status for each in self.memory.memories(status=None)}
        assert listed == {id: self.status(id) for id in self.texts}
        # The graph has the latest text. A listing may show the version that goes with the code.
        latest = self.memory.query("MATCH (m:Memory) RETURN m.id, m.text")
        assert dict(row.values() for row in latest) == self.texts
        edges = self.memory.query(
            "MATCH (a:Memory)-[l:Link]->(b:Memory) RETURN a.id, l.relation, b.id"
        )
        assert sorted(tuple(row.values()) for row in edges) == sorted(self.links)
        hits = self.memory.recall("note", limit=100, using=["bm25"]).hits
        assert {hit.memory.id for hit in hits} == {
            id for id in self.texts if self.status(id) == "active"
        }

    def teardown(self):
        self.agrees_with_the_model()
        self.memory.index()
        kept = self.memory._projection.read(dump)
        # Only the cache has code that was vouched for and never committed, so that is put back.
        cache = Path(self.memory.status().cache)
        keys = [digest("draft", each) for each in self.versions]
        drafts = {key: lines for key in keys if (lines := CodeIndex(cache, 5).answer(key))}
        shutil.rmtree(cache)
        CodeIndex(cache, 5).keep_answers(drafts)
        self.memory.index()
        rebuilt = self.memory._projection.read(dump)
        for table in tables():
            assert table.name == "Position" or kept[table] == rebuilt[table]
        shutil.rmtree(self.folder)


def test_the_graph_and_its_marks_kept_step_by_step_equal_the_model_and_a_rebuilt_graph():
    seen = Counter()
    run_state_machine_as_test(
        lambda: Machine(seen),
        settings=settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate]),
    )
    for doubt in ("stale", "suspect"):  # or the marks were never put to the test
        assert seen["fresh", doubt] and seen[doubt, "fresh"]


@pytest.mark.parametrize("round", range(8))  # whether it would go wrong depends on the random ids
def test_deleting_a_node_takes_no_other_edge_along_when_the_log_is_replayed(memory, round):
    one, two, three = (memory.remember(f"note n{n}").memory.id for n in range(3))

    def mentions():
        found = memory.query("MATCH (m:Memory)-[:Mentions]->(e:Entity) RETURN m.id, e.name")
        return {tuple(row.values()) for row in found}

    mentions()
    memory.revise(one, tags=["x", "y"])
    mentions()
    memory.revise(two, tags=["y", "z"])
    memory.subgraph(two)  # brings the graph up to date, and leaves it open
    memory.revise(two, tags=["y"])
    memory.revise(three, tags=["x"])
    assert mentions() == {(one, "x"), (one, "y"), (two, "y"), (three, "x")}
