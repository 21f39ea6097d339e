"""What yaad learns from sessions by itself, and what it leaves to whoever can judge."""

from datetime import UTC, datetime, timedelta

import pytest
from support import clock_ahead, texts

from yaad.hosts.tools import call_tool
from yaad.model.kinds import CLAIM_KINDS

LIKELY = [
    "Please don't mock the database in tests",
    "We're moving the queue to SQS",
    "Staging is rebuilt from a snapshot every Sunday",
    "Put each new endpoint under /v1, never at the root",
]
SURE = ["Stop using pip, this project uses uv", "All timestamps must be stored in UTC"]
JUNK = [
    "Always the same error, ugh.",
    "Note that the build is red",
    "Remember that CI is down",
    "The login page crashes on a plus sign",
    "Don't push yet",
]


def work(memory, session, *steps):
    """`> ` is a prompt, `< ` a reply, `! ` a failure, `~ ` an edit, and any other a command."""
    for step in steps:
        sign, rest = step[:2], step[2:]
        if sign in ("> ", "< "):
            memory.observe(session, rest, role="user" if sign == "> " else "agent")
        elif sign == "~ ":
            memory.observe(session, f"edit {rest}", action="edit", outcome="success", files=[rest])
        else:
            text, outcome = (rest, "failure") if sign == "! " else (step, "success")
            memory.observe(session, text, role="agent", action="run", outcome=outcome)


def concerns(memory, kind):
    return [each for each in memory.review(limit=100) if each.kind == kind]


def test_only_the_unmistakable_enters_the_brief_and_the_likely_outlasts_gc(memory):
    work(memory, "one", *(f"> {each}" for each in [*LIKELY, *SURE, *JUNK]))
    memory.consolidate()
    with clock_ahead(120):
        memory.gc()
        assert memory.memories(kinds=["event"]) == []
        brief = memory.context().text
        assert [each for each in [*LIKELY, *SURE, *JUNK] if each[8:] in brief] == SURE
        assert len(memory.memories(kinds=CLAIM_KINDS)) == len(LIKELY + SURE)
        assert len(concerns(memory, "proposed")) == len(LIKELY)
        assert memory.recall("mock the database").hits[0].memory.proposed


@pytest.mark.parametrize(
    ("said", "dropped"),
    [
        ("Don't edit anything under gen/, it is overwritten by each build", ""),
        ("Prices are always whole cents, never floats", ""),
        ("Don't rename the old migrations, they run in production", ""),
        ("Don't edit anything under gen/", ", thanks"),
        ("Don't edit anything under gen/", ", that one is broken"),
    ],
)
def test_a_statement_keeps_its_reason_and_drops_a_passing_remark(memory, said, dropped):
    work(memory, "one", f"> {said}{dropped}")
    memory.consolidate()
    assert texts(memory.memories(kinds=CLAIM_KINDS)) == [said]


def test_a_proposal_enters_the_brief_once_repeated_or_settled(memory):
    work(memory, "one", *(f"> {each}" for each in LIKELY))
    memory.consolidate()
    work(memory, "two", "> Again: don't mock the database in tests")
    memory.consolidate()
    waiting = {
        each.memories[0].text[:3]: each.memories[0].id for each in concerns(memory, "proposed")
    }
    old = memory.remember("Jobs wait in RabbitMQ", kind="decision").memory.id
    rulings = [
        {"id": waiting["We'"], "action": "revise", "text": "Jobs wait in SQS", "supersedes": old},
        {"id": waiting["Sta"], "action": "confirm"},
        {"id": waiting["Put"], "action": "forget"},
    ]
    assert not call_tool(memory, "update", {"action": "settle", "memories": rulings}).is_error
    assert {
        memory.get(id).text for id in memory.context().ids if memory.get(id).kind != "summary"
    } == {
        "Don't mock the database in tests",
        "Jobs wait in SQS",
        LIKELY[2],
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We decided to use Redis for the queue", "We're moving the queue to SQS"),
        ("Let's use WeasyPrint for the PDFs", "We switched to Playwright for rendering PDFs"),
        ("We use Jest", "We're dropping Jest"),
    ],
)
def test_a_change_of_mind_in_other_words_retires_the_guess_and_outranks_its_event(memory, old, new):
    for session, said in (("one", old), ("one", "We use Sentry for alerts"), ("two", new)):
        work(memory, session, f"> {said}")
        memory.consolidate()
    assert sorted(texts(memory.memories(kinds=["decision"]))) == sorted(
        ["We use Sentry for alerts", new]
    )
    assert old not in memory.context().text
    found = texts(memory.recall(old))
    assert found.index(new) < found.index(old)


def test_a_new_decision_is_shown_with_the_earlier_ones_on_its_subject(memory):
    for text in ("Background jobs go through a Redis queue", "We use Sentry for alerts"):
        memory.remember(text, kind="decision")
    result = memory.remember("We chose SQS as the queue, because it survives a failover")
    assert texts(result.similar + result.conflicts) == ["Background jobs go through a Redis queue"]


def test_a_procedure_has_parameters_and_the_name_of_its_request(memory):
    requests = ("Cut release 1.4.0 please", "Time to release 1.5.0", "Prepare the 2.0.0 release")
    chores = ("Rename the helper", "Why is the page slow", "Speed up the export")
    for number, (request, chore) in enumerate(zip(requests, chores, strict=True)):
        version = next(word for word in request.split() if word[0].isdigit())
        steps = f"npm version {version}", "git status", f"npm run build && git tag v{version}"
        work(memory, f"r{number}", f"> {request}", *steps, "~ CHANGES.md", "npm publish")
        work(memory, f"c{number}", f"> {chore}", "uv sync", "alembic upgrade head", "ruff check .")
        memory.consolidate()
    [skill] = memory.skills()
    assert "release" in skill.name.lower()
    assert skill.steps == [
        "npm version <version>",
        "npm run build",
        "git tag v<version>",
        "npm publish",
    ]


def test_a_cure_is_kept_only_for_the_same_failure(memory):
    for number, module in enumerate(("yaml", "toml", "attrs")):
        refused = (
            f"! pytest tests/t{number}.py\nE OperationalError: port 543{number}: Connection refused"
        )
        work(memory, f"a{number}", refused, "docker ps", "docker compose up -d db", "pytest")
        missing = f"! pytest\nModuleNotFoundError: No module named '{module}'"
        work(memory, f"b{number}", missing, f"uv add {module}", "pytest")
        work(memory, f"c{number}", "! pytest\nassert 1 == 2", "~ a.py", "make docs", "pytest")
        memory.consolidate()
    [cure] = memory.memories(kinds=["bug"])
    assert "Connection refused" in cure.text and cure.text.endswith(
        "run `docker compose up -d db`."
    )


def test_a_hand_over_says_what_was_done_decided_and_left(memory):
    work(
        memory,
        "one",
        "> Send invoices from a queue. We decided to use Redis for the queue.",
        "! pytest tests/test_queue.py::test_retry\n1 failed",
        "! npm run build\nCannot find module",
        "> Change of plan. We're moving the queue to SQS.",
        "pytest -q",
        "< The worker sends invoices. Retries are still missing.",
    )
    assert memory.end_session("one").summary.splitlines()[2:] == [
        "Done: The worker sends invoices.",
        "Decided: We're moving the queue to SQS.",
        "Left: Retries are still missing.",
        "Still failing: npm run build Cannot find module",
    ]


@pytest.mark.parametrize(
    ("failed", "passed", "is_mended"),
    [
        ("pytest tests/a/test_b.py -x", "uv run pytest tests/a/", True),
        ("go test ./pkg/queue -run TestRetry", "go test ./...", True),
        ("npx vitest run src/a.test.ts", "npm test", True),
        ("pytest", "pytest tests/test_a.py", False),
        ("pytest tests/test_b.py", "pytest -k refunds", False),
        ("mypy", "pytest", False),
    ],
)
def test_a_wider_run_clears_a_failure_and_a_narrower_does_not(memory, failed, passed, is_mended):
    work(memory, "one", f"! {failed}\n1 failed", passed)
    assert ("Still failing" not in memory.end_session("one").summary) == is_mended


def test_why_follows_a_given_cause_and_the_failure_behind_a_lesson(shop, memory):
    work(
        memory, "one", "! pytest\nTimeoutError: the gateway timed out", "~ shop/client.py", "pytest"
    )
    bug = memory.remember("The gateway times out under load", kind="bug").memory.id
    memory.remember("Staging is in Dublin")
    rule = shop.json(
        "remember", "We make 3 attempts", "--about", "shop/client.py::send", "--caused-by", bug[:8]
    )
    other = memory.remember("Calls are signed", about=["shop/client.py::send"]).memory.id
    links = {(each.source, each.relation, each.target) for each in memory.consolidate().links}
    assert (other, "relates_to", rule["memory"]["id"]) in links
    with clock_ahead(120):
        memory.gc()
        assert [text[:11] for text in texts(memory.why("shop/client.py::send").causes)] == [
            "The gateway",
            "pytest\nTime",
        ]


def test_one_rule_in_six_wordings_is_one_line_and_one_concern(shop, memory):
    wordings = [
        "Use pnpm, not npm",
        "Always use pnpm instead of npm",
        "We use pnpm",
        "Install dependencies with pnpm",
        "pnpm is the package manager",
        "Please use pnpm rather than yarn",
    ]
    apart = ["Use Redis for the cache", "Use Redis for the queue", "Never use pnpm in Docker"]
    memory.remember_many({"text": text, "kind": "convention"} for text in wordings + apart)
    for brief in (memory.context().text, memory.context(task="use pnpm").text):
        assert sum(f"- {each} (" in brief for each in wordings) == 1
    assert all(each in memory.context().text for each in apart)
    [group] = memory.review()
    assert sorted(texts(group.memories)) == sorted(wordings)
    shop.yaad(*group.remedies["keep the first"].split()[1:])
    assert (memory.review(), len(memory.memories())) == ([], 4)


def test_a_value_that_changed_twice_is_one_dated_chain(shop, memory):
    for text in ("The client is async", "The client signs requests"):
        memory.remember(text, topic="client")
    for month, value in enumerate((30, 60, 90), 1):
        at = datetime(2026, month, 9, tzinfo=UTC)
        memory.remember(f"The client timeout is {value} seconds", topic="client", at=at)
        memory.consolidate()
        assert sum(each.text.count("timeout") for each in memory.mental_models()) == 1
    assert "90" in memory.mental_models()[0].text
    [chain] = concerns(memory, "conflict")
    assert '30 seconds" (2026-01-09), then "The client timeout is 60' in chain.reason
    assert [each.newer_rivals for each in chain.memories][:2] == [[], [chain.memories[0].id]]
    assert "which is newer" in memory.context().text
    shop.yaad("review", "--ask", stdin="a\nq\n")
    assert concerns(memory, "conflict") == []


def test_recall_and_ask_turn_to_the_code_when_no_memory_answers(repo, memory):
    repo.commit({"auth.py": "def verify_password(given, hash):\n    return given == hash\n"})
    memory.remember("Invoices are PDFs")
    question = "how does password verification work"
    assert "auth.py::verify_password" in memory.recall(question).notes[-1]
    assert "auth.py" not in "".join(memory.recall("how does the moon work").notes)
    memory.remember("Password verification compares hashes")
    assert "auth.py" not in "".join(memory.recall(question).notes)


@pytest.mark.parametrize("signal", ["age", "use", "helpful", "co_recall"])
def test_each_signal_decides_a_near_tie(memory, signal):
    at = datetime.now(UTC) - timedelta(400 * (signal == "age"))
    lead = (
        memory.remember("Export job: nightly export").memory.id if signal == "co_recall" else None
    )
    memory.remember("The export job writes one alpha file for each of our many customers", at=at)
    second = memory.remember(
        "The export job writes one omega file for each of our many big customers"
    ).memory.id
    if signal == "helpful":
        memory.feedback(second, "helpful")
    for _ in range(3 * (signal in ("use", "co_recall"))):
        memory.recall("omega nightly" if lead else "omega")
        if lead:
            memory.recall("alpha")
    hits = [each for each in memory.recall("export job").hits if each.memory.id != lead]
    assert (hits[0].memory.id, hits[0].ranks["bm25"] > hits[1].ranks["bm25"]) == (second, True)


def test_topics_count_what_was_said_and_filters_narrow(shop, memory):
    memory.remember("The queue retries twice", topic="queue", tags=["ops"], role="agent")
    work(memory, "one", "> Never purge the queue", "> Rename the queue worker")
    [derived] = [each for each in memory.consolidate().added if each.kind == "convention"]
    assert (derived.topic, memory.topic("queue").user_share) == ("queue", 0.75)
    assert texts(memory.recall("queue", role="agent")) == ["The queue retries twice"]
    assert [each["text"] for each in shop.json("list", "--tag", "OPS")] == [
        "The queue retries twice"
    ]
    assert len(memory.memories(topic="queue")) == 4
    with clock_ahead(10):
        assert [len(memory.topics(days=days)) for days in (7, 14)] == [2, 0]
