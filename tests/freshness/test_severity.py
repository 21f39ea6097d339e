"""What a change means for a claim, and the grounds that say why."""
# ruff: noqa: E501 (a case a line)

import pytest

from yaad import InvalidInput, NotFound

CLIENT = """\
import time

RETRIES = 3


def pause(attempt):
    time.sleep(0.5 * attempt)


def send(request, transport):
    log_request(request)
    for attempt in range(RETRIES):
        response = transport(request)
        if response.status == 429:
            pause(attempt)
    return response


class Pool:
    def size(self):
        return 40

    def close(self):
        for connection in self.idle:
            connection.shutdown()
"""


@pytest.fixture
def client(repo):
    repo.commit({"client.py": CLIENT})
    return repo


def after(memory, repo, text, about, old, new, path="client.py"):
    id = memory.remember(text, about=about).memory.id
    assert memory.get(id).severity is None
    repo.edit(path, old, new)
    return memory.get(id)


@pytest.mark.parametrize("count", ["3", "three"])
def test_a_constant_that_the_code_reads_refutes_the_value_stated(client, memory, count):
    found = after(
        memory, client, f"The client tries {count} times", "client.py::send", "= 3", "= 5"
    )
    assert (found.freshness, found.severity) == ("suspect", "refuted")
    (ground,) = found.grounds
    assert (ground.path, ground.line, ground.commit) == ("client.py", 3, None)
    assert (ground.before, ground.after, ground.reason) == (
        "RETRIES = 3",
        "RETRIES = 5",
        "3 is now 5",
    )

    commit = client.commit()
    assert memory.stale()[0].grounds[0].commit == commit
    memory.revise(found.id, "The client tries 5 times")
    assert memory.stale() == []
    client.edit("client.py", "= 5", "= 7")
    assert memory.stale()[0].grounds[0].reason == "5 is now 7"


def test_a_constant_in_another_file_counts(repo, memory):
    code = (
        "from limits import RETRIES\n\n\ndef send(go):\n    return [go() for _ in range(RETRIES)]\n"
    )
    repo.commit({"client.py": code, "limits.py": "RETRIES = 3\nPAGE = 50\n"})
    id = memory.remember("The client tries 3 times", about="client.py::send").memory.id
    assert memory.stale() == []
    repo.edit("limits.py", "50", "60")
    assert memory.stale() == []
    repo.edit("limits.py", "3", "4")
    assert [(each.id, each.grounds[0].path) for each in memory.stale("limits.py")] == [
        (id, "limits.py")
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "severity"),
    [
        ("The client tries 3 times", "transport):", "transport: Callable) -> Response:", "nearby"),
        ("The client tries 3 times", "log_request(request)", "trace(request)", "nearby"),
        ("It backs off on status 429", "429", "503", "refuted"),
        ("It calls `log_request` first", "log_request(", "trace(", "refuted"),
        ("It sleeps 0.5 seconds more each time", "0.5", "2.0", "refuted"),
        ("The transport gets the request as it is", "transport(request)", "transport(signed(request))", "doubtful"),
        ("It always returns a response", "    return", "    if dry:\n        exit()\n    return", "doubtful"),
        ("It does not call `trace`", "log_request(request)", "log_request(request, 1)", "nearby"),
    ],
)  # fmt: skip
def test_severity_follows_what_the_memory_says(client, memory, text, old, new, severity):
    found = after(memory, client, text, "client.py::send", old, new)
    assert found.severity == severity
    assert found.grounds[0].reason


def test_what_moved_into_a_helper_or_a_constant_is_not_refuted(client, memory):
    id = memory.remember("It backs off on status 429", about="client.py::send").memory.id
    client.edit("client.py", "== 429", "== BUSY")
    client.edit("client.py", "RETRIES = 3", "RETRIES = 3\nBUSY = 429")
    assert memory.get(id).severity != "refuted"


@pytest.mark.parametrize("about", ["client.py", "client.py::Pool"])
def test_a_wide_anchor_is_narrowed_to_the_part_spoken_of(client, memory, about):
    found = after(memory, client, "The pool's size is 40", about, "shutdown()", "abort()")
    assert (found.freshness, found.severity) == ("stale", "nearby")
    client.edit("client.py", "40", "64")
    assert [each.reason for each in memory.get(found.id).grounds] == ["40 is now 64"]


LANGUAGES = {
    "a.js": "const LIMIT = 30;\nfunction send(x) {\n  note(1);\n  return wait(x, LIMIT);\n}\n",
    "a.ts": "const LIMIT = 30;\nfunction send(x: X) {\n  note(1);\n  return wait(x, LIMIT);\n}\n",
    "a.tsx": "const LIMIT = 30;\nconst send = (x: X) => {\n  note(1);\n  return <W n={LIMIT} />;\n};\n",
    "a.go": "package a\n\nconst limit = 30\n\nfunc send(x int) int {\n\tnote(1)\n\treturn wait(x, limit)\n}\n",
    "a.rs": "const LIMIT: u32 = 30;\nfn send(x: u32) -> u32 {\n    note(1);\n    wait(x, LIMIT)\n}\n",
    "A.java": "class A {\n  static final int LIMIT = 30;\n  int send(int x) {\n    note(1);\n    return wait(x, LIMIT);\n  }\n}\n",
    "A.cs": "class A {\n  const int Limit = 30;\n  int send(int x) {\n    note(1);\n    return Wait(x, Limit);\n  }\n}\n",
    "a.kt": "const val LIMIT = 30\nfun send(x: Int): Int {\n    note(1)\n    return wait(x, LIMIT)\n}\n",
    "a.rb": "LIMIT = 30\ndef send(x)\n  note(1)\n  wait(x, LIMIT)\nend\n",
    "a.php": "<?php\nconst LIMIT = 30;\nfunction send($x) {\n  note(1);\n  return wait($x, LIMIT);\n}\n",
    "a.swift": "let limit = 30\nfunc send(x: Int) -> Int {\n    note(1)\n    return wait(x, limit)\n}\n",
    "a.scala": "object A {\n  val Limit = 30\n  def send(x: Int): Int = {\n    note(1)\n    wait(x, Limit)\n  }\n}\n",
    "a.c": "#define LIMIT 30\nint send(int x) {\n  note(1);\n  return wait(x, LIMIT);\n}\n",
    "a.cpp": "const int kLimit = 30;\nint send(int x) {\n  note(1);\n  return wait(x, kLimit);\n}\n",
    "a.lua": "local LIMIT = 30\nfunction send(x)\n  note(1)\n  return wait(x, LIMIT)\nend\n",
    "a.sh": 'LIMIT=30\nsend() {\n  note 1\n  wait_for "$1" "$LIMIT"\n}\n',
}  # fmt: skip


def test_every_language(repo, memory):
    repo.commit({f"{number}/{name}": code for number, (name, code) in enumerate(LANGUAGES.items())})
    paths = {
        memory.remember(
            f"Client {name} waits 30 seconds", about=f"{n}/{name}::send"
        ).memory.id: f"{n}/{name}"
        for n, name in enumerate(LANGUAGES)
    }

    def verdicts(old, new):
        for path in paths.values():
            repo.write({path: (repo.root / path).read_text().replace(old, new)})
        found = {paths[each.id]: each for each in memory.stale()}
        return {path: path in found and found[path].grounds[0].reason for path in paths.values()}

    nearby = verdicts("note", "trace")
    assert [path for path, reason in nearby.items() if "elsewhere" not in reason] == []
    assert verdicts("30", "45") == dict.fromkeys(paths.values(), "30 is now 45")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (
            "package.json",
            '{\n  "version": "1.2.0",\n  "scripts": {\n    "test": "vitest run"\n  }\n}\n',
        ),
        ("package.json", '{"version": "1.2.0", "scripts": {"test": "vitest run"}}'),
        ("tasks.toml", 'version = "1.2.0"\r\n\r\n[scripts]\r\ntest = "vitest run"\r\n'),
        ("tasks.yaml", "version: 1.2.0\nscripts:\n  test: vitest run\n"),
    ],
)
def test_in_a_settings_file_the_key_and_its_value_count(repo, memory, path, content):
    repo.commit({path: content})
    found = after(memory, repo, "The test script runs vitest", path, "1.2.0", "1.3.0", path)
    assert found.severity == "nearby"
    repo.edit(path, "vitest run", "jest")
    found = memory.get(found.id)
    assert found.severity == "refuted"
    assert "jest" in found.grounds[0].after


@pytest.mark.parametrize(
    ("text", "path", "old", "new"),
    [
        ("Pace calls with `time.sleep(0.5 * attempt)`", "client.py", "time.sleep", "clock.wait"),
        ("Run `make lint` before pushing", "Makefile", "lint:", "check:"),
        ("Every request passes through log_request", "client.py", "log_request", "trace"),
        ("We are on Django 4.2", "requirements.txt", "4.2", "5.1"),
        ("Jobs go through celery", "requirements.txt", "celery", "dramatiq"),
    ],
)
def test_a_memory_with_no_anchor_is_checked_by_what_it_quotes(client, memory, text, path, old, new):
    client.commit(
        {"Makefile": "lint:\n\truff check\n", "requirements.txt": "django==4.2.1\ncelery\n"}
    )
    found = after(memory, client, text, [], old, new, path)
    assert (found.anchors, found.freshness) == ([], "suspect")
    assert found.severity in ("refuted", "doubtful")
    assert found.grounds[0].path == path
    assert old in found.grounds[0].before
    memory.confirm(found.id)
    assert memory.stale() == []


def test_what_is_quoted_may_move_and_what_is_denied_may_go(client, memory):
    memory.remember("Every request passes through log_request")
    memory.remember("Never call `connection.shutdown()` by hand")
    client.write({"moved.py": "def go(request):\n    log_request(request)\n"})
    client.edit("client.py", "log_request", "go")
    client.edit("client.py", "connection.shutdown()", "del connection")
    assert memory.stale() == []


def test_show_says_what_could_check_a_memory(client, memory):
    ids = [memory.remember(text).memory.id for text in ("Be kind", "Use log_request")]
    assert "nothing: it has no anchor" in client.yaad("show", ids[0]).stdout
    assert "what it quotes: log_request" in client.yaad("show", ids[1]).stdout


def test_the_commit_blamed_is_the_one_that_changed_the_claim(client, memory):
    found = after(memory, client, "It backs off on status 429", "client.py::send", "429", "503")
    culprit = client.commit()
    client.edit(
        "client.py", "response.status == 503:", "(\n            response.status == 503\n        ):"
    )
    client.commit(message="Format")
    client.edit("client.py", "log_request", "trace")
    client.commit()
    client.edit("client.py", "transport):", "transport=None):")
    found = memory.get(found.id)
    assert found.grounds[0].commit == found.anchors[0].change.commit == culprit


def test_a_secret_in_the_changed_lines_is_not_shown(repo, memory):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    repo.commit({"client.py": f'def send():\n    return post("{token}", 30)\n'})
    found = after(memory, repo, "It waits 30 seconds", "client.py::send", "30)", "45)")
    assert found.severity == "refuted"
    assert token not in repr(found)


def test_doubt_spreads_as_far_as_its_cause_is_bad(client, memory):
    cause = memory.remember("It backs off on status 429", about="client.py::send").memory.id
    effect = memory.remember("Orders carry an idempotency key").memory.id
    memory.link(cause, "led_to", effect)
    client.edit("client.py", "log_request", "trace")
    assert [each.severity for each in memory.stale()] == ["nearby", "nearby"]
    client.edit("client.py", "429", "503")
    assert [each.severity for each in memory.stale()] == ["refuted", "doubtful"]
    assert memory.get(effect).grounds[0].reason == f"rests on {cause[:8]}: 429 is now 503"


def test_the_code_decides_a_conflict(client, memory):
    right = memory.remember("The pool's size is 40", about="client.py::Pool.size").memory.id
    wrong = memory.remember("The pool's size is 60", about="client.py::Pool.size").memory.id
    assert memory.get(wrong).borne_out == memory.get(right).borne_out == [right]
    assert memory.recall("pool size").hits[0].memory.id == right
    assert f"conflicts with {right[:8]}, which the code bears out" in memory.context().text


class TestListing:
    @pytest.fixture
    def ids(self, client, memory):
        notes = {
            "nearby": ("Sending is logged", "client.py::send"),
            "helper": ("The client tries 3 times", "client.py::send"),
            "doubtful": ("Closing shuts down each idle connection", "client.py::Pool.close"),
            "refuted": ("The pool's size is 40", "client.py::Pool.size"),
            "gone": ("This part is legacy", "old.py"),
        }
        client.commit({"old.py": "x = 1\n"})
        found = {name: memory.remember(t, about=a).memory.id for name, (t, a) in notes.items()}
        client.edit("client.py", "self.idle", "self.busy")
        client.edit("client.py", "40", "64")
        client.commit({"old.py": None}, "Grow the pool")
        client.edit("client.py", "= 3", "= 5")
        client.edit("client.py", "transport):", "transport: T):")
        return found

    def test_worst_first_and_narrowed(self, ids, memory):
        names = {id: name for name, id in ids.items()}

        def listed(*targets, **options):
            return [names[each.id] for each in memory.stale(*targets, **options)]

        assert listed() == ["helper", "refuted", "gone", "doubtful", "nearby"]
        assert listed(severity="refuted") == ["helper", "refuted", "gone"]
        assert listed("client.py::Pool") == ["refuted", "doubtful"]
        assert listed("old.py") == ["gone"]
        assert listed("*.py", severity="doubtful") == listed()[:4]
        with pytest.raises(NotFound, match=r"Did you mean client\.py"):
            memory.stale("cleint.py")
        with pytest.raises(InvalidInput, match="refuted, doubtful, nearby"):
            memory.stale(severity="bad")

    def test_the_command_groups_by_cause_and_is_nearly_silent_on_nearby(self, ids, client):
        shown = client.yaad("stale").stdout
        titles = [line for line in shown.splitlines() if line.startswith(("Refuted", "In doubt"))]
        commit = f'{client.git("rev-parse", "--short=7", "HEAD")} "Grow the pool"'
        assert [title.split(" (")[0] for title in titles] == [
            "Refuted by changes to client.py",
            f"Refuted by {commit}",
            f"In doubt after {commit}",
        ]
        assert "- RETRIES = 3\n" in shown
        assert "Sending is logged" not in shown
        assert f"only nearby for 1 memory ({ids['nearby'][:8]})" in shown
        assert "Sending is logged" in client.yaad("stale", "--severity", "nearby").stdout

    def test_check_and_confirming_many(self, ids, client):
        client.yaad("stale", "--check", "--severity", "doubtful", code=1)
        worst = [id for name, id in ids.items() if name != "nearby"]
        client.yaad("confirm", *worst, "ffffffff", code=1)
        assert len(client.json("stale")) == 5
        assert len(client.json("confirm", *worst)) == 4
        client.yaad("stale", "--check", "--severity", "doubtful")
        client.yaad("stale", "--check", code=1)

    def test_the_brief_and_recall_show_the_grounds(self, ids, memory):
        brief = memory.context().text
        assert "3 is now 5 (client.py:3)\n    - RETRIES = 3\n    + RETRIES = 5" in brief
        assert f"Sending is logged ({ids['nearby'][:8]}; client.py::send)" in brief
        factors = {hit.memory.id: hit.factors for hit in memory.recall("client.py").hits}
        assert factors[ids["refuted"]]["severity"] < factors[ids["doubtful"]]["severity"]
        assert "severity" not in factors[ids["nearby"]]

    def test_a_model_proposes_and_only_an_answer_changes_anything(self, ids, client, memory, chat):
        memory.revise(ids["gone"], private=True)
        verdict = (
            '{"id": "%s", "action": "revise", "text": "It tries 5 times", "reason": "Raised."}'
        )
        chat.answer = lambda to, body: '{"verdicts": [%s]}' % (verdict % ids["helper"][:8])
        proposals = {each["memory"]["id"]: each for each in client.json("stale", "--judge")}
        assert proposals[ids["helper"]]["text"] == "It tries 5 times"
        assert proposals[ids["refuted"]]["action"] is None
        assert "RETRIES = 5" in str(chat.requests)
        assert "legacy" not in str(chat.requests)
        assert len(memory.stale()) == 5

        client.yaad("stale", "--judge", "--review", stdin="a\nq\n")
        assert memory.get(ids["helper"]).text == "It tries 5 times"

    def test_judging_needs_a_model(self, ids, client):
        assert "llm.model" in client.yaad("stale", "--judge", code=1).stderr


def test_code_that_is_gone_is_found_when_it_arrives_elsewhere_later(repo, memory):
    code = "def send(request):\n    for attempt in range(3):\n        post(request{})\n"
    repo.commit({"client.py": code.format("")})
    memory.remember("We try three times", about=["client.py::send"])
    repo.commit({"client.py": None})
    assert [each.severity for each in memory.stale()] == ["refuted"]
    repo.write({"transport.py": code.format(", verify=True")})
    assert [each.severity for each in memory.stale()] == ["nearby"]
