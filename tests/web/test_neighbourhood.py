"""The graphs that the explorer draws."""

from itertools import combinations

import pytest

from yaad import Yaad


def drawn(api, **query):
    reply = api.get("/explorer/graph", params=query)
    assert reply.status_code == 200, reply.text
    picture = reply.json()
    names = {node["id"]: node["text"] for node in picture["nodes"]}
    edges = {
        (names[edge["source"]], edge["label"], names[edge["target"]]): edge["doubted"]
        for edge in picture["edges"]
    }
    return {node["text"]: node for node in picture["nodes"]}, edges


def test_the_overview_keeps_an_old_stale_subgraph_among_many_newer_memories(api, shop, memory):
    old = memory.remember("Three tries", about=["shop/client.py::send"]).memory
    memory.link(old.id, "led_to", memory.remember("No loops in callers").memory.id)
    memory.remember_many({"text": f"Note {number}"} for number in range(60))
    shop.edit("shop/client.py", "range(3)", "range(1)")

    nodes, edges = drawn(api)

    assert len(nodes) == 20
    assert nodes["Three tries"]["state"] == "refuted"
    assert nodes["No loops in callers"]["state"] == "doubtful"
    assert edges == {
        ("Three tries", "led to", "No loops in callers"): True,
        ("Three tries", "touches", "shop/client.py"): True,
    }


def test_a_crowded_file_unfolds_by_steps_and_no_cards_overlap(api, memory):
    memory.remember_many({"text": f"Note {n}", "about": ["deploy.yaml"]} for n in range(30))

    nodes, _ = drawn(api, file="deploy.yaml")
    assert (len(nodes), nodes["deploy.yaml"]["unseen"]) == (19, 12)
    assert drawn(api, file="deploy.yaml")[0] == nodes

    nodes, _ = drawn(api, file="deploy.yaml", expand="file:deploy.yaml")
    assert (len(nodes), nodes["deploy.yaml"]["unseen"]) == (31, 0)
    for one, other in combinations(nodes.values(), 2):
        assert abs(one["x"] - other["x"]) > 204 or abs(one["y"] - other["y"]) > 68


def test_a_crowded_file_shows_its_stale_memories_and_importers_first(api, shop, memory):
    memory.remember("Three tries", about=["shop/client.py::send"])
    pool = ["shop/client.py::Pool"]
    memory.remember_many({"text": f"Note {n}", "about": pool} for n in range(20))
    shop.edit("shop/client.py", "range(3)", "range(1)")
    memory.index()
    assert {"Three tries", "shop/checkout.py"} <= drawn(api, file="shop/client.py")[0].keys()


def test_a_file_shows_its_imports_but_nothing_forgotten_or_of_another_workspace(api, shop, memory):
    about = ["shop/checkout.py"]
    memory.remember("Ours", about=about)
    memory.forget(memory.remember("Forgotten", about=about).memory.id)
    with Yaad.open(shop.root, workspace="other") as other:
        theirs = other.remember("Theirs", about=about).memory

    nodes, edges = drawn(api, file="shop/checkout.py")

    assert set(edges) == {
        ("Ours", "touches", "shop/checkout.py"),
        ("shop/checkout.py", "imports", "shop/client.py"),
        ("tests/test_checkout.py", "imports", "shop/checkout.py"),
    }
    assert nodes["shop/checkout.py"]["unseen"] == 0
    assert set(drawn(api)[0]) == {"Ours", "shop/checkout.py"}
    for route in (f"graph?id={theirs.id}", f"memories/{theirs.id}"):
        assert "No memory has the id" in api.get(f"/explorer/{route}").json()["message"]


def test_a_deleted_file_can_still_be_expanded(api, shop, memory):
    memory.remember("Two replicas", about=["deploy.yaml"])
    shop.commit({"deploy.yaml": None})
    assert drawn(api, file="deploy.yaml")[1] == {("Two replicas", "touches", "deploy.yaml"): True}


@pytest.mark.parametrize(
    ("query", "status", "remedy"),
    [
        ({"file": "shop/clint.py"}, 404, "Did you mean shop/client.py"),
        ({"file": "../home"}, 422, "outside the project"),
        ({"file": ["deploy.yaml"] * 61}, 422, "Centre on one"),
    ],
)
def test_what_cannot_be_drawn_is_explained(api, query, status, remedy):
    reply = api.get("/explorer/graph", params=query)
    assert reply.status_code == status
    assert remedy in reply.json()["message"]


def test_only_the_pages_own_files_are_served_without_the_token(api):
    del api.headers["Authorization"]
    server = "http://localhost:3456"
    assert api.get(f"{server}/static/app.js").headers["Content-Type"].startswith("text/javascript")
    assert api.get(f"{server}/static/..%2Fagenda.py").status_code == 404
    assert api.get("/explorer/graph").status_code == 401
