import pytest

from yaad import NotFound


def reasons(impact):
    return {each.memory.text: each.reason for each in impact.memories}


def test_impact_gives_memories_files_and_tests_with_reasons(shop, memory):
    direct = memory.remember("We try three times", about=["shop/client.py::send"]).memory.id
    memory.remember("Paying is synchronous", about=["shop/checkout.py::pay"])
    memory.remember("No prints here", about=["shop"])
    memory.remember("Two replicas", about=["deploy.yaml"])
    memory.link(direct, "led_to", memory.remember("Orders carry a key").memory.id)

    impact = memory.impact("shop/client.py")
    found = reasons(impact)
    assert found.pop("Paying is synchronous").startswith("about shop/checkout.py::pay, which")
    assert found == {
        "We try three times": "about shop/client.py::send",
        "No prints here": "applies to shop",
        "Orders carry a key": f"rests on {direct[:8]}",
    }
    assert impact.files[0].path == "shop/checkout.py"
    assert "imports shop/client.py" in impact.files[0].reasons
    assert (impact.tests, impact.unanalysed) == (["tests/test_checkout.py"], [])


def test_a_symbol_narrows_the_memories(shop, memory):
    for name in ("send", "Pool", "Pool.size"):
        memory.remember(f"Note {name.lower()[:6]}", about=[f"shop/client.py::{name}"])
    assert sorted(reasons(memory.impact("shop/client.py::size"))) == ["Note pool", "Note pool.s"]


def test_a_typo_gets_a_suggestion_and_another_language_is_not_analysed(shop, memory):
    with pytest.raises(NotFound, match=r"Did you mean shop/client\.py"):
        memory.impact("clint.py")
    assert memory.impact("deploy.yaml").unanalysed == ["deploy.yaml"]
    assert "Not analysed" in shop.yaad("impact", "deploy.yaml").stdout


def test_every_spelling_of_a_path_is_one_file(shop, memory):
    shop.yaad("remember", "Kept small", "--about", "client.py", cwd="shop")
    for path in (
        "shop/client.py",
        "./shop/client.py",
        "shop\\client.py",
        shop.root / "shop/client.py",
    ):
        assert list(reasons(memory.impact(path))) == ["Kept small"]


def test_reindexing_applies_only_the_difference_and_keeps_every_tie(shop, memory):
    memory.remember("We try three times", about=["shop/client.py::send"])
    source = (shop.root / "shop/client.py").read_text()
    shop.write({"shop/client.py": None, "shop/new.py": "X = 1"})
    report = memory.index()
    assert (report.indexed, report.unchanged, report.removed, report.stale) == (1, 4, 1, 1)
    shop.write({"shop/client.py": source})
    impact = memory.impact("shop/client.py")
    assert reasons(impact) == {"We try three times": "about shop/client.py::send"}
    assert impact.files[0].path == "shop/checkout.py"
