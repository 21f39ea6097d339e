"""Belief, review, strength and topics."""

from datetime import datetime, timedelta

import pytest
from support import texts

from yaad import InvalidInput, Yaad


def old(days, text, **more):
    return {"text": text, "at": datetime.now() - timedelta(days=days), **more}


def ids(memory, *notes):
    return [each.memory.id for each in memory.remember_many(notes)]


def test_feedback_changes_confidence_and_show_gives_the_evidence(repo, memory):
    id = memory.remember("Builds take ten minutes").memory.id
    verdicts = ("helpful", "outdated", "wrong")
    assert [memory.feedback(id, v, note="timed it").confidence for v in verdicts] == [
        0.85,
        0.425,
        0.043,
    ]
    assert "wrong: timed it (tester, just now)" in repo.yaad("show", id).stdout
    assert "Builds" not in memory.context().text
    assert memory.revise(id, "Builds take two minutes").confidence == 0.8
    assert "Builds" in memory.context().text
    with pytest.raises(InvalidInput, match="helpful"):
        memory.feedback(id, "meh")


def test_agreement_counts_once_and_a_contest_while_it_stands(memory):
    roles = ("agent", "agent", "user", "user")
    said = [memory.remember("Use tabs", role=role).memory for role in roles]
    assert [each.confidence for each in said] == [0.8, 0.8, 0.9, 0.9]
    rival = memory.remember("Do not use tabs").memory
    assert (memory.get(said[0].id).confidence, rival.confidence) == (0.75, 0.8)
    memory.unlink(rival.id, "contradicts", said[0].id)
    assert memory.get(said[0].id).confidence == 0.9


@pytest.fixture
def untidy(shop, memory):
    memory.remember("Use tabs")
    memory.remember("Do not use tabs")
    memory.remember("Three tries", about=["shop/client.py::send"])
    shop.edit("shop/client.py", "range(3)", "range(5)")
    memory.feedback(memory.remember("Staging is in Dublin").memory.id, "wrong")
    memory.remember("Invoices are rendered by the worker", tags=["pdf"], about=["deploy.yaml"])
    memory.remember("The worker renders invoices")
    ids(memory, old(200, "The office printer jams"), old(200, "Pinned and old", pinned=True))
    return memory


def test_review_lists_each_concern_with_commands_that_settle_it(shop, untidy):
    concerns = shop.json("review")
    assert [each["kind"] for each in concerns] == [
        "conflict",
        "stale",
        "doubted",
        "duplicate",
        "silent",
    ]
    for concern in concerns:
        shop.yaad(*next(iter(concern["remedies"].values())).split()[1:])
    assert untidy.review() == []


def test_review_asks_and_merging_keeps_history_tags_and_anchors(shop, untidy):
    shop.yaad("review", "--ask", stdin="b\nr\nFive tries\nf\nx\n1\nq\n")
    assert [each.kind for each in untidy.review()] == ["silent"]
    (merged,) = [each for each in untidy.memories() if "invoices" in each.text.lower()]
    assert (merged.tags, merged.anchors[0].path) == (["pdf"], "deploy.yaml")
    assert texts(untidy.history(merged.id)) == ["Invoices are rendered by the worker", merged.text]


def test_a_paraphrase_is_a_likely_duplicate_by_meaning(model, memory):
    memory.remember("Passwords are hashed with argon2")
    memory.remember("User passwords get hashed using argon2")
    assert [each.kind for each in memory.review()] == ["duplicate"]


def test_strength_fades_with_age_grows_with_use_and_spares_pins(memory):
    month, year, pin = ids(memory, old(30, "Alpha"), old(365, "Beta"), old(365, "Pin", pinned=True))
    assert [round(memory.strength(id), 2) for id in (month, year, pin)] == [0.5, 0.16, 1]
    memory.recall("beta")
    assert (round(memory.strength(year), 2), memory.get(year).confidence) == (1.16, 0.8)


def test_gc_expires_only_faded_events_and_session_scope(memory, monkeypatch):
    kept = [old(900, kind, kind=kind) for kind in ("fact", "skill", "decision")]
    kept += [old(5, "young", kind="event"), old(90, "used", kind="event")]
    kept += [old(90, "pinned", kind="event", pinned=True)]
    ids(memory, *kept, old(90, "faded", kind="event"), old(2, "scratch", scope="session"))
    memory.recall("used")
    assert sorted(texts(memory.gc(dry_run=True))) == ["faded", "scratch"]
    assert len(memory.memories()) == 8
    monkeypatch.setenv("YAAD_DECAY_ENABLED", "false")
    assert texts(Yaad.open(memory.root).gc()) == ["scratch"]
    assert texts(memory.gc()) == ["faded"]


def test_compaction_folds_the_weak_and_forgetting_the_summary_unfolds_them(
    shop, memory, monkeypatch
):
    weak = [
        old(200, f"The {name} host was slow", topic="ci") for name in ("amber", "blue", "coral")
    ]
    spared = [old(200, "A rule", kind="convention", topic="ci"), old(9, "Young", topic="ci")]
    spared += [old(200, "Anchored", about=["deploy.yaml"], topic="ci")]
    ids(memory, *weak, *spared)
    monkeypatch.setenv("YAAD_MEMORY_MAX_MEMORIES", "5")
    assert "yaad compact" in Yaad.open(shop.root).consolidate().notes[0]
    assert [(each.id, len(each.folded)) for each in memory.compact(dry_run=True)] == [(None, 3)]
    (made,) = memory.compact()
    assert {each.status for each in made.folded} == {"archived"}
    assert made.id in [hit.memory.id for hit in memory.recall("coral host").hits]
    memory.forget(made.id)
    assert {memory.get(each.id).status for each in made.folded} == {"active"}
    (again,) = memory.compact()
    memory.forget(again.folded[0].id, purge=True)
    assert {memory.get(each.id).status for each in again.folded[1:]} == {"active"}


def test_topics_have_a_size_a_share_a_centre_and_neighbours(repo, memory):
    ids(
        memory,
        {"text": "Tokens expire hourly", "topic": "Auth", "role": "user"},
        {"text": "Tokens in Redis expire with sessions", "tags": ["auth"], "role": "agent"},
        {"text": "Sessions are kept in Redis", "topic": "auth", "role": "agent"},
        old(400, "Faxes are retried", topic="fax"),
    )
    auth, fax = memory.topics()
    assert (auth.name, auth.size, round(auth.user_share, 2), auth.related) == (
        "auth",
        3,
        0.33,
        ["redis"],
    )
    assert auth.central.text == "Tokens in Redis expire with sessions"
    assert (auth.silent, fax.user_share, memory.topic("Redis").size) == (False, None, 2)
    assert [each["name"] for each in repo.json("topics", "--silent")] == ["fax"]


def test_a_forgotten_event_leaves_the_summary_of_its_sessions_summary(memory, monkeypatch):
    for name in ("hunter2", "pages", "fees"):
        memory.start_session(name, task=f"Look into {name}")
        memory.end_session(name)
    monkeypatch.setattr("yaad.curation.expiry.WEAK", 100)
    assert "hunter2" in memory.compact()[0].text
    memory.forget(memory.replay("hunter2")[0].id)
    assert sorted(texts(memory.memories(kinds=["summary"]))) == [
        "Asked: Look into fees",
        "Asked: Look into pages",
    ]


def test_a_private_memory_is_not_merged_into_a_shared_one(memory):
    shared = memory.remember("Invoices are sent nightly by the billing job").memory.id
    private = memory.remember("The billing job sent invoices nightly", private=True).memory.id
    assert memory.review() == []
    with pytest.raises(InvalidInput, match="private"):
        memory.merge(shared, private)
