import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta

import pytest
from support import eventually, files_containing, texts

from yaad import Link, NotFound, Yaad
from yaad.model.kinds import CLAIM_KINDS
from yaad.write.ledger import writing


def claims(memory):
    return {(each.kind, each.text) for each in memory.memories(kinds=CLAIM_KINDS)}


def say(memory, *lines, role="user", session="one"):
    return [memory.observe(session, line, role=role).id for line in lines]


def ran(memory, session, *commands, outcome="success"):
    for command in commands:
        memory.observe(session, command, action="run", outcome=outcome)


def test_what_was_stated_becomes_a_memory_that_cites_its_event(shop, memory):
    (event,) = say(memory, "Fix the test. From now on, describe_request must not log bodies.")
    say(
        memory,
        "We decided on Postgres for the queue",
        "I prefer small commits",
        "以后提交前一律先跑测试",
    )
    say(memory, "Done. The root cause was a stale DNS cache.", role="agent")
    done = memory.consolidate()
    assert claims(memory) == {
        ("convention", "describe_request must not log bodies."),
        ("decision", "We decided on Postgres for the queue"),
        ("preference", "I prefer small commits"),
        ("convention", "提交前一律先跑测试"),
        ("bug", "The root cause was a stale DNS cache."),
    }
    rule = next(each for each in done.added if "bodies" in each.text)
    assert (rule.derived, rule.derived_from, rule.confidence) == (True, [event], 0.6)
    assert rule.anchors[0].symbol == "describe_request"
    again = memory.consolidate()
    assert (done.events, again.events, again.added, again.links) == (5, 0, [], [])


def test_chatter_questions_and_passing_instructions_become_nothing(memory):
    say(
        memory,
        "Should we always use tabs?",
        "Never mind, use the other file",
        "Always do it like this one",
        "Don't commit just yet",
        "Maybe we use Redis later",
        "Please rename the helper and run the tests",
        "Look at this:\n```\nNever call close() twice\n```",
    )
    say(memory, "Always happy to help with the rest", "I'll read the config now", role="agent")
    for session in "abc":
        say(
            memory, "Run the tests and fix the failures", "All the tests are green", session=session
        )
        ran(memory, session, "pytest\n2 failed", outcome="failure")
    memory.consolidate()
    assert claims(memory) == set()


def test_what_recurs_becomes_a_fact_or_a_bug_once(memory):
    heard = [
        "The staging database is read-only on Sundays",
        "Staging database is read-only on Sundays",
    ]
    for session, line in zip("abcd", heard * 2, strict=True):
        say(memory, line, session=session, role="agent")
        ran(memory, session, "make docs\nsphinx-build: command not found", outcome="failure")
        memory.consolidate()
        assert len(claims(memory)) == (2 if session in "cd" else 0)
    assert {kind for kind, _ in claims(memory)} == {"fact", "bug"}


def test_a_change_of_mind_retires_only_what_was_derived(memory):
    own = memory.remember("Always squash merges", kind="convention", role="user").memory
    say(memory, "Always use tabs in Makefiles")
    memory.consolidate()
    say(memory, "Never use tabs in Makefiles", "Never squash merges")
    done = memory.consolidate()
    assert texts(memory.memories(status="superseded")) == ["Always use tabs in Makefiles"]
    assert (memory.get(own.id).status, done.conflicts) == ("active", 1)
    assert texts(memory.review()[0].memories) == ["Never squash merges", own.text]


def test_the_known_is_not_added_and_the_turned_down_does_not_return(memory):
    known = memory.remember("Always sign release tags", role="agent").memory
    say(memory, "Always sign release tags", "Never deploy on Fridays")
    (friday,) = memory.consolidate().added
    assert [each.what for each in memory.get(known.id).evidence] == ["echoed"]
    memory.forget(friday.id)
    say(memory, "Never deploy on Fridays", session="two")
    assert memory.consolidate().added == []


def test_steps_that_succeed_three_times_become_a_skill(memory):
    steps = ["make build", "make migrate", "make release"]
    for session in "abcd":
        ran(memory, session, f"touch {session}", steps[0], "git status", *steps[1:])
        memory.consolidate()
        assert [each.steps for each in memory.skills()] == ([steps] if session in "cd" else [])
    for target in ("web", "api", "worker"):
        memory.observe("e", f"Deployed {target}", action="deploy", outcome="success")
    memory.consolidate()
    assert memory.skill("deploy").steps == ["Deployed web", "Deployed api", "Deployed worker"]


def test_skills_are_stored_and_fetched_by_name(repo, memory):
    memory.store_skill("Release", ["test", "tag\nand sign"], description="Ship a version")
    found = memory.skill("release")
    assert (found.name, found.description) == ("Release", "Ship a version")
    assert found.steps == ["test", "tag\nand sign"]
    repo.yaad("skill", "add", "release", "only push")
    assert [each["steps"] for each in repo.json("skill", "list")] == [["only push"]]
    with pytest.raises(NotFound, match="Did you mean release"):
        memory.skill("relase")


def test_links_are_inferred_only_on_shared_ground_and_stay_removed(shop, memory):
    send = ["shop/client.py::send"]
    spec, decision, *_ = (
        each.memory.id
        for each in memory.remember_many(
            [
                {"text": "Calls are idempotent", "kind": "spec", "about": send},
                {"text": "Calls carry a key", "kind": "decision", "about": send},
                {"text": "Calls are logged", "kind": "convention"},
                {"text": "Calls charged twice", "kind": "bug", "about": send},
                *({"text": f"Rule {n}", "kind": "convention", "about": send} for n in "vwxyz"),
            ]
        )
    )
    links = memory.consolidate().links
    assert [(e.relation, e.target, e.inferred) for e in links if e.relation != "relates_to"] == [
        ("part_of", spec, True)
    ] * 3
    assert all(
        Counter(end for each in links for end in (each.source, each.target))[e.source] <= 3
        for e in links
    )
    memory.unlink(decision, "part_of", spec)
    memory.revise(decision, "Calls carry one key")
    assert all(link.source != decision for link in memory.consolidate().links)


def test_a_cause_that_an_earlier_release_guessed_is_not_followed(shop, memory):
    bug = memory.remember("Fonts were blurry", kind="bug").memory.id
    decision = memory.remember("Orders carry a key", about=["shop/client.py::send"]).memory.id
    with writing(memory._journals, "project") as ledger:
        ledger.link(Link(bug, "led_to", decision, 0.5, "", inferred=True))
    assert texts(memory.recall("why do orders carry a key")) == ["Orders carry a key"]
    assert memory.why("shop/client.py::send").causes == []


def test_a_summary_labels_the_quotations_that_the_code_has_outrun(shop, memory):
    tries = memory.remember("Requests get 3 tries", about=["shop/client.py::send"], topic="http")
    for text in ("Requests are signed", "Requests are logged"):
        memory.remember(text, topic="http")
    memory.consolidate()
    shop.edit("shop/client.py", "range(3)", "range(5)")
    label = f"- Requests get 3 tries [refuted: {tries.memory.id[:8]}]"
    (summary,) = memory.mental_models()
    assert [line for line in summary.text.splitlines() if "[" in line] == [label]
    assert summary.text in texts(memory.recall("http requests", kinds=["summary"]))
    assert label in shop.yaad("overview").stdout
    assert texts(memory.stale()) == ["Requests get 3 tries"]
    shop.git("checkout", ".")
    assert "[" not in memory.mental_models()[0].text


def test_conflicts_that_a_batch_skipped_are_found(memory):
    between = [f"Shelf {n}" for n in range(600)]
    memory.remember_many(
        {"text": t} for t in ["The timeout is 30s", *between, "The timeout is 60s"]
    )
    assert memory.consolidate().conflicts == 1
    assert texts(memory.review()[0].memories) == ["The timeout is 60s", "The timeout is 30s"]


def test_mental_models_quote_their_sources_and_never_outlive_them(shop, memory):
    facts = [
        "The cache holds sessions",
        "The cache holds rendered pages",
        "The cache holds hunter2",
    ]
    ids = [memory.remember(text).memory.id for text in [*facts, "The cache holds quotas"]]
    for kind in ("convention", "decision", "task"):
        memory.remember(f"One {kind} on httpx" if kind == "task" else f"Our {kind}", kind=kind)
    memory.consolidate()
    project, cluster = memory.mental_models()
    assert "Stack: python, httpx\nConventions:\n- Our convention" in project.text
    assert sorted(cluster.derived_from) == sorted(ids)

    memory.remember("Sessions live in cookies", supersedes=ids[0])
    assert "holds sessions" not in "".join(texts(memory.memories()))
    memory.consolidate()
    assert "holds quotas" in memory.mental_models()[1].text
    memory.forget(ids[2], purge=True)
    assert files_containing("hunter2", shop.root / ".git") == []
    memory.remember("The cache holds tokens")
    memory.consolidate()
    assert "holds tokens" in memory.mental_models()[1].text


def test_forward_intent_names_ready_tasks_and_co_changed_files_until_it_expires(
    shop, memory, monkeypatch
):
    for n in range(3):
        shop.commit({"shop/client.py": f"A = {n}\n", "deploy.yaml": f"replicas: {n}\n"})
    memory.index()
    ready, later = (memory.remember(t, kind="task").memory.id for t in ("Add jitter", "Ship it"))
    memory.link(later, "depends_on", ready)
    memory.observe("one", "Edited the client", action="edit", files=["shop/client.py"])
    memory.consolidate()
    assert memory.forward_intent().text.splitlines() == [
        "Task: Add jitter",
        "Often changed with the files lately edited: deploy.yaml",
    ]
    assert "## Likely next\n- Often changed" in memory.context().text
    memory.update_task(ready, "done")
    assert memory.forward_intent() is None
    memory.consolidate()
    assert "Ship it" in memory.forward_intent().text
    in_four_days = int((datetime.now() + timedelta(days=4)).timestamp() * 10**9)
    monkeypatch.setattr("time.time_ns", lambda: in_four_days)
    assert memory.forward_intent() is None
    assert [each.key for each in memory.gc()] == ["outlook"]


def test_nothing_starves_or_runs_twice_across_batches_kills_and_workspaces(repo, memory):
    events = [{"text": f"Step {n}", "kind": "event", "role": "user"} for n in range(1200)]
    events[-1]["text"] = events[3]["text"] = "Never force-push to main"
    memory.remember_many(events)
    other = Yaad.open(repo.root, workspace="other")
    say(other, "Always lint before pushing")
    die = "import os, yaad; yaad.Yaad.open(progress=lambda *_: os._exit(9)).consolidate()"
    assert subprocess.run([sys.executable, "-c", die], cwd=repo.root).returncode == 9
    assert memory.consolidate().events == 700
    assert claims(memory) == {("convention", "Never force-push to main")}
    assert texts(other.consolidate().added) == ["Always lint before pushing"]


def test_the_end_of_a_session_and_the_worker_consolidate(repo, memory):
    say(memory, "Never force-push to main")
    repo.yaad("hook", "session-end", stdin='{"session_id": "one"}')
    eventually(lambda: claims(memory))
    say(memory, "Always lint before pushing")
    command = [sys.executable, "-m", "yaad", "worker", "--interval", "1"]
    with subprocess.Popen(command, cwd=repo.root) as worker:
        try:
            eventually(lambda: len(claims(memory)) == 2)
        finally:
            worker.terminate()


def test_fragments_make_nothing_and_long_names_stop_nothing(memory):
    for said in (
        *("**Convention: **", "Going forward:", "From now on, do the following:"),
        *("Never seen that error before.", "Never noticed the flag.", "以后再说吧，先不管"),
    ):
        memory.observe("one", said, role="user")
    assert memory.consolidate().added == []
    for number in range(3):
        memory.observe("one", f"Step {number}", action="ship " * 100, outcome="success")
        memory.remember(f"Widget {number}", topic="w" * 1000)
    assert "skill" in [each.kind for each in memory.consolidate().added]


def test_what_recurs_is_worded_only_from_events_that_it_cites(memory):
    said = [f"The queue is drained {x}" for x in ("by cron", "at night", "in batches")]
    for text in said:
        memory.remember(text, kind="event")
    memory.remember("The queue is drained", kind="event", private=True)
    memory.remember("The queue is drained hourly", kind="event", scope="session")
    (fact,) = memory.consolidate().added
    assert fact.text in said
