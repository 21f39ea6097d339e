"""Random work on a real store, checked against a plain model and against a rebuilt graph."""

import json
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from support import Repo

from yaad import CycleError, Yaad
from yaad.store.tables import tables

ACYCLIC = ("led_to", "part_of", "derived_from")
FILES = ("a.py", "b.py")
numbers = st.integers(0, 1000)
tags = st.lists(st.sampled_from(["x", "y", "z"]), max_size=2, unique=True)
has_memories = precondition(lambda self: self.texts)


def dump(memory):
    rows = {}
    for table in tables():
        columns = "".join(f", n.{column}" for column in table.columns)
        if table.source:
            pattern = f"(a:{table.source})-[n:{table.name}]->(b:{table.target})"
            found = memory.query(f"MATCH {pattern} RETURN a.pk, b.pk{columns}")
        else:
            found = memory.query(f"MATCH (n:{table.name}) RETURN {columns[2:]}")
        rows[table] = sorted(map(json.dumps, found))
    return rows


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "project")
        self.memory = Yaad.open(self.repo.root)
        self.texts, self.keys, self.links = {}, {}, set()
        self.forgotten, self.superseded = set(), set()
        self.functions = {}
        self.count = 0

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

    @rule(
        path=st.sampled_from(FILES), names=st.sets(st.sampled_from("fgh")), value=st.integers(0, 1)
    )
    def edit_code(self, path, names, value):
        body = "".join(f"def {name}():\n    return f() + g() + {value}\n" for name in sorted(names))
        if names:
            self.functions[path] = sorted(names)
            self.repo.write({path: f"from a import *\nfrom b import *\n{body}"})
        elif self.functions.pop(path, None):
            self.repo.write({path: None})
        self.memory.index()

    @rule(lose=st.sampled_from([None, None, "search.sqlite", "graph.seal"]))
    def reopen(self, lose):
        if lose:
            Path(self.memory.status().cache, lose).unlink()
        self.memory = Yaad.open(self.repo.root)

    @rule()
    def agrees_with_the_model(self):
        found = {each.id: (each.text, each.status) for each in self.memory.memories(status=None)}
        assert found == {id: (text, self.status(id)) for id, text in self.texts.items()}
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
        kept = dump(self.memory)
        shutil.rmtree(self.memory.status().cache)
        self.memory.index()
        rebuilt = dump(self.memory)
        for table in tables():
            assert table.name == "Position" or kept[table] == rebuilt[table]
        shutil.rmtree(self.folder)


def test_the_graph_kept_step_by_step_equals_the_model_and_a_rebuilt_one():
    run_state_machine_as_test(Machine, settings=settings(max_examples=4, stateful_step_count=40))
