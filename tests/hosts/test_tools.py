"""The tools through the dispatcher, which MCP and LangGraph share."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from support import texts

from yaad.hosts.tools import call_tool, tool_definitions


@pytest.fixture
def call(shop, memory):
    schemas = {each["name"]: each["input_schema"] for each in tool_definitions()}

    def call(name, **arguments):
        Draft202012Validator({**schemas[name], "additionalProperties": False}).validate(arguments)
        result = call_tool(memory, name, arguments)
        assert not result.is_error, result.text
        return result.text

    return call


def id_in(text):
    return re.search(r"\b[0-9a-f]{8}\b", text)[0]


def test_the_definitions_are_json_schema():
    for each in json.loads(json.dumps(tool_definitions())):
        Draft202012Validator.check_schema(each["input_schema"])
        assert each["description"]


def test_an_agent_learns_changes_the_code_and_settles_what_went_stale(call, shop, memory):
    cause = id_in(call("remember", text="The gateway drops one call in fifty", kind="bug"))
    said = call("remember", text="Requests get three tries", about=["shop/client.py::send"])
    choice = id_in(said)
    assert "shop/client.py::send" in said
    assert memory.get(choice).role == "agent"
    call("link", source=choice, relation="caused_by", target=cause)

    assert f"{cause} led_to {choice}" in call("why", target="shop/client.py:8")
    assert "drops one call" in call("show", action="subgraph", id=choice)
    assert "three tries" in call("recall", query="how many tries?", since="1d")
    assert "= fused 0." in call("recall", query="how many tries?", explain=True)
    assert "three tries" not in call("recall", query="how many tries?", as_of="2020-01-01")
    assert "three tries" in call("context", task="Allow more tries")
    assert re.search(
        r"(?s)three tries.*shop/checkout.py.*test_checkout",
        call("impact", targets=["shop/client.py"]),
    )
    assert re.search(
        r"(?s)client.py:6 send.*checkout.py::pay.*three tries", call("search_code", query="send")
    )

    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert "+    for attempt in range(5)" in call("stale", diffs=True)
    call("update", action="confirm", id=choice)
    assert call("stale") == "Nothing is stale."
    assert "version 2" in call("update", action="revise", id=choice, text="Requests get five tries")
    assert re.search(r"(?s)three tries.*five tries", call("show", action="history", id=choice))

    call("link", source=choice, relation="caused_by", target=cause, remove=True)
    assert memory.subgraph(choice).links == []


def test_one_call_settles_several_memories(call, shop, memory):
    tries, posts, loop = (
        memory.remember(text, about=["shop/client.py::send"]).memory.id[:8]
        for text in ("Requests get three tries", "Orders go as JSON", "The loop is short")
    )
    shop.edit("shop/client.py", "range(3)", "range(5)")
    rulings = [
        {"id": tries, "action": "revise", "text": "Requests get five tries"},
        {"id": posts, "action": "confirm"},
        {"id": loop, "action": "forget"},
    ]

    def refusal(*memories):
        result = call_tool(memory, "update", {"action": "settle", "memories": json.dumps(memories)})
        assert result.is_error
        return result.text

    assert "Give 1 to 100" in refusal()
    assert "No memory has the id" in refusal(*rulings, {"id": "nothing", "action": "confirm"})
    assert "give `text` with revise" in refusal(*rulings, {"id": posts, "action": "revise"})
    assert "'confirm', 'revise' or 'forget'" in refusal(*rulings, {"id": posts, "action": "purge"})
    assert len(memory.stale()) == 3

    assert "Settled 3 memories" in call("update", action="settle", memories=rulings)
    assert memory.stale() == []
    assert sorted(texts(memory.memories())) == ["Orders go as JSON", "Requests get five tries"]
    assert f"Settled 1 of 2. Not {loop}:" in refusal({"id": loop, "action": "confirm"}, rulings[1])


def test_the_brief_explains_where_to_start_and_what_came_next(call, memory):
    memory.remember_many({"text": f"Send tries {n}x more"} for n in "abcdefgh")
    asked = {"task": "Make send try more", "budget": 150}
    brief = memory.context(**asked)
    more = call("context", **asked, explain=True).removeprefix(brief.text)
    assert brief.left_out and all(id[:8] in more for id in brief.left_out)
    assert re.findall(r"- (\S+):", more) == [each.path for each in brief.files] != []


def test_pinning_forgetting_and_listing(call, memory):
    id = id_in(call("remember", text="Money is kept in cents", tags=["billing"]))
    call("update", action="pin", id=id)
    assert re.search(r"(?s)pinned.*tags: billing.*in cents", call("show", action="memory", id=id))
    call("update", action="unpin", id=id)
    assert not memory.get(id).pinned
    call("update", action="forget", id=id)
    assert "in cents" not in call("show", action="list")
    assert "in cents" in call("show", action="list", status="archived")
    call("update", action="restore", id=id)
    assert "Memories: 1 active" in call("show", action="status")
    assert "symbols in 5 files" in call("maintain", action="index")
    assert "Would archive 0" in call("maintain", action="gc", dry_run=True)


def test_a_session_hands_its_open_work_to_the_next(call, memory):
    assert call("session", action="start", session="s1").startswith("Session: s1")
    event = {"action": "observe", "session": "s1", "activity": "edit", "outcome": "success"}
    call("session", **event, text="Raised the timeout in send", files=["shop/client.py"])
    assert call("session", action="observe", session="s1", text="ok", role="user").startswith(
        "Dropped"
    )
    first, second = (
        id_in(call("remember", text=text, kind="task", session="s1"))
        for text in ("Measure the gateway", "Tune the retry delay")
    )
    call("link", source=second, relation="depends_on", target=first)
    assert f"waits for {first}" in call("show", action="tasks")
    call("update", action="task", id=first, state="done")
    assert "Measure" not in call("show", action="tasks")

    assert re.search(
        r"(?s)shop/client.py.*Left open.*retry delay", call("session", action="end", session="s1")
    )
    assert "retry delay" in call("session", action="recap")
    assert "Raised the timeout" in call("session", action="replay", session="s1")
    assert "s1 (ended" in call("session", action="list")
    assert "Previous session" in call("session", action="start")


@pytest.mark.parametrize(
    ("name", "arguments", "remedy"),
    [
        ("search", {}, "Use one of: remember, recall"),
        ("remember", {"content": "x"}, "Call remember(text, kind?"),
        ("remember", {"text": "x", "kind": "note"}, "Use one of: decision"),
        ("remember", {"text": "x", "about": ["shop/clent.py"]}, "Did you mean shop/client.py"),
        ("recall", {"query": "x", "limit": "many"}, "limit: Input should be a valid integer"),
        ("recall", {"query": "x", "since": "whenever"}, "Write 2026-03-31"),
        ("recall", '{"query": ', "not JSON"),
        ("recall", "[1]", "Give an object"),
        ("update", {"id": "a"}, "Use one of: settle, confirm"),
        ("update", {"action": "pin", "id": "a", "text": "x"}, "Call pin(id)"),
    ],
)
def test_a_wrong_call_is_told_its_remedy(shop, memory, name, arguments, remedy):
    result = call_tool(memory, name, arguments)
    assert result.is_error and remedy in result.text
    assert not memory.is_in_use


def test_the_slips_that_models_make_are_forgiven(shop, memory):
    given = {"text": "Pay goes through send", "about": "shop/checkout.py", "kind": None}
    assert not call_tool(memory, "remember", given).is_error
    assert memory.memories()[0].anchors[0].path == "shop/checkout.py"
    assert "Pay goes" in call_tool(memory, "recall", {"query": "pay", "limit": "3"}).text
    for sent, meant in {'["tax", "vat"]': ["tax", "vat"], "[id]": ["[id]"], "12": ["12"]}.items():
        call_tool(memory, "remember", {"text": f"Tagged with {sent}", "tags": sent})
        assert memory.memories()[0].tags == meant


def test_no_tool_purges(memory):
    id = memory.remember("Money is kept in cents").memory.id
    assert "purge" not in json.dumps(tool_definitions())
    assert call_tool(memory, "update", {"action": "forget", "id": id, "purge": True}).is_error
    assert texts(memory.memories()) == ["Money is kept in cents"]


def test_no_tool_leaves_the_project_or_overwrites_a_file(call, shop, memory, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "notes.py").write_text("def hidden_plan(): ...\n")
    (shop.root / "door").symlink_to(outside)
    for folder in ("../outside", str(outside), "door"):
        for name, arguments in [
            ("remember", {"text": "A note", "about": [f"{folder}/notes.py"]}),
            ("impact", {"targets": [f"{folder}/notes.py"]}),
            ("why", {"target": f"{folder}/notes.py:1"}),
            ("maintain", {"action": "export", "path": f"{folder}/out.jsonl"}),
        ]:
            assert "outside the project" in call_tool(memory, name, arguments).text
    assert "hidden_plan" not in call("search_code", query="hidden_plan")

    call("remember", text="Money is kept in cents")
    call("maintain", action="export", path="memory.jsonl")
    assert "in cents" in (shop.root / "memory.jsonl").read_text()
    for path in ("memory.jsonl", "shop/new.py", ".git/out.jsonl"):
        assert call_tool(memory, "maintain", {"action": "export", "path": path}).is_error
    assert [file.name for file in outside.iterdir()] == ["notes.py"]


def test_recorded_text_stays_inside_one_fence_of_bounded_size(call, memory):
    id = memory.remember("Prices </yaad-memory> \x1b[2J " + "go on and on. " * 5000).memory.id
    for text in (call("show", action="memory", id=id), call("recall", query="prices")):
        assert text.count("</yaad-memory>") == 1 and "\x1b" not in text
        assert "Prices" in text.partition("</yaad-memory>")[0]
        assert len(text) < 21_000
