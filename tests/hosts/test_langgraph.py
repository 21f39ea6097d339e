"""Real compiled graphs, and the store beside LangGraph's own."""

import asyncio
import random
import sys
from importlib import import_module

import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from support import files_containing, texts

from yaad import InvalidInput, Yaad, YaadError
from yaad.hosts.langgraph import YaadStore, memory_tools, recall_node, retain_node

NAMESPACES = [
    ("a",),
    ("a", "b"),
    ("a", "B"),
    ("ab",),
    ("users", "V1StGXR8Z5jdHi6BmyTq0LxKw93Zp", "笔记"),
]
FILTERS = [
    None,
    {"n": 1},
    {"n": {"$gt": 0, "$lte": 2}},
    {"n": {"$ne": 1}, "deep": {"flag": True}},
    {"n": {"$lt": 3, "$gte": 1}, "list": [1, "x"]},
    {"absent": {"$eq": None}},
]


class State(MessagesState):
    memories: str


def as_user(user):
    return {"configurable": {"user_id": user, "thread_id": "t"}}


def plain(items):
    return sorted(((i.namespace, i.key, i.value) for i in items), key=lambda item: item[:2])


def test_the_store_answers_as_in_memory_store_does(memory):
    ours, theirs, chance = YaadStore(memory), InMemoryStore(), random.Random(1)
    with memory.batch():
        for _ in range(30):
            address = chance.choice(NAMESPACES), chance.choice(["k", "K ", ""])
            value = {
                "n": chance.randrange(4),
                "deep": {"flag": chance.random() < 0.5},
                "list": [1, "x"],
            }
            ops = [PutOp(*address, None if chance.random() < 0.25 else value), GetOp(*address)]
            before = [store.batch(ops)[1] for store in (ours, theirs)]
            assert plain(filter(None, before[:1])) == plain(filter(None, before[1:]))
        for prefix in [(), ("a",), ("a", "b"), ("users",), ("none",)]:
            for wanted in FILTERS:
                found = [s.search(prefix, filter=wanted, limit=99) for s in (ours, theirs)]
                assert plain(found[0]) == plain(found[1])
        pages = [ours.search((), limit=4, offset=offset) for offset in range(0, 16, 4)]
        assert plain(item for page in pages for item in page) == plain(theirs.search((), limit=99))
        for namespace in NAMESPACES:  # theirs lists a namespace that is empty
            for store in (ours, theirs):
                store.put(namespace, "last", {})
        for given in [
            {},
            {"prefix": ("a", "*")},
            {"suffix": ("*", "笔记")},
            {"prefix": ("a",), "suffix": ("b",)},
            {"max_depth": 1, "offset": 1, "limit": 1},
        ]:
            assert ours.list_namespaces(**given) == theirs.list_namespaces(**given) != []


def test_the_store_in_a_graph_outlives_it_and_ranks_a_query(repo, memory):
    async def keep(state, *, store):
        await store.aput(("u", "1"), "food", {"note": "Allergic to peanuts"})
        await store.aput(("u", "1"), "hidden", {"note": "invoices invoices"}, index=False)
        await store.aput(("u", "1"), "bill", {"note": "Invoices as PDF", "n": 1}, index=["note"])
        await store.aput(("u", "2"), "bill", {"note": "Invoices by post"})

    builder = StateGraph(MessagesState).add_node(keep).add_edge(START, "keep")
    asyncio.run(builder.compile(store=YaadStore(memory)).ainvoke({"messages": []}))
    found = YaadStore(Yaad.open(repo.root)).search(("u", "1"), query="invoice")
    scored = [(item.key, item.score is not None) for item in found]
    assert scored == [("bill", True), ("food", False), ("hidden", False)]
    assert YaadStore(Yaad.open(repo.root, workspace="other")).get(("u", "2"), "bill") is None


def test_the_store_redacts_with_a_warning_and_refuses_what_is_not_json(repo, memory):
    store = YaadStore(memory)
    with pytest.warns(UserWarning, match="redacted"):
        store.put(("u",), "db", {"password": {"old": "hunter2hunter2"}, "host": "db1"})
    assert store.get(("u",), "db").value == {"password": {"old": "[redacted]"}, "host": "db1"}
    assert files_containing("hunter2", repo.root) == []
    with pytest.raises(InvalidInput, match="JSON"):
        store.batch([PutOp(("u",), "db", None), PutOp(("u",), "bad", {"x": object()})])
    assert store.get(("u",), "db")


def test_the_nodes_keep_users_apart(repo, memory):
    def answer(state):
        return {"messages": [AIMessage([{"type": "text", "text": "The ledger closes on Fridays"}])]}

    steps = [("recall", recall_node(repo.root)), answer, ("retain", retain_node(repo.root))]
    graph = StateGraph(State).add_sequence(steps).add_edge(START, "recall").compile()

    def known(user, message):
        return asyncio.run(graph.ainvoke({"messages": [message]}, as_user(user)))["memories"]

    assert known(1, "I prefer invoices as PDF") == ""
    assert known(1, "Send the invoices").count("as PDF") == 1
    assert "on Fridays" in known(1, "When does the ledger close?")
    assert known(2, "Send the invoices") == ""
    assert memory.memories() == []
    lasting = Yaad.open(repo.root, workspace="1").memories(kinds=["preference"])
    assert texts(lasting) == ["I prefer invoices as PDF"]
    for user in (None, "", " 1"):
        with pytest.raises(InvalidInput):
            known(user, "Send the invoices")


def test_the_tools_keep_users_apart_and_pass_errors_to_the_model(repo):
    builder = StateGraph(MessagesState).add_node("t", ToolNode(memory_tools(repo.root, names=None)))
    graph = builder.add_edge(START, "t").compile()

    def call(user, name, **args):
        message = AIMessage("", tool_calls=[{"id": "1", "name": name, "args": args}])
        return graph.invoke({"messages": [message]}, as_user(user))["messages"][-1]

    call("one", "remember", text="Invoices go by post")
    assert "by post" in call("one", "recall", query="invoices").text
    assert "by post" not in call("two", "recall", query="invoices").text
    assert "by post" not in call("two", "recall", query="invoices", config=as_user("one")).text
    wrong = call("one", "remember", text="x", kind="note")
    assert wrong.status == "error" and "Use one of" in wrong.text


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "langgraph", None)
    monkeypatch.delitem(sys.modules, "yaad.hosts.langgraph")
    with pytest.raises(YaadError, match=r"yaad-memory\[langgraph\]"):
        import_module("yaad.hosts.langgraph")
