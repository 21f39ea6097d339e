"""An agent is asked to go on only when there is reason, and once for each."""

import pytest
from hooked import CLIENT, RETRIES, SESSION
from support import texts

from yaad import Yaad, configure
from yaad.engine import Backstage

POSTS = "send() always returns the response"


def put_in_doubt(shop):
    shop.edit(CLIENT, "    return response", "    if dry:\n        exit()\n    return response")


def test_it_lists_the_refuted_then_the_doubtful_with_their_grounds(shop, memory, agent, retries):
    memory.remember(POSTS, about=[f"{CLIENT}::send"])
    agent("start")
    put_in_doubt(shop)
    assert "if dry" in agent("edit")
    assert agent("stop") == ""
    agent.refutes()
    asked = agent("stop")
    assert asked.index(RETRIES) < asked.index("range(5)") < asked.index(POSTS)
    assert f'"action": "settle", "memories": [{{"id": "{retries[:8]}"' in asked
    assert agent("prompt") == agent("edit") == agent("stop") == ""


def test_it_finishes_the_check_of_a_command_whose_hook_did_not(shop, agent, retries, monkeypatch):
    agent("start")
    shop.edit(CLIENT, "range(3)", "range(5)")
    with monkeypatch.context() as patch:
        patch.delattr(Backstage, "restock")
        payload = agent.payload("success", tool_input={"command": "./patch.sh"})
        told, error = agent.send(payload, "post-tool", "--host", agent.host)
    assert not told and "restock" in error
    assert RETRIES in agent("stop")


def test_of_many_it_lists_a_few(memory, agent, retries):
    about = [f"{CLIENT}::send"]
    memory.remember_many({"text": f"{RETRIES} for shop {n}x", "about": about} for n in "abcdefgh")
    agent.refutes()
    asked = agent("stop")
    assert asked.count(RETRIES) == 5 and "And 4 more" in asked and agent("stop") == ""


@pytest.mark.parametrize("how", ["revise", "confirm", "forget", "undo"])
def test_it_is_silent_about_what_was_settled_or_undone(shop, memory, agent, retries, how):
    assert RETRIES in agent.refutes()
    if how == "undo":
        shop.edit(CLIENT, "range(5)", "range(3)")
    else:
        getattr(memory, how)(retries, **{"text": "send() tries 5 times"} if how == "revise" else {})
    assert agent("stop") == ""


def test_a_memory_that_was_revised_and_refuted_again_is_asked_about_again(
    shop, memory, agent, retries
):
    agent.refutes()
    assert agent("stop")
    memory.revise(retries, text="send() tries 5 times")
    shop.edit(CLIENT, "range(5)", "range(7)")
    assert "tries 5 times" in agent("edit") and "tries 5 times" in agent("stop")


@pytest.mark.parametrize("who", ["the user", "another session", "another branch"])
def test_it_is_silent_about_what_others_changed(shop, agent, retries, who):
    agent("start")
    if who == "another session":
        agent.refutes(session="other")
    else:
        shop.edit(CLIENT, "range(3)", "range(5)")
    if who == "the user":
        agent("prompt")
    if who == "another branch":
        shop.commit()
        assert agent.runs("git pull && make test") == ""
    assert agent.runs("make test") == agent("stop") == ""


def test_it_suggests_forgetting_only_the_users_own(shop, memory, agent, retries):
    shop.git("config", "user.name", "someone else")
    theirs = Yaad.open(shop.root).remember("The pool holds 4", about=[f"{CLIENT}::Pool.size"])
    shop.git("config", "--unset", "user.name")
    shop.edit(CLIENT, "return 4", "return 8")
    agent("edit")
    asked = agent("stop")
    assert theirs.memory.text in asked and "forget" not in asked
    agent.refutes()
    assert f'"forget" if {retries[:8]} no longer' in agent("stop")


def test_a_correction_is_asked_for_unless_something_was_remembered(memory, agent, retries):
    for prompt in ("No thanks, that's all", "Is there no test for this?", "Stop the server"):
        agent("prompt", prompt=prompt)
    assert agent("stop") == ""
    agent("prompt", prompt="No, use uv here and never pip")
    assert "The user corrected you" in agent("stop") and agent("stop") == ""
    agent("prompt", prompt="That's wrong: amounts are in cents")
    memory.remember("Amounts are in cents", role="agent")
    assert agent("stop") == ""


def test_a_repeated_failure_that_was_overcome_is_asked_for(agent, retries):
    for step in ("failure", "success", "failure", "failure"):
        agent(step)
        assert agent("stop") == ""
    agent.runs("DB=local make test -j2")
    assert "failed repeatedly" in agent("stop") and agent("stop") == ""


@pytest.mark.parametrize(
    ("host", "wrapped"),
    [
        ("gemini", "{}"),
        ("cursor", "{}"),
        ("claude", "Stop hook feedback:\n{}"),
        ("codex", '<hook_prompt hook_run_id="stop:0">{}</hook_prompt>'),
    ],
)
def test_its_words_are_not_recorded_as_the_users(memory, agent, retries, host, wrapped):
    agent.host = host
    agent("prompt", prompt="No, make it five")
    agent.refutes()
    assert agent("prompt", prompt=wrapped.format(agent("stop"))) == agent("stop") == ""
    said = [each for each in memory.replay(SESSION) if each.role == "user"]
    assert texts(said) == ["No, make it five"]


def test_it_does_not_ask_when_it_cannot_keep_count_or_is_turned_off(shop, agent, retries):
    assert RETRIES in agent.refutes(session="") and agent("stop", session="") == ""
    agent("edit")
    configure("hooks.ask_at_stop", False, path=shop.root, user=True)
    assert agent("stop") == ""


def test_what_may_be_a_rule_is_put_to_the_agent_once(agent, memory, retries):
    agent("start")
    agent("prompt", prompt="Tidy the fixtures. Please don't mock the database in tests.")
    asked = agent("stop", last_assistant_message="The fixtures are tidy.")
    [proposal] = [each for each in memory.memories() if each.proposed]
    assert f"Don't mock the database in tests. ({proposal.id[:8]}; proposed)" in asked
    assert agent("stop") == agent("end") == ""
    brief = agent("start", session="next")
    assert "Done: The fixtures are tidy." in brief and proposal.id[:8] not in brief
    assert agent("stop", session="next") == ""


def test_what_the_agent_has_kept_in_its_own_words_is_not_put_to_it(agent, memory, retries):
    agent("prompt", prompt="Please don't mock the database in tests.")
    memory.remember("Tests use a real database, never a mock", role="agent")
    assert agent("stop") == ""
    agent("end")
    assert not any(each.proposed for each in memory.memories())


def test_a_cure_is_given_when_its_failure_returns(agent, retries):
    noise = "collecting tests\n" * 400
    error = f"Exit code 1\n{noise}E   OperationalError: Connection refused\n{noise}"
    for session in "abc":
        agent("start", session=session)
        told = agent.runs("pytest", "failure", error=error, session=session)
        assert ("docker compose up -d db" in told) == (session == "c")
        for command in ("docker compose up -d db", "pytest"):
            agent.runs(command, session=session)
        agent("end", session=session)
