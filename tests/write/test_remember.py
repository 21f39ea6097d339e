from datetime import UTC, datetime

import pytest
from support import texts

from yaad import CycleError, InvalidInput, NotFound, Yaad


def test_every_field_comes_back_after_reopening(shop, memory):
    given = {
        "kind": "spec",
        "tags": ["http", "Retries"],
        "topic": "network",
        "key": "retries",
        "pinned": True,
        "author": "the agent",
        "role": "agent",
        "session": "monday",
        "source": "adr/1",
        "metadata": {"nested": {"list": [1, None, "é"]}},
        "private": True,
    }
    text = 'A "quoted", multi-line\ntext with \\ and 模板 and $param'
    at = datetime(2020, 1, 2, 3, 4, 5, 6, tzinfo=UTC)
    added = memory.remember(text, about=["shop/client.py::send"], at=at, **given).memory

    (listed,) = Yaad.open(shop.root / "shop").memories()
    assert listed == added == memory.get(added.id[:6])
    assert {name: getattr(listed, name) for name in given} == given
    assert (listed.text, listed.created_at, listed.status) == (text, at, "active")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We chose SQLite because it needs no server", "decision"),
        ("Never log request bodies", "convention"),
        ("The importer crashes on empty files", "bug"),
        ("TODO: move the cron job", "task"),
        ("I prefer short commit messages", "preference"),
        ("How to release: tag, then push", "skill"),
        ("Staging runs in Frankfurt", "fact"),
    ],
)
def test_the_kind_is_guessed_from_the_wording(memory, text, kind):
    assert memory.remember(text).memory.kind == kind


def test_a_duplicate_merges_its_tags_anchors_and_pin(shop, memory):
    first = memory.remember("Orders are never deleted", tags=["orders"]).memory
    again = memory.remember(
        "orders  are never deleted.", tags=["data"], about="deploy.yaml", pinned=True
    )
    assert (again.outcome, again.memory.id) == ("duplicate", first.id)
    assert (again.memory.tags, again.memory.pinned) == (["orders", "data"], True)
    assert [anchor.path for anchor in again.memory.anchors] == ["deploy.yaml"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"text": "The column is userId"}, {"text": "The column is userid"}),
        ({"text": "Listen on port 8080"}, {"text": "Listen on port 8081"}),
        ({"text": "Use tabs", "kind": "convention"}, {"text": "Use tabs", "kind": "decision"}),
        ({"text": "Use tabs", "key": "a"}, {"text": "Use tabs", "key": "b"}),
        ({"text": "Use tabs"}, {"text": "Use tabs", "scope": "user"}),
        ({"text": "Tests ran", "kind": "event"}, {"text": "Tests ran", "kind": "event"}),
    ],
)
def test_these_are_not_duplicates(memory, one, other):
    memory.remember(**one)
    assert memory.remember(**other).outcome == "added"


def test_supersedes_and_key_retire_the_older_memory(memory):
    jest = memory.remember("We use Jest").memory
    vitest = memory.remember("We use Vitest", supersedes=jest.id[:8], key="runner")
    node = memory.remember("We use node:test", key="runner")
    assert (vitest.outcome, node.outcome) == ("replaced", "replaced")
    assert texts(memory.memories()) == ["We use node:test"]
    assert memory.get(jest.id).superseded_by == [vitest.memory.id]
    assert memory.remember("We use Jest", key="runner").memory.id != jest.id


def test_superseding_what_is_already_superseded_names_the_successor(memory):
    jest = memory.remember("We use Jest").memory
    vitest = memory.remember("We use Vitest", supersedes=jest.id).memory
    assert memory.remember("We use Vitest", supersedes=jest.id).outcome == "duplicate"
    with pytest.raises(InvalidInput, match=vitest.id[:8]):
        memory.remember("We use Mocha", supersedes=jest.id)
    assert len(memory.memories(status=None)) == 2


def test_a_source_gives_one_memory_whose_text_can_change(memory):
    first = memory.remember("Deploys run on Fridays", source="notes/1").memory
    assert memory.remember("Deploys run on Fridays", source="notes/1").outcome == "duplicate"
    changed = memory.remember("Deploys run on Mondays", source="notes/1").memory
    assert (changed.id, changed.version, changed.text) == (first.id, 2, "Deploys run on Mondays")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use tabs", "Do not use tabs"),
        ("timeout is 30s", "timeout is 60s"),
        ("Prefer pnpm over npm", "Prefer npm over pnpm"),
        ("auth.py logs emails", "auth.py no longer logs emails"),
        ("Use requests", "Use httpx instead of requests"),
    ],
)
def test_a_contradiction_is_stored_and_reported(memory, old, new):
    memory.remember(old)
    assert texts(memory.remember(new).conflicts) == [old]
    assert [len(each.conflicts_with) for each in memory.memories()] == [1, 1]


def test_a_different_claim_about_the_same_subject_is_no_conflict(memory):
    first = memory.remember("auth.py uses JWT").memory
    assert memory.remember("auth.py no longer logs emails").conflicts == []
    assert memory.get(first.id) == first


def test_a_paraphrase_is_reported_and_never_merged(model, memory):
    memory.remember("Database migrations run automatically on deploy")
    result = memory.remember("DB migrations are run automatically when we deploy")
    assert (result.outcome, len(result.similar), result.conflicts) == ("added", 1, [])


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("describe_request hides the body", ["shop/client.py::describe_request"]),
        ("send() and Pool.size matter", ["shop/client.py::send", "shop/client.py::Pool.size"]),
        ("`pay` in checkout.py is slow", ["shop/checkout.py::pay"]),
        ("Bump VERSION on release", ["shop/client.py::VERSION"]),
        ("See shop/client.py::send.", ["shop/client.py::send"]),
        ("Replicas are set in deploy.yaml.", ["deploy.yaml"]),
        ("We send mail when people pay", []),
        ("Nothing is in __init__.txt or https://example.com/deploy.yaml", []),
    ],
)
def test_code_named_in_the_text_is_anchored(shop, memory, text, anchors):
    assert [anchor.target for anchor in memory.remember(text).memory.anchors] == anchors


def test_an_ambiguous_symbol_is_anchored_only_with_its_file(shop, memory):
    shop.write({"shop/mail.py": "def send(): ..."})
    assert memory.remember("send() retries").memory.anchors == []
    (anchor,) = memory.remember("send() in mail.py retries").memory.anchors
    assert anchor.target == "shop/mail.py::send"


def test_libraries_and_names_become_entities(shop, memory):
    added = memory.remember("we call httpx and keep carts in Redis").memory
    assert sorted(added.entities) == ["httpx", "redis"]


def test_a_causal_cycle_is_refused_with_its_path(memory):
    a, b, c = (memory.remember(text).memory.id for text in ("one", "two", "three"))
    memory.link(a, "led_to", b)
    memory.link(c, "caused_by", b)
    with pytest.raises(CycleError, match=f"{c} → {a} → {b} → {c}"):
        memory.link(c, "led_to", a)
    assert memory.link(c, "part_of", a).relation == "part_of"
    memory.link(a, "depends_on", b)
    assert memory.link(b, "depends_on", a).relation == "depends_on"


def test_an_unknown_relation_is_a_label_unless_it_is_a_near_miss(memory):
    a, b = (memory.remember(text).memory.id for text in ("one", "two"))
    link = memory.link(a, "inspired", b)
    assert (link.relation, link.label) == ("relates_to", "inspired")
    with pytest.raises(InvalidInput, match="Did you mean supersedes"):
        memory.link(a, "supercedes", b)


def test_a_forgotten_memory_leaves_every_answer(shop, memory):
    added = memory.remember("Three retries", about=["shop/client.py"], pinned=True).memory
    memory.forget(added.id)
    assert memory.recall("retries").hits == memory.impact("shop/client.py").memories == []
    assert "retries" not in memory.context().text
    assert texts(memory.memories(status="archived")) == ["Three retries"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"text": " \n"}, InvalidInput, "empty"),
        ({"text": None}, InvalidInput, "Give a string"),
        ({"text": "a\0b"}, InvalidInput, "NUL"),
        ({"text": "\udcff"}, InvalidInput, "UTF-8"),
        ({"text": "x", "kind": "idea"}, InvalidInput, "decision, convention"),
        ({"text": "x", "at": "today"}, InvalidInput, "datetime"),
        ({"text": "x", "metadata": {"a": object()}}, InvalidInput, "JSON"),
        ({"text": "x", "supersedes": "ffff"}, NotFound, "yaad list"),
        ({"text": "x", "about": ["shop/clint.py"]}, NotFound, "Did you mean shop/client.py"),
        ({"text": "x", "about": ["shop/client.py::sned"]}, NotFound, "Did you mean send"),
        ({"text": "x", "about": ["deploy.yaml::replicas"]}, NotFound, "whole file"),
        ({"text": "x", "about": ["*.rs"]}, NotFound, "No file matches"),
        ({"text": "x", "about": ["../home/.gitconfig"]}, InvalidInput, "outside the project"),
        ({"text": "x", "about": ["deploy.yaml"], "scope": "user"}, InvalidInput, "no anchors"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(shop, memory, arguments, error, message):
    with pytest.raises(error, match=message):
        memory.remember(**arguments)
    assert not memory.is_in_use


def test_a_link_out_of_the_project_cannot_be_anchored(shop, memory, scratch_home):
    (shop.root / "escape").symlink_to(scratch_home / ".gitconfig")
    with pytest.raises(InvalidInput, match="outside the project"):
        memory.remember("x", about=["escape"])
