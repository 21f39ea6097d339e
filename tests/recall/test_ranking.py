"""What recall finds, and in what order. The mechanics are in test_recall.py."""

import re
from datetime import datetime, timedelta

import pytest
from retrieval import SYSTEMS, measures, project, stored
from support import texts

from yaad import Yaad

NOW = datetime.now()


def fill(memory, *notes):
    given = [{"text": each} if isinstance(each, str) else each for each in notes]
    return [each.memory.id for each in memory.remember_many(given)]


def days_ago(days):
    return NOW - timedelta(days=days)


@pytest.fixture
def runners(memory):
    jest = memory.remember("We use Jest as the test runner", at=days_ago(30)).memory.id
    vitest = memory.remember("We use Vitest", supersedes=jest, at=days_ago(20)).memory.id
    memory.remember("We use node:test", supersedes=vitest, at=days_ago(10))
    return memory


def test_a_question_about_today_gets_only_the_last_of_a_succession(runners):
    (hit,) = runners.recall("test runner?").hits
    assert hit.memory.text == "We use node:test"
    assert texts(runners.recall("jest")) == ["We use node:test"]
    assert [link.relation for link in hit.via] == ["supersedes"] * 2
    assert runners.recall("jest", using=["bm25"]).hits == []
    assert texts(runners.recall("test runner?", as_of=days_ago(25))) == [
        "We use Jest as the test runner"
    ]


def test_a_question_about_the_past_gets_the_superseded_memory_with_its_successor(runners):
    before = runners.recall("what did we use before Vitest?").hits
    assert (before[0].memory.status, before[1].memory.text) == ("superseded", "We use Vitest")
    assert before[0].memory.superseded_by == [before[1].memory.id]
    assert texts(runners.recall("when did we stop using Jest?"))[:2] == [
        "We use Vitest",
        "We use Jest as the test runner",
    ]


def test_a_successor_s_words_find_the_memory_of_an_earlier_day(memory):
    jest = memory.remember("We use Jest", at=days_ago(30)).memory.id
    memory.remember("The test runner is Vitest", supersedes=jest, at=days_ago(20))
    assert texts(memory.recall("test runner?", as_of=days_ago(25))) == ["We use Jest"]


def test_the_past_is_searched_along_the_edges_of_its_time(memory):
    cause, effect, other = fill(memory, "Hosts went down", "The client retries", "Disks filled")
    memory.link(cause, "led_to", effect)
    then = datetime.now()
    memory.unlink(cause, "led_to", effect)
    memory.link(other, "led_to", effect)
    question = "why does the client retry?"
    assert texts(memory.recall(question, as_of=then)) == ["Hosts went down", "The client retries"]
    assert texts(memory.recall(question)) == ["Disks filled", "The client retries"]


def test_before_and_after_a_day_leave_that_day_out(memory):
    days = {"proxy": (2, 10), "cache": (3, 1), "queue": (3, 4)}
    fill(memory, *({"text": f"Upgraded {w}", "at": datetime(2025, *d)} for w, d in days.items()))
    assert texts(memory.recall("what happened before 1 March 2025?")) == ["Upgraded proxy"]
    assert texts(memory.recall("what happened after 1 March 2025?")) == ["Upgraded queue"]
    assert texts(memory.recall("upgrades before 1 March 2025"))[0] == "Upgraded proxy"


def test_a_question_in_another_script_is_answered_only_on_its_subject(model, memory):
    notes = ["Логи хранятся тридцать дней", "배포는 매주 화요일에 진행한다", "日志保留三十天"]
    fill(memory, *notes, "Миграции запускаются только ночью")
    for question in ("рецепт бананового хлеба", "바나나 빵 만드는 법", "香蕉面包的做法"):
        assert memory.recall(question).hits == []
    for question, note in zip(
        ["сколько хранят логи", "배포 언제", "日志保留多久"], notes, strict=True
    ):
        assert texts(memory.recall(question)) == [note]


@pytest.mark.parametrize(
    ("older", "newer", "query"),
    [
        ("Use tabs", "Do not use tabs", "use tabs"),
        ("timeout is 30s", "timeout is 60s", "timeout 30s"),
    ],
)
def test_of_two_that_conflict_the_newer_ranks_first(memory, older, newer, query):
    memory.remember(older)
    assert texts(memory.remember(newer).conflicts) == [older]
    assert texts(memory.recall(query)) == [newer, older]


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("模板自动转义默认开启", ["转义", "模", "为什么模板要转义"]),
        ("Use click for the CLI", ["why did we pick click over argparse back then"]),
        ("Wrap it in stream_with_context", ["streamWithContext", "stream context", "streaming"]),
        ("The café menu needs Python 3.12.1", ["cafe", "3.12", "CAFÉ"]),
        ("Settings load in src/app/config.py", ["config.py", "app/config.py", "src\\app"]),
        *((f"It says {each} here", [each]) for each in ("memory:safe", '"hi', "(python", "don't")),
        *((f"It says {each} here", [each]) for each in ("a/b.py", "AND", "%", "C++")),
    ],
)
def test_words_are_found_as_people_write_them(memory, text, queries):
    fill(memory, text, "Staging runs in Frankfurt", "C is compiled")
    assert [texts(memory.recall(query))[:1] for query in queries] == [[text]] * len(queries)


def test_intent_is_read_from_the_whole_question(memory):
    wanted = {
        "the reason for retries": "why",
        "what led to the rewrite": "why",
        "为什么要重试": "why",
        "since when do we retry": "when",
        "steps to deploy": "how",
        "如何部署": "how",
        "how many retries": "general",
        "and who decided that": "who",
        "what is a workspace": "what",
    }
    assert {query: memory.recall(query).intent for query in wanted} == wanted


def test_each_intent_follows_its_own_edges(memory, monkeypatch):
    seed, cause, needed, part = fill(
        memory, "Releases are signed", "An audit asked", "A hardware token", "Checksums too"
    )
    memory.link(cause, "led_to", seed)
    memory.link(seed, "depends_on", needed)
    memory.link(part, "part_of", seed)

    def best_neighbour(query):
        return next(hit.memory.id for hit in memory.recall(query).hits if hit.memory.id != seed)

    assert memory.recall("why are releases signed").hits[0].memory.id == cause
    assert best_neighbour("how are releases signed") == needed
    assert best_neighbour("what are signed releases") == part
    monkeypatch.setenv("YAAD_SEARCH_INTENT", "false")
    unsteered = Yaad.open(memory.root).recall("why are releases signed")
    assert (unsteered.intent, unsteered.hits[0].memory.id) == ("general", seed)


def test_the_kind_and_the_author_asked_for_are_favoured_or_listed(memory):
    fill(
        memory,
        {"text": "Uploads stall on very slow mobile links", "kind": "bug", "author": "ops"},
        {"text": "Uploads are chunked", "kind": "decision"},
        {"text": "Commits are small", "kind": "convention"},
    )
    assert texts(memory.recall("bugs in uploads"))[0].startswith("Uploads stall")
    assert texts(memory.recall("what are our conventions?")) == ["Commits are small"]
    assert texts(memory.recall("anything from ops?")) == ["Uploads stall on very slow mobile links"]


def test_who_also_names_the_committers(shop, memory):
    memory.remember("client.py retries")
    assert re.search(
        r"shop/client.py: tester \(1\)", memory.recall("who wrote client.py?").notes[-1]
    )


def test_a_month_in_the_query_beats_a_better_match_from_another_time(memory):
    march = datetime(NOW.year - 1, 3, 10)
    fill(memory, *(f"Outage {n}" for n in range(500)), {"text": "A long DNS outage", "at": march})
    assert texts(memory.recall(f"outage in March {march.year}"))[0] == "A long DNS outage"


def test_a_second_pass_runs_only_when_the_first_covers_the_query_poorly(memory):
    near, middle, far = fill(memory, "Invoices are PDFs", "A worker draws", "Fonts are bundled")
    memory.link(near, "relates_to", middle)
    memory.link(middle, "relates_to", far)
    assert "Fonts are bundled" not in texts(memory.recall("invoices"))
    assert "Fonts are bundled" in texts(memory.recall("invoices typeface"))


def test_a_hub_does_not_outrank_what_matches(memory):
    hub, *spokes = fill(memory, "The roadmap", *(f"Cache rule {w}" for w in "bcdefghjk"))
    for spoke in spokes:
        memory.link(spoke, "relates_to", hub)
    assert memory.recall("cache rule").hits[-1].memory.id == hub


def test_an_answer_beside_its_question_is_found_only_among_events(memory):
    turns = ["Which region is staging in?", "Frankfurt, since spring"]
    for kind in ("event", "decision"):
        notes = [
            {"text": text, "kind": kind, "session": kind, "at": NOW + timedelta(seconds=second)}
            for second, text in enumerate(turns)
        ]
        fill(memory, *notes)
    assert texts(memory.recall("staging region", kinds=["event"])) == turns
    assert texts(memory.recall("staging region", kinds=["decision"])) == turns[:1]


@pytest.mark.parametrize("favour", ["pin", "confirm", "use", "age", "topic", "freshness"])
def test_an_adjustment_settles_a_tie(shop, memory, favour):
    given = {"text": "Queue alpha drains in 3 tries", "at": NOW, "topic": "ops"}
    other = {
        "text": "Queue omega drains in 3 tries",
        "at": NOW + timedelta(seconds=1),
        "topic": "dev",
    }
    if favour == "age":
        other["at"] = days_ago(300)
    first, _ = fill(memory, given, {**other, "about": ["shop/client.py::send"]})
    if favour in ("pin", "confirm"):
        getattr(memory, favour)(first)
    elif favour == "use":
        for _ in range(3):
            memory.recall("alpha")
    elif favour == "freshness":
        shop.edit("shop/client.py", "range(3)", "range(5)")
    found = memory.recall("queue drains", topic="OPS" if favour == "topic" else None)
    assert found.hits[0].memory.id == first


def test_what_was_recalled_together_ranks_together(memory):
    words = ("lead first pair", "alpha pair one", "omega solo two")
    lead, companion, _ = fill(memory, *({"text": f"Queue {w}", "at": NOW} for w in words))
    memory.confirm(lead)
    for query in ["pair", "solo", "first"] * 3:
        memory.recall(query)
    first, second, third = memory.recall("queue", using=["bm25"]).hits
    assert (first.memory.id, second.memory.id) == (lead, companion)
    assert second.score > third.score * 1.02


def test_popularity_never_beats_relevance(memory, monkeypatch):
    monkeypatch.setenv("YAAD_DECAY_BOOST_ON_ACCESS", "1")
    exact = {"text": "Refund ledger entries are immutable", "at": days_ago(900)}
    fill(memory, exact, {"text": "The ledger is in Postgres", "pinned": True})
    with Yaad.open(memory.root) as boosted, boosted.batch():
        for _ in range(30):
            boosted.recall("postgres")
        assert texts(boosted.recall("refund ledger"))[0] == exact["text"]


def test_filters_apply_before_the_cut_and_echoes_do_not_crowd(memory):
    rare = {"text": "A deploy needs the migration lock held", "kind": "bug", "tags": ["db"]}
    fill(memory, {**rare, "at": days_ago(9)}, *(f"Deploy {n} finished" for n in range(900)))
    assert texts(memory.recall("deploy", kinds=["bug"])) == [rare["text"]]
    assert texts(memory.recall("deploy", tags=["DB"])) == [rare["text"]]
    assert texts(memory.recall("deploy", limit=5))[3] == rare["text"]
    assert len(memory.recall("deploy", since=days_ago(1), limit=200).hits) == 200


def test_the_project_set_is_answered_and_off_topic_questions_are_not(model):
    (collection,) = project(held_out=False)
    asked = [each.text for each in collection.questions]
    with stored(collection) as (folder, ids):
        *found, banana = SYSTEMS["yaad"](folder, {}, [*asked, "banana bread recipe"])
    figures = [
        measures(*pair, ids, set()) for pair in zip(collection.questions, found, strict=True)
    ]
    assert banana == []
    for name, least in (("first", 0.85), ("off-topic empty", 0.9)):
        values = [each[name] for each in figures if name in each]
        assert sum(values) >= least * len(values), name
