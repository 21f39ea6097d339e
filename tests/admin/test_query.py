import pytest
from support import Repo

from yaad import InvalidInput, Yaad


def test_cypher_reads_the_graph(shop, memory):
    memory.remember("We try three times", about=["shop/client.py::send"])
    cypher = (
        "MATCH (m:Memory)-[:Touches]->(s:Symbol)<-[:Defines]-(f:File) WHERE m.text <> 'CALL; x' "
    )
    rows = shop.json("query", cypher + "RETURN f.path AS path, s.name AS name;")
    assert rows == [{"path": "shop/client.py", "name": "send"}]
    assert memory.query("RETURN $n + 1 AS n", {"n": 1}) == [{"n": 2}]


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
