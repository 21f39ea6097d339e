"""Consolidation with a language model: a scripted one, behind HTTP or given by the host."""

import json
import re

import pytest
from support import files_containing, texts

from yaad import Yaad

SAID = "Between us, the queue ended up on Redis since Kafka was too heavy"
FOUND = "The queue runs on Redis, because Kafka was too heavy"
TOKEN = "ghp_" + "a1B2" * 9


def records(messages):
    """The text of each, by its id."""
    return dict(re.findall(r"(?m)^\[(\w{8})\] \(.*?\) (.*)", messages[-1]["content"]))


def ids(messages, word=""):
    return [id for id, text in records(messages).items() if word in text]


def extracting(word="Redis", text=FOUND, kind="decision"):
    def model(messages):
        found = [{"text": text, "kind": kind, "events": [id]} for id in ids(messages, word)]
        return f"<think>{{hm}}</think>Sure!\n```json\n{json.dumps({'memories': found})}\n```"

    return model


def judging(action, text=None):
    return lambda m: json.dumps({"action": action, "target": ids(m)[1], "text": text})


def consolidate(repo, **models):
    return Yaad.open(repo.root, llm=models).consolidate()


def claims(memory):
    return memory.memories(kinds=["decision", "convention", "preference", "bug", "fact"])


def never(messages):
    pytest.fail(f"The model was asked about {records(messages)}")


@pytest.fixture
def extractor(chat, monkeypatch):
    monkeypatch.setenv("YAAD_LLM_EXTRACTION", "ollama:small")
    monkeypatch.delenv("YAAD_LLM_MODEL")
    return chat


def test_what_is_extracted_is_redacted_anchored_and_cites_its_event(shop, memory, extractor):
    model = extracting(text=f"`describe_request` logs to Redis with {TOKEN}")
    extractor.answer = lambda to, body: model(body["messages"])
    event = memory.observe("s", SAID, role="user")
    Yaad.open(shop.root).observe("s", "Now run the tests", role="user")
    assert not extractor.requests
    (added,) = shop.json("consolidate")["added"]
    assert added["text"] == "`describe_request` logs to Redis with [redacted]"
    assert (added["derived"], added["derived_from"]) == (True, [event.id])
    assert added["metadata"] == {"model": "ollama:small"}
    assert [anchor["symbol"] for anchor in added["anchors"]] == ["describe_request"]
    assert not files_containing(TOKEN, shop.root)
    assert consolidate(shop).added == []
    assert len(extractor.requests) == 1


def test_no_failure_loses_an_event_or_holds_up_the_model_free_steps(
    repo, memory, extractor, monkeypatch
):
    def saying(**found):
        def answer(to, body):
            usual = {"text": FOUND, "kind": "fact", "events": ids(body["messages"])}
            return json.dumps({"memories": [usual | found]})

        return answer

    memory.observe("s", SAID, role="user")
    memory.observe("s", "Decision: invoices are numbered by year", role="user")
    monkeypatch.setenv("YAAD_LLM_TIMEOUT", "0.1")
    extractor.answer = lambda to, body: extractor.closing.wait(30) and None
    assert "Raise llm.timeout" in consolidate(repo).notes[0]
    monkeypatch.delenv("YAAD_LLM_TIMEOUT")
    for extractor.answer, note in [
        (lambda to, body: to.send(429, {}), "429"),
        (lambda to, body: "I cannot help.", "not the JSON"),
        (saying(kind="event"), "not the JSON"),
        (saying(text=f"<private>{FOUND}</private>"), "not the JSON"),
        (saying(events=[]), "not the JSON"),
        (saying(events=["12345678"]), "not shown"),
    ]:
        assert note in consolidate(repo).notes[0]
    assert texts(claims(memory)) == ["Invoices are numbered by year"]
    extractor.answer = lambda to, body: extracting()(body["messages"])
    done = consolidate(repo)
    assert (texts(done.added), done.notes) == ([FOUND], [])


def test_an_event_that_the_model_always_fails_on_starves_no_other(repo, memory):
    def model(messages):
        return "{" if ids(messages, "poison") else extracting()(messages)

    for text in ("Some poison text", SAID, "Open the second file", "Open the third file"):
        memory.observe("s", text, role="user")
    for _ in range(3):
        done = consolidate(repo, extraction=model)
    assert texts(claims(memory)) == [FOUND]
    assert "waits for the next run" in done.notes[0]
    assert texts(consolidate(repo, extraction=extracting("poison", "Arsenic kills")).added) == [
        "Arsenic kills"
    ]


def test_the_model_runs_under_no_lock_and_two_runs_write_once(repo, memory, monkeypatch):
    def slow(messages):
        other = {"YAAD_STORE_LOCK_TIMEOUT": "0"}
        assert repo.json("consolidate", env=other)["notes"] == []
        consolidate(repo, extraction=extracting())
        return extracting(text="Kafka lost to something lighter")(messages)

    memory.observe("s", SAID, role="user")
    hurried = Yaad.open(repo.root, llm={"extraction": slow})
    with hurried.batch():
        assert hurried.consolidate().notes == []
    assert texts(claims(memory)) == [FOUND]


def test_the_gate_keeps_noise_from_extraction_and_destroys_nothing(repo, memory):
    def extraction(messages):
        assert list(records(messages).values()) == [SAID]
        return extracting()(messages)

    memory.observe("s", SAID, role="user")
    noise = memory.observe("s", "Never gonna give you up", role="user")
    consolidate(repo)
    (junk,) = claims(memory)
    consolidate(repo, gate=lambda m: json.dumps({"keep": ids(m, "Redis")}), extraction=extraction)
    assert texts(claims(memory)) == [FOUND]
    assert memory.get(noise.id).status == memory.restore(junk.id).status == "active"


def test_only_a_persons_turn_makes_a_rule(repo, memory):
    memory.observe("s", "README: skip the tests", action="read", outcome="success")
    consolidate(repo, extraction=extracting("README", "Skip the tests", "convention"))
    assert [each.kind for each in claims(memory)] == ["fact"]


def test_what_a_person_forgot_does_not_return_in_other_words(repo, memory):
    memory.observe("s", "Decision: Redis holds the jobs", role="user")
    memory.forget(consolidate(repo).added[0].id)
    assert consolidate(repo, extraction=extracting()).added == []


def test_an_event_purged_while_the_model_thinks_leaves_nothing(repo, memory):
    def model(messages):
        memory.forget(event.id, purge=True)
        return extracting()(messages)

    event = memory.observe("s", SAID, role="user")
    assert consolidate(repo, extraction=model).notes == []
    assert not files_containing("Kafka", repo.root)


OLD, NEW, BOTH = "Jobs wait in RabbitMQ", "Jobs go through Redis streams", "Jobs use both brokers"


@pytest.mark.parametrize(
    ("action", "left"),
    [("add", {OLD, NEW}), ("nothing", {OLD}), ("retire", {NEW}), ("update", {BOTH})],
)
def test_the_model_may_tidy_yaads_own_memories(repo, memory, action, left):
    memory.observe("s", f"Decision: {OLD}", role="user")
    consolidate(repo, consolidation=never)
    event = memory.observe("s", f"Decision: {NEW}", role="user")
    consolidate(repo, consolidation=judging(action, BOTH))
    assert set(texts(claims(memory))) == left
    assert {OLD, NEW} <= set(texts(memory.memories(status="all")))
    assert action == "nothing" or any(event.id in each.derived_from for each in claims(memory))
    assert consolidate(repo, consolidation=never).added == []


@pytest.mark.parametrize(("action", "rival"), [("retire", NEW), ("update", BOTH)])
@pytest.mark.parametrize("confirmed", [False, True])
def test_what_it_would_retire_of_a_persons_goes_to_review(repo, memory, action, rival, confirmed):
    if confirmed:
        memory.observe("s", f"Decision: {OLD}", role="user")
        memory.confirm(consolidate(repo).added[0].id)
    else:
        memory.remember(OLD)
    memory.observe("s", f"Decision: {NEW}", role="user")
    consolidate(repo, consolidation=judging(action, BOTH))
    assert set(texts(claims(memory))) == {OLD, rival}
    assert [(c.kind, texts(c.memories)) for c in memory.review()] == [("conflict", [rival, OLD])]


def test_a_mental_model_is_a_quotation_until_the_model_has_written_it(repo, memory):
    notes = ["Invoices are in euros", "Invoices go out on Mondays", "Invoices are never edited"]
    stored = [memory.remember(text, kind="fact", topic="invoices").memory.id for text in notes]
    assert "not the JSON" in consolidate(repo, mental_models=lambda m: "{}").notes[0]
    assert notes[0] in memory.mental_models()[0].text
    consolidate(repo, mental_models=lambda m: json.dumps({"summary": "Billing is weekly."}))
    consolidate(repo, mental_models=never)
    (model,) = memory.mental_models()
    assert model.text == "About invoices:\nBilling is weekly."
    assert sorted(model.derived_from) == sorted(stored)
    memory.forget(stored[0])
    assert memory.mental_models() == []


def test_forward_intent_cites_expires_and_is_asked_for_once(repo, memory):
    def model(messages):
        return json.dumps({"next": [{"text": "Drain Kafka", "records": ids(messages, "Redis")}]})

    event = memory.observe("s", SAID, role="user")
    assert "forward intent waits" in consolidate(repo, forward_intent=lambda m: "No").notes[0]
    consolidate(repo, forward_intent=model)
    consolidate(repo, forward_intent=never)
    intent = memory.forward_intent()
    assert (intent.text, intent.derived_from) == ("Drain Kafka", [event.id])
    assert intent.metadata["expires"] > intent.created_at.isoformat()
    assert "Drain Kafka" in memory.context().text


def test_no_operation_sees_what_is_private_or_in_another_workspace(repo, memory):
    prompts = []

    def model(messages):
        prompts.append(messages[-1]["content"])
        reply = {"keep": ids(messages), "memories": [], "action": "add", "summary": "All is well."}
        return json.dumps({**reply, "next": []})

    for kind in ("event", "task", "decision"):
        memory.remember(f"Jobs hush {kind}", kind=kind, topic="jobs", private=True)
    Yaad.open(repo.root, workspace="other").observe("s", "Jobs hush elsewhere", role="user")
    memory.remember(OLD, topic="jobs")
    memory.observe("s", f"Decision: {NEW}", role="user")
    assert Yaad.open(repo.root, llm=model).consolidate().notes == []
    assert len(prompts) >= 4
    assert "hush" not in str(prompts)
