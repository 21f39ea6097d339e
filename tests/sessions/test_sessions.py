import pytest
from support import files_containing, texts

from yaad import InvalidInput, NotFound, Yaad


@pytest.fixture
def worked(shop, memory):
    """A session that asked, edited, failed, learned and left a task, and has not ended."""
    memory.start_session("monday", task="Make the client retry on time-outs")
    memory.observe("monday", "Read checkout.py", action="read", files=["shop/checkout.py"])
    memory.observe(
        "monday", "Edited client.py", action="edit", files=[shop.root / "shop/client.py"]
    )
    memory.observe("monday", "pytest tests\n1 failed", action="run", outcome="failure")
    memory.remember("Only idempotent calls are retried", kind="decision", session="monday")
    memory.remember("Add jitter to the back-off", kind="task")
    return memory


def test_ending_summarises_and_the_next_brief_hands_over(worked):
    ended = worked.end_session("monday")
    assert ended.summary.splitlines() == [
        "Asked: Make the client retry on time-outs",
        "Decided: Only idempotent calls are retried",
        "Still failing: pytest tests 1 failed",
        "Touched: shop/client.py",
        "Noted: 1 decision, 1 open task",
    ]
    assert texts(ended.learned) == ["Only idempotent calls are retried"]
    assert (texts(ended.open_tasks), ended.events) == (["Add jitter to the back-off"], 4)
    (summary,) = worked.memories(kinds=["summary"])
    assert summary.derived
    assert {*texts(ended.learned + ended.open_tasks)} < {
        *texts(worked.subgraph(summary.id).memories)
    }
    assert "## Previous session\n- Asked: Make the client retry" in worked.context().text
    assert worked.end_session("monday") == ended


def test_a_failure_that_later_passed_is_not_left_open(worked):
    assert worked.observe("monday", "pytest tests", action="run", outcome="success").id
    assert "Still failing" not in worked.end_session("monday").summary


def test_the_next_session_closes_one_that_died_and_one_that_lives_opens_again(worked):
    worked.start_session("tuesday")
    assert [(each.id, bool(each.ended_at)) for each in worked.sessions()] == [
        ("tuesday", False),
        ("monday", True),
    ]
    assert "Previous session" in worked.context(session="tuesday").text
    worked.observe("monday", "Now cover the upload path", role="user")
    assert worked.recap().ended_at is None
    assert "Then: Now cover the upload path" in worked.end_session("monday").summary
    assert len(worked.memories(kinds=["summary"])) == 1


def test_sessions_outlive_their_bookkeeping(shop, worked):
    summary = worked.end_session("monday").summary
    (shop.root / ".git/yaad/usage.sqlite").write_bytes(b"not a database" * 100)
    (session,) = worked.sessions()
    assert (session.summary, bool(session.ended_at)) == (summary, True)


def test_an_empty_session_leaves_no_memory(memory):
    assert memory.start_session().id
    assert not memory.is_in_use
    memory.remember("Staging runs in Frankfurt")
    memory.start_session("idle")
    assert memory.end_session("idle").summary == ""
    assert len(memory.memories()) == 1


def test_noise_repeats_secrets_and_our_own_output_are_dropped_with_a_reason(worked):
    brief = worked.context(budget=150).text
    said = {
        "Ok, thanks!": "noise",
        "  ": "noise",
        "好的": "noise",
        "Make the client retry on time-outs": "a repeat",
        "ghp_" + "aB3x" * 9: "nothing but a secret",
        brief: "yaad's own output",
        brief[:120]: "yaad's own output",
    }
    assert {text: worked.observe("monday", text, role="user").dropped for text in said} == said
    assert worked.observe("other", "Make the client retry on time-outs", role="user").id
    kept = worked.observe("monday", f"{brief}\nPlease fix the upload", role="user")
    assert worked.get(kept.id).text == "Please fix the upload"
    with pytest.raises(InvalidInput, match="own output"):
        worked.remember(brief)


def test_what_is_forgotten_or_purged_leaves_the_handover_too(shop, worked):
    worked.end_session("monday")
    asked, *_, decision, _ = worked.replay("monday")
    worked.forget(decision.id)
    assert "idempotent" not in worked.context().text
    worked.forget(asked.id)
    assert "time-outs" not in worked.context().text + "".join(texts(worked.replay("monday")))
    worked.forget(asked.id, purge=True)
    assert files_containing("time-outs", shop.root / ".git") == []
    worked.observe("monday", "One more thing", role="user")
    assert worked.end_session("monday").ended_at


def test_working_memory_belongs_to_its_session(memory):
    memory.remember("The repro needs port 8123", scope="session", session="one")
    assert "## Working memory\n- The repro" in memory.context(session="one").text
    assert "8123" not in memory.context(session="two").text
    memory.end_session("one")
    assert "8123" not in memory.context().text


def test_workspaces_do_not_see_each_others_sessions(shop, worked):
    with Yaad.open(shop.root, workspace="other") as other:
        other.start_session("tuesday")
        with pytest.raises(NotFound, match="yaad session list"):
            other.replay("monday")
    assert [(each.id, each.ended_at) for each in worked.sessions()] == [("monday", None)]


def test_tasks_have_states_and_wait_for_each_other(memory):
    schema, api = (memory.remember(t, kind="task").memory.id for t in ("Schema", "Endpoint"))
    memory.link(api, "depends_on", schema)
    assert memory.update_task(schema, "in progress").state == "in_progress"
    assert [(t.state, t.waiting_for) for t in memory.tasks()] == [
        ("in_progress", []),
        ("open", [schema]),
    ]
    assert f"waits for {schema[:8]}" in memory.context().text
    memory.update_task(schema, "done")
    assert [(t.memory.id, t.waiting_for) for t in memory.tasks()] == [(api, [])]
    assert texts(memory.tasks(states=["done"])) == ["Schema"]
    assert "Schema" not in memory.context().text
    with pytest.raises(InvalidInput, match="in_progress"):
        memory.update_task(api, "later")
    with pytest.raises(InvalidInput, match="no task"):
        memory.update_task(memory.remember("A fact").memory.id, "done")


def test_the_branch_and_the_files_being_changed_choose_the_warm_tier(shop, memory):
    memory.remember("Refunds go through the ledger", kind="decision")
    memory.remember("Bodies stay unlogged", kind="decision", about=["shop/client.py::Pool"])
    memory.remember_many(
        {"text": f"Layout choice {n}", "kind": "decision", "about": ["deploy.yaml"]}
        for n in range(40)
    )
    assert not any(word in memory.context(budget=300).text for word in ("Refunds", "Bodies"))
    shop.git("switch", "--create", "fix/refund-totals")
    shop.edit("shop/client.py", "range(3)", "range(5)")
    assert all(word in memory.context(budget=300).text for word in ("Refunds", "Bodies"))


def test_a_session_from_the_command_line(shop):
    name = shop.yaad("session", "start", "--task", "Tidy the client").stdout.strip()
    edit = ("Edited it", "--action", "edit", "--file", "client.py")
    assert "Recorded" in shop.yaad("session", "observe", name, *edit, cwd="shop").stdout
    assert "Touched: shop/client.py" in shop.yaad("session", "end", name).stdout
    Yaad.open(shop.root).remember("Use tabs", kind="convention", role="user", session=name)
    replayed = shop.yaad("session", "replay", name).stdout
    assert "edit Edited it" in replayed and "convention Use tabs" in replayed
    assert [each["id"] for each in shop.json("session", "list")] == [name]
