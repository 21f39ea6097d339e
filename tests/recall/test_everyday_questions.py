"""Words that steer recall, used as plain words."""

from datetime import datetime, timedelta

from support import texts

ANSWERS = {
    "requirements.txt": "Pin every version in requirements.txt",
    "today()": "Never call date.today() in billing",
    "firewall rules": "The firewall rules live in Terraform",
    "admin": "The admin panel needs a VPN",
    "recent files menu": "The recent files menu keeps ten entries",
    "how do deploys go through staging today?": "Deploys go through staging and need approval",
    "API version 2023-10-16": "Payments are on API version 2023-10-16",
    "how do I get the previous page": "Requests for the previous page use a cursor",
    "提交之前要运行什么": "提交之前要运行单元测试",
}
DECOYS = [
    {"text": "Notes go in todo.txt or notes.txt"},
    {"text": "Always log firewall changes"},
    {"text": "Staging has a new banner"},
    {"text": "The lunch menu is pinned", "author": "admin"},
    {"text": "The API has a version header", "at": datetime(2023, 10, 16, 12)},
]
REPLACED = {
    "The previous page is fetched by offset": "how do I get the previous page",
    "提交之前要运行检查": "提交之前要运行什么",
}


def test_a_cue_that_is_only_a_word_steers_nothing(memory):
    earlier = datetime.now() - timedelta(days=60)
    stored = memory.remember_many({"text": text, "at": earlier} for text in ANSWERS.values())
    ids = {query: each.memory.id for query, each in zip(ANSWERS, stored, strict=True)}
    memory.remember_many(DECOYS)
    for text, query in REPLACED.items():
        memory.link(ids[query], "supersedes", memory.remember(text, at=earlier).memory.id)
    assert {query: texts(memory.recall(query))[0] for query in ANSWERS} == ANSWERS
    assert texts(memory.recall("anything by admin")) == ["The lunch menu is pinned"]


def test_any_path_alone_answers_from_a_store_of_one(memory):
    assert memory.recall("admin panel").hits == []
    memory.remember("The admin panel needs a VPN")
    for path in ("bm25", "graph", "recency"):
        (hit,) = memory.recall("admin panel", using=[path]).hits
        assert list(hit.ranks) == [path]


def test_a_greeting_is_kept_when_asked_and_an_event_is_recalled_until_forgotten(memory):
    assert memory.remember("hi").outcome == "added"
    memory.observe("monday", "Rotated the staging certificate", action="rotate", outcome="success")
    (hit,) = memory.recall("staging certificate").hits
    assert hit.memory.kind == "event"
    memory.forget(hit.memory.id)
    assert (memory.recall("staging certificate").hits, texts(memory.memories())) == ([], ["hi"])
