import math
from datetime import datetime, timedelta

import pytest
from support import texts

from yaad import InvalidInput, Yaad

BACKGROUND = [
    "Staging runs in Frankfurt",
    "Invoices are rendered as PDF by a worker",
    "The client library is generated from the OpenAPI document",
    "Logs are kept for thirty days",
    "Feature flags live in the settings table",
]


@pytest.fixture
def stocked(memory):
    memory.remember_many([{"text": text} for text in BACKGROUND])
    return memory


def test_all_four_paths_rank_a_hit(model, shop, stocked):
    stocked.remember("client.py retries failed requests", kind="decision")
    found = stocked.recall("what retries in shop/client.py?")
    assert set(found.hits[0].ranks) == {"bm25", "vector", "graph", "recency"}
    assert (texts(found)[0], found.notes) == ("client.py retries failed requests", [])


@pytest.mark.parametrize("asking", ["how many", "how often", "how long", "how much"])
def test_the_code_is_offered_only_until_a_memory_answers(repo, stocked, asking):
    repo.commit({"errors.py": f"def {asking[4:]}_redirects():\n    return 20\n"})
    assert "errors.py::" in stocked.recall(f"{asking} redirects?").notes[-1]
    stocked.remember("A client follows 20 redirects")
    assert "errors.py::" not in str(stocked.recall(f"{asking} redirects?").notes)


def test_the_graph_ranks_only_what_an_edge_reached_and_alone_keeps_its_seeds(stocked):
    rule = stocked.remember("Uploads are scanned for viruses").memory.id
    assert "graph" not in stocked.recall("uploads").hits[0].ranks
    scanner = stocked.remember("ClamAV runs beside the worker").memory.id
    stocked.link(rule, "depends_on", scanner)
    hits = stocked.recall("uploads").hits
    assert [("graph" in hit.ranks, bool(hit.via)) for hit in hits] == [(False, False), (True, True)]
    assert [hit.memory.id for hit in stocked.recall("uploads", using=["graph"]).hits] == [
        rule,
        scanner,
    ]


def test_a_score_is_the_fused_sum_times_the_named_factors(stocked):
    stocked.feedback(stocked.remember("Logs go to Loki").memory.id, "helpful")
    hits = stocked.recall("where do logs go").hits
    assert "confidence" in hits[0].factors
    assert [hit.score for hit in hits] == pytest.approx(
        [hit.fused * math.prod(hit.factors.values()) for hit in hits]
    )


def test_a_saved_weight_counts_against_its_default(repo, stocked, monkeypatch):
    def fused(weight):
        monkeypatch.setenv("YAAD_SEARCH_BM25_WEIGHT", weight)
        with Yaad.open(repo.root) as memory:
            return [hit.fused for hit in memory.recall("logs", using=["bm25"]).hits]

    (usual,) = stocked.recall("logs", using=["bm25"]).hits
    assert (fused("0.1"), fused("0.3"), fused("0")) == (
        [usual.fused],
        [pytest.approx(3 * usual.fused)],
        [],
    )


def test_vectors_find_a_paraphrase_that_shares_no_word(model, stocked):
    stocked.remember("Passwords are hashed with argon2")
    found = stocked.recall("how are user credentials encrypted?")
    assert texts(found)[0] == "Passwords are hashed with argon2"
    assert "bm25" not in found.hits[0].ranks


def test_a_why_question_reaches_a_cause_that_shares_no_word(stocked):
    root = stocked.remember("Our provider throttles in the evening").memory.id
    cause = stocked.remember("The gateway drops connections under load").memory.id
    decision = stocked.remember("The client retries three times").memory.id
    stocked.link(root, "led_to", cause)
    stocked.link(decision, "caused_by", cause)

    found = stocked.recall("why does the client retry?")
    hits = {hit.memory.id: hit for hit in found.hits}
    assert found.intent == "why"
    assert {hit.memory.id for hit in found.hits[:2]} == {decision, cause}
    assert [(edge.source, edge.target) for edge in hits[root].via] == [
        (cause, decision),
        (root, cause),
    ]
    assert cause not in [hit.memory.id for hit in stocked.recall("why retry?", using=["bm25"]).hits]


def test_a_query_that_names_code_finds_what_is_anchored_there(shop, stocked):
    stocked.remember("Bodies stay out of the log", about=["shop/client.py::describe_request"])
    (hit,) = stocked.recall("describe_request", using=["graph"]).hits
    assert (hit.via[0].relation, hit.via[0].target) == (
        "touches",
        "shop/client.py::describe_request",
    )


def test_a_period_in_the_query_picks_the_memories_of_that_time(stocked):
    now = datetime.now()
    stocked.remember("Upgraded the database", at=now - timedelta(days=1))
    stocked.remember("Upgraded the cache", at=now - timedelta(days=40))
    stocked.remember("Upgraded the proxy", at=now)
    assert texts(stocked.recall("what was upgraded yesterday?"))[0] == "Upgraded the database"
    assert texts(stocked.recall("what happened yesterday?")) == ["Upgraded the database"]


def test_without_the_model_three_paths_run_and_the_result_says_so(shop, tmp_path):
    offline = {
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_OFFLINE": "1",
        "YAAD_EMBEDDINGS_PROVIDER": "local",
    }
    assert "when you are online" in shop.yaad("init", "--no-hooks", env=offline).stderr
    shop.yaad("remember", "The client retries", env=offline)
    found = shop.json("recall", "retry", env=offline)
    assert len(found["hits"]) == 1
    assert "yaad init" in found["notes"][0]


def test_memories_stored_without_the_model_get_vectors_later(repo, memory, request):
    memory.remember("Passwords are hashed with argon2")
    request.getfixturevalue("model")
    assert Yaad.open(repo.root).recall("password hashing", using=["vector"]).hits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": ""}, "empty"),
        ({"query": "x", "limit": 0}, "whole number"),
        ({"query": "x", "using": ["magic"]}, "bm25, vector"),
        ({"query": "x", "kinds": ["idea"]}, "Unknown kind"),
    ],
)
def test_bad_arguments_are_explained(memory, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        memory.recall(**arguments)


def test_reading_never_creates_a_journal(shop, memory, tmp_path):
    assert memory.recall("anything").hits == memory.stale() == memory.memories() == []
    assert memory.impact("shop/client.py").files
    assert not memory.is_in_use
    (tmp_path / "plain").mkdir()
    assert Yaad.open(tmp_path / "plain").context().omitted == 0
    assert list((tmp_path / "plain").iterdir()) == []
