import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from postgres import PASSWORD, pgbouncer
from support import clock_ahead, eventually, require, texts

from yaad import InvalidInput, SyncError, Yaad, YaadError, doctor


def sql(url, query):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(query)
        return cursor.fetchall() if cursor.description else None


def test_replicas_that_write_offline_and_sync_in_any_order_agree(clone, url, state):
    replicas, chance = [clone(name)[1] for name in "abc"], random.Random(9)
    for step in range(45):
        memory = chance.choice(replicas)
        ids = [each.id for each in memory.memories()]
        action = chance.choice(
            ["add", "sync", "sync", "replace", "link", "revise", "forget", "purge"]
        )
        with suppress(InvalidInput):
            if action == "sync":
                memory.sync(remote=url)
            elif action == "add" or len(ids) < 2:
                memory.remember_many({"text": f"Note {step} {word}"} for word in "xy")
            elif action == "replace":
                memory.remember(f"Successor {step}", supersedes=ids[-1])
            elif action == "link":
                memory.link(chance.choice(ids), "led_to", chance.choice(ids), weight=2)
            elif action == "revise":
                memory.revise(ids[-1], f"Version {step}")
            else:
                memory.forget(chance.choice(ids), purge=action == "purge")
    replicas.append(clone("newcomer")[1])
    for memory in replicas * 2:
        memory.sync(remote=url)
    first, *others = map(state, replicas)
    assert len(first[0]) > 5
    assert others == [first] * 3


def test_writers_at_once_leave_no_gap_for_a_reader(clone, url):
    writers, (_, reader) = [clone(name)[1] for name in "abcd"], clone("reader")

    def write(memory):
        for round in range(8):
            memory.observe("x", f"unshared {round}")
            memory.remember_many([{"text": f"{memory.root.name} wrote {round}"}])
            memory.sync(remote=url)

    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(write, each) for each in writers]
        while not all(job.done() for job in jobs):
            reader.sync(remote=url)
    assert [job.exception() for job in jobs] == [None] * 4
    reader.sync(remote=url)
    assert len(reader.memories()) == 32


def test_killing_the_client_or_the_server_loses_and_doubles_nothing(shop, clone, server, url):
    (_, writer), (repo, reader) = clone("writer"), clone("reader")
    writer.remember_many({"text": f"Note {n}"} for n in range(2100))
    with pytest.raises(SyncError, match="Nothing is lost"):
        try:
            Yaad.open(writer.root, progress=lambda *_: server.crash()).sync(remote=url)
        finally:
            server.start()
    assert writer.sync(remote=url).sent == 100
    die = "import os, sys, yaad; yaad.Yaad.open(progress=lambda *_: os._exit(9)).sync(remote=sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", die, url], cwd=repo.root).returncode == 9
    assert reader.sync(remote=url).received == 100
    assert sql(url, "SELECT count(*), max(seq) FROM yaad.operations") == [(2100, 2100)]


def test_a_purge_clears_the_server_and_a_latecomer_cannot_undo_it(clone, url):
    (_, one), (_, other) = clone("one"), clone("other")
    id = one.remember("It is hunter2").memory.id
    one.sync(remote=url), other.sync(remote=url)
    other.revise(id, "It is still hunter2")
    one.forget(id, purge=True)
    assert "backups" in one.sync(remote=url).notes[0]
    other.sync(remote=url)
    assert (other.memories(), sql(url, "SELECT type FROM yaad.operations")) == ([], [("purge",)])


def test_projects_are_apart_and_a_shallow_clone_must_name_its_own(shop, memory, clone, url):
    shop.commit()
    memory.remember("Ours")
    assert memory.sync(remote=url, dry_run=True).sent == 1
    assert sql(url, "SELECT 1 FROM pg_namespace WHERE nspname = 'yaad'") == []
    name = memory.sync(remote=url).target.split()[-1]
    _, shallow = clone("shallow", "--depth=1", "--no-local")
    with pytest.raises(InvalidInput, match="--project"):
        shallow.sync(remote=url)
    assert shallow.sync(remote=url, project="another").received == 0
    assert shallow.sync(remote=url, project=name).received == 1
    assert shallow.sync(remote=url).target.endswith(name)


def test_the_documented_read_only_role_receives_and_keeps_its_own(
    memory, clone, server, url, request
):
    memory.remember("Ours")
    memory.sync(remote=url)
    manual = (request.config.rootpath / "docs/teams.md").read_text()
    sql(url, manual.split("```sql")[1].split("```")[0])
    for role in ("reader", "writer"):
        sql(url, f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' IN ROLE yaad_{role}")
    _, guest = clone("guest")
    guest.remember("Theirs")
    synced = guest.sync(remote=url.replace("team:", "reader:"))
    assert (synced.received, synced.sent, "read-only" in synced.notes[0]) == (1, 0, True)
    assert guest.sync(remote=url.replace("team:", "writer:")).sent == 1


def test_bad_rows_are_reported_and_the_early_ones_tried_again(memory, clone, url):
    memory.remember_many({"text": text} for text in ("Broken", "Newer", "Good"))
    memory.sync(remote=url)
    sql(url, "UPDATE yaad.operations SET line = '{' WHERE seq = 1")
    sql(url, """UPDATE yaad.operations SET line = replace(line, '"v":1', '"v":7') WHERE seq = 2""")
    _, other = clone("other")
    assert (len(other.sync(remote=url).problems), texts(other.memories())) == (2, ["Good"])
    sql(url, """UPDATE yaad.operations SET line = replace(line, '"v":7', '"v":1')""")
    assert (other.sync(remote=url).problems, len(other.memories())) == ([], 2)
    sql(url, "UPDATE yaad.store SET version = 99")
    with pytest.raises(SyncError, match="newer yaad"):
        other.sync(remote=url)


def test_a_database_restored_from_a_backup_is_filled_again(memory, clone, server, url):
    memory.remember("Before")
    memory.sync(remote=url)
    backup = server.new_database(template=url.rpartition("/")[2])
    memory.remember("After")
    memory.sync(remote=url)
    _, other = clone("other")
    other.remember("Meanwhile")
    for each in (other, memory, other):
        each.sync(remote=backup)
    assert len(memory.memories()) == len(other.memories()) == 3


def test_the_password_is_never_shown(shop, memory, url):
    for wrong in (url + "x", url.replace(PASSWORD, f"a@b/{PASSWORD}"), f"mysql://u:{PASSWORD}@h/d"):
        with pytest.raises((SyncError, InvalidInput)) as caught:
            memory.sync(remote=wrong)
        assert PASSWORD not in str(caught.value)
    said = [
        shop.yaad(*each) for each in (("config", "set", "sync.remote", url), ("config", "show"))
    ]
    assert all(PASSWORD not in done.stdout + done.stderr for done in said)


def test_watching_takes_the_url_from_the_environment(shop, memory, clone, url, monkeypatch):
    monkeypatch.setenv("YAAD_SYNC_REMOTE", url)
    _, other = clone("other")
    command = [sys.executable, "-m", "yaad", "sync", "--watch", "--interval", "0.1"]
    with subprocess.Popen(command, cwd=shop.root) as watcher:
        try:
            for count in (1, 2):
                other.remember(f"News {count}")
                other.sync()
                eventually(lambda count=count: len(memory.memories()) == count)
        finally:
            watcher.terminate()
    assert memory.memories()[0].origin == "other via postgres"


def test_a_missing_extra_gives_the_install_command(memory, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(YaadError, match=r'pip install "yaad-memory\[postgres\]"'):
        memory.sync(remote="postgresql:///unused")


def test_behind_a_pooler_nothing_is_left_on_the_connection(clone, server, url, monkeypatch):
    require(pgbouncer() or "pgbouncer")
    monkeypatch.setattr(
        "yaad.exchange.team.postgres._BATCH", 5
    )  # a statement's sixth use prepares it
    replicas = [clone(name)[1] for name in "ab"]
    settings = "SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout'"
    with server.pooled(url) as pooled:
        for memory in replicas:
            memory.remember_many({"text": f"{memory.root.name} wrote n{n}"} for n in range(40))
            assert memory.sync(remote=pooled).sent == 40
        assert replicas[0].sync(remote=pooled).received == 40
        assert sql(pooled, f"{settings} UNION SELECT name FROM pg_prepared_statements") == []


def test_a_sender_hears_that_its_clock_is_fast_and_can_mend_what_it_sent(memory, clone, url):
    with clock_ahead(days=30):
        memory.remember("Written by a fast clock")
        assert "ahead of the server's" in memory.sync(remote=url).notes[0]
    _, other = clone("other")
    assert other.sync(remote=url).held_back == 1
    doctor(memory.root, fix=True)
    assert memory.sync(remote=url).notes == other.sync(remote=url).notes == []
    assert texts(other.memories()) == ["Written by a fast clock"]


def test_a_derived_memory_is_sent_with_its_past_once_confirmed(memory, clone, url):
    memory.remember("Never deploy on Fridays.", kind="event", role="user", session="one")
    memory.consolidate()
    assert memory.sync(remote=url).sent == 0
    memory.confirm(memory.memories(kinds=["convention"])[0].id)
    _, other = clone("other")
    memory.sync(remote=url), other.sync(remote=url)
    assert texts(other.memories()) == ["Never deploy on Fridays."]
