import pytest
from support import texts

from yaad import InvalidInput, NotFound


def test_why_gives_the_memories_behind_a_line_and_their_causes(shop, memory):
    ids = [memory.remember(text).memory.id for text in ("Evening peak", "Drops", "Wrong idea")]
    decision = memory.remember(
        "Three tries", kind="decision", about=["shop/client.py::send"]
    ).memory.id
    memory.remember("The whole file is sync", about=["shop/client.py"])
    memory.remember("Four", about=["shop/client.py::Pool"])
    for cause, effect in ((ids[0], ids[1]), (ids[1], decision), (ids[2], decision)):
        memory.link(cause, "led_to", effect)
    memory.forget(ids[2])

    why = memory.why("shop/client.py:8")
    assert why.target == "shop/client.py::send"
    assert texts(why.memories) == ["Three tries", "The whole file is sync"]
    assert (texts(why.causes), len(why.links)) == (["Drops", "Evening peak"], 2)
    assert shop.json("why", "client.py:19", cwd="shop")["target"] == "shop/client.py::Pool.size"
    assert "Evening peak" in shop.yaad("why", "shop/client.py::send").stdout
    with pytest.raises(NotFound, match="has 20 lines"):
        memory.why("shop/client.py:99")


def test_why_ends_with_what_applies_to_the_folder(shop, memory):
    memory.remember("The whole file is sync", about=["shop/client.py"])
    memory.remember("No prints", kind="decision", about=["shop"])
    assert texts(memory.why("shop/client.py:8").memories) == ["The whole file is sync", "No prints"]


def test_a_deleted_symbols_memory_does_not_spread_to_its_neighbours(shop, memory):
    memory.remember("It is the URL", about=["shop/client.py::describe_request"])
    memory.index()
    shop.edit("shop/client.py", "def describe_request(request):\n    return request.url\n", "")
    shop.git("add", ".")
    assert memory.why("shop/client.py::send").memories == []
    assert memory.impact("shop/client.py::send").memories == []
    for found in (memory.impact("shop/client.py"), memory.impact(staged=True)):
        assert [each.reason for each in found.memories] == [
            "about shop/client.py::describe_request"
        ]
    shop.git("reset", "--hard")
    assert len(memory.why("shop/client.py::describe_request").memories) == 1


def test_lines_are_read_as_editors_and_code_hosts_write_them(shop, memory):
    for lines in (":8:5", ":8:5:", ":7-9", "#L8", "#L7-L9"):
        assert memory.why(f"shop/client.py{lines}").target == "shop/client.py::send"
    assert memory.why("shop/client.py:8-14").target == "shop/client.py"
    assert shop.json("impact", "client.py:8:5", cwd="shop")["targets"] == ["shop/client.py::send"]
    with pytest.raises(InvalidInput, match="not one file"):
        memory.why("shop:3")


@pytest.mark.parametrize("committed_first", [True, False])
def test_the_diff_is_of_the_anchored_symbol_alone(shop, memory, committed_first):
    shop.edit("shop/client.py", "range(3)", "range(4)")
    if committed_first:
        shop.commit()
    memory.remember("send() tries four times")
    shop.commit()
    shop.edit("shop/client.py", "range(4)", "range(5)")
    shop.edit("shop/client.py", "return 4", "return 8")
    changed = [line.strip() for line in shop.yaad("stale", "--diff").stdout.splitlines()]
    changed = changed[changed.index("@@ -6,5 +6,5 @@") :]
    assert [line for line in changed if line.startswith(("+ ", "- "))] == [
        "-    for attempt in range(4):",
        "+    for attempt in range(5):",
    ]


def test_review_confirms_revises_forgets_and_skips(shop, memory):
    for text in ("one", "two", "three", "four"):
        memory.remember(text, about=["deploy.yaml"])
    shop.write({"deploy.yaml": "replicas: 3"})
    shop.yaad("stale", "--review", stdin="c\nr\ntwo again\nf\ns\n")
    found = [(each.text, each.freshness) for each in memory.memories()]
    assert found == [("four", "stale"), ("two again", "fresh"), ("one", "fresh")]


def test_the_hooks_command_and_the_doctor(shop, memory):
    memory.remember("one")
    assert [each["installed"] for each in shop.json("hooks", "install")] == [True] * 4
    assert [each["installed"] for each in shop.json("hooks", "uninstall")] == [False] * 4
    assert "absent" in shop.yaad("hooks", "status").stdout
    assert {each["name"]: each["state"] for each in shop.json("doctor", "--fix")}[
        "hooks"
    ] == "fixed"
