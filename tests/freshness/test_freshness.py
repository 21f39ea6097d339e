import pytest
from support import texts

from yaad import Yaad

CLIENT = "shop/client.py"


@pytest.fixture
def retries(shop, memory):
    return memory.remember("We try three times", about=[f"{CLIENT}::send"]).memory.id


def verdict(memory, id):
    found = memory.get(id)
    return found.freshness, *(anchor.state for anchor in found.anchors)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return request.url", "return request.path"),
        ("import httpx\n", "import os\nimport httpx\n\n\n"),
        ("# Three tries.", "# Thrice.\n\n"),
        ('json={"order": request.id})', "\n            json={'order': (request.id),},\n        )"),
        ("\n", "\r\n"),
    ],
)
def test_neighbours_comments_and_layout_leave_a_memory_fresh(shop, memory, retries, old, new):
    shop.edit(CLIENT, old, new)
    assert verdict(memory, retries) == ("fresh", "unchanged")


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("range(3)", "range(5)", "body"),
        ('"order"', '"order "', "body"),
        ("    return response", "        return response", "body"),
        ("def send(request)", "def send(request, tries)", "signature"),
        ("def send", "@traced\ndef send", "signature"),
        ("def send(request):\n    # Three tries.", "def post(message):", "gone"),
    ],
)
def test_a_change_is_stale_until_it_is_reverted(shop, memory, retries, old, new, what):
    shop.edit(CLIENT, old, new)
    (found,) = memory.stale()
    assert (found.freshness, found.anchors[0].change.what) == ("stale", what)
    assert found.anchors[0].change.commit is None
    shop.git("checkout", ".")
    assert memory.stale() == []


def test_the_commit_that_changed_the_symbol_is_named(shop, memory, retries):
    shop.edit(CLIENT, "range(3)", "range(5)")
    culprit = shop.commit(message="Try harder")
    shop.edit(CLIENT, "return 4", "return 8")
    shop.commit()
    change = memory.get(retries).anchors[0].change
    assert (change.commit, change.author, change.subject) == (culprit, "tester", "Try harder")


def test_a_constant_goes_stale_with_its_value(shop, memory):
    added = memory.remember("VERSION is what the API reports").memory
    shop.edit(CLIENT, "2.1.4", "2.1.5")
    assert verdict(memory, added.id) == ("stale", "changed")


@pytest.mark.parametrize(
    ("note", "when_changed"),
    [
        ({"text": "Two replicas", "about": ["ops/deploy.yaml"]}, "stale"),
        ({"text": "Replicas are set in ops/deploy.yaml"}, "suspect"),
        ({"text": "Keep these small", "about": ["ops"]}, "fresh"),
        ({"text": "Keep these small", "about": ["ops/*.yaml"]}, "fresh"),
    ],
)
def test_how_a_memory_is_tied_decides_how_it_ages(repo, memory, note, when_changed):
    repo.commit({"ops/deploy.yaml": "replicas: 2\n"})
    added = memory.remember(**note).memory
    repo.commit({"ops/deploy.yaml": "replicas: 3\n"})
    assert memory.get(added.id).freshness == when_changed
    repo.git("rm", "-r", "ops")
    assert verdict(memory, added.id) == ("stale", "gone")


def test_doubt_spreads_to_what_rests_on_a_stale_memory(shop, memory, retries):
    names = ("cause", "effect", "second effect", "part", "dependant", "relative")
    ids = {name: memory.remember(name).memory.id for name in names}
    memory.link(ids["cause"], "led_to", retries)
    memory.link(retries, "led_to", ids["effect"])
    memory.link(ids["effect"], "led_to", ids["second effect"])
    memory.link(ids["part"], "part_of", retries)
    memory.link(ids["dependant"], "depends_on", retries)
    memory.link(retries, "depends_on", ids["dependant"])
    memory.link(ids["relative"], "relates_to", retries)
    shop.edit(CLIENT, "range(3)", "range(5)")

    assert memory.get(ids["second effect"]).rests_on_stale == [retries]
    assert [(each.text, each.freshness) for each in memory.stale()] == [
        ("We try three times", "stale"),
        *((name, "suspect") for name in names[1:5]),
    ]
    memory.confirm(retries)
    assert memory.stale() == []


def test_confirming_a_suspect_memory_holds_until_the_code_changes_again(shop, memory, retries):
    effect = memory.remember("Orders carry a key").memory.id
    memory.link(retries, "led_to", effect)
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert memory.confirm(effect).freshness == "fresh"
    shop.edit(CLIENT, "range(5)", "range(1)")
    assert memory.get(effect).freshness == "suspect"


def test_confirm_accepts_todays_code_beside_the_old(shop, memory, retries):
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert memory.confirm(retries).freshness == "fresh"
    shop.git("checkout", ".")
    assert memory.stale() == []
    shop.write({CLIENT: None})
    assert verdict(memory, retries) == ("stale", "gone")
    memory.confirm(retries)
    assert verdict(memory, retries) == ("fresh", "gone")


def test_events_summaries_and_retired_memories_never_go_stale(shop, memory, retries):
    for kind in ("event", "summary"):
        memory.remember("Worked on send()", kind=kind)
    memory.forget(retries)
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert memory.stale() == []


def test_a_stale_memory_is_labelled_and_ranked_lower_but_not_hidden(shop, memory):
    memory.remember("The pool retries 3 times", about=[f"{CLIENT}::Pool"])
    memory.remember("The sender retries 3 times", about=[f"{CLIENT}::send"])
    shop.edit(CLIENT, "range(3)", "range(5)")
    found = memory.recall("retries")
    assert texts(found) == ["The pool retries 3 times", "The sender retries 3 times"]
    assert found.hits[1].memory.freshness == "stale"


def test_auto_stale_can_be_turned_off(shop, retries, monkeypatch):
    monkeypatch.setenv("YAAD_GIT_AUTO_STALE", "false")
    shop.edit(CLIENT, "range(3)", "range(5)")
    assert verdict(Yaad.open(shop.root), retries) == ("fresh", "unknown")


def test_it_works_with_no_commits_and_with_no_git(repo, tmp_path):
    plain = tmp_path / "plain"
    plain.mkdir()
    for root in (repo.root, plain):
        (root / "a.py").write_text("def load_all():\n    return 1\n")
        memory = Yaad.open(root)
        added = memory.remember("load_all returns one").memory
        (root / "a.py").write_text("def load_all():\n    return 2\n")
        assert verdict(memory, added.id) == ("stale", "changed")
