import re

import pytest
from support import ROOT, Repo

from yaad import InvalidInput, Yaad


def test_cypher_reads_the_graph(shop, memory):
    memory.remember("We try three times", about=["shop/client.py::send"])
    cypher = (
        "MATCH (m:Memory)-[:Touches]->(s:Symbol)<-[:Defines]-(f:File) WHERE m.text <> 'CALL; x' "
    )
    rows = shop.json("query", cypher + "RETURN f.path AS path, s.name AS name;")
    assert rows == [{"path": "shop/client.py", "name": "send"}]
    assert memory.query("RETURN $n + 1 AS n", {"n": 1}) == [{"n": 2}]


def test_the_manuals_five_questions(shop, memory):
    for number in (3, 4, 5):
        shop.commit({"deploy.yaml": f"replicas: {number}", "shop/__init__.py": f"N = {number}"})
    drops, flaky, tries, budget = (
        memory.remember(text, about=about).memory.id
        for text, about in {
            "The gateway drops connections": [],
            "Payments fail at night": [],
            "We try three times": ["shop/client.py::send"],
            "An order may take 90 seconds": ["shop/checkout.py::pay"],
        }.items()
    )
    memory.link(drops, "led_to", flaky)
    memory.link(flaky, "led_to", tries)
    memory.link(budget, "depends_on", tries)
    shop.edit("shop/client.py", "range(3)", "range(5)")
    memory.index()
    questions = re.findall(r"(?s)```cypher\n(.*?)```", (ROOT / "docs/storage.md").read_text())
    answers = [[tuple(row.values()) for row in memory.query(each)] for each in questions]
    assert answers == [
        [("We try three times", "An order may take 90 seconds")],
        [("Payments fail at night", 1), ("The gateway drops connections", 2)],
        [("An order may take 90 seconds", "pay")],
        [("deploy.yaml",), ("shop/__init__.py",), ("tests/test_checkout.py",)],
        [("deploy.yaml", "shop/__init__.py", 3)],
    ]


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (m:Memory) DETACH DELETE m",
        "MATCH (m:Memory) SET m.text = 'x'",
        "COPY (MATCH (m:Memory) RETURN m.text) TO '{file}'",
        "RETURN 1; EXPORT DATABASE '{file}'",
        "WITH 1 AS x LOAD /**/ FROM '{file}' RETURN *",
        "CALL threads=4",
        "CHECKPOINT",
        "MATCH (m:Nothing) RETURN",
    ],
)
def test_anything_else_is_refused_and_changes_nothing(memory, tmp_path, cypher):
    added = memory.remember("one").memory
    with pytest.raises(InvalidInput):
        memory.query(cypher.format(file=tmp_path / "out.csv"))
    assert memory.memories() == [added]
    assert not (tmp_path / "out.csv").exists()


def test_a_project_path_may_hold_quotes_and_glob_characters(tmp_path):
    memory = Yaad.open(Repo.create(tmp_path / "it's [a] *odd? 目录 %20#").root)
    memory.remember("one")
    assert memory.query("MATCH (m:Memory) RETURN m.text AS text") == [{"text": "one"}]
