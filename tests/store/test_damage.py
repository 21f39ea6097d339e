import os
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import texts

from yaad import StoreError, Yaad, doctor
from yaad.store import journal as journal_module


@pytest.fixture
def stocked(shop, memory):
    notes = [{"text": f"Note n{n} " + "long " * (2000 if n % 50 == 0 else 5)} for n in range(200)]
    memory.remember_many(notes)
    decision = memory.remember("We try three times", about=["shop/client.py::send"]).memory.id
    memory.link(memory.remember("The gateway is flaky").memory.id, "led_to", decision)
    memory.forget(memory.remember("We try once").memory.id)
    return memory


def answers(memory):
    found = memory.recall("why do we try in client.py?")
    return memory.memories(status=None), texts(found), memory.impact("shop/client.py")


def flip(file, seed, count=30):
    data, chance = bytearray(file.read_bytes()), random.Random(seed)
    for _ in range(count if data else 0):
        data[chance.randrange(len(data))] ^= 0xFF
    file.write_bytes(data)


DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "flipped": lambda file: flip(file, seed=1),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_rebuilt_without_asking(stocked, damage):
    before = answers(stocked)
    cache = Path(stocked.status().cache)
    for name in sorted(file.name for file in cache.iterdir()):
        if (cache / name).exists():
            damage(cache / name)
            assert answers(stocked) == before, name
    shutil.rmtree(cache)
    assert answers(stocked) == before


def test_rot_that_leaves_the_times_alone_is_caught_by_the_checksum(stocked):
    before = answers(stocked)
    graph = Path(stocked.status().cache, "graph.kuzu")
    times = graph.stat()
    flip(graph, seed=2)
    os.utime(graph, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert {check.name: check.state for check in doctor(stocked.root, fix=True)}["cache"] == "fixed"
    assert answers(stocked) == before


def test_a_journal_restored_from_a_copy_replaces_what_the_cache_knew(memory):
    memory.remember("kept")
    journal = Path(memory.status().journal)
    copy = journal.read_bytes()
    memory.remember("dropped")
    journal.write_bytes(copy)
    assert texts(memory.memories()) == ["kept"]


def zero(file, start, length):
    data = file.read_bytes()
    file.write_bytes(data[:start] + bytes(length) + data[start + length :])


@pytest.mark.parametrize(
    ("damage", "least_saved"),
    [
        (lambda file: zero(file, 0, 4096), 202),
        (lambda file: zero(file, 4096, 4096), 195),
        (lambda file: flip(file, seed=3, count=20), 170),
        (DAMAGE["truncated"], 60),
        (lambda file: file.write_bytes(b""), 0),
    ],
    ids=["header", "root page", "flipped", "truncated", "emptied"],
)
def test_a_damaged_journal_is_never_overwritten_and_the_doctor_saves_what_it_can(
    shop, stocked, damage, least_saved
):
    before = set(texts(stocked.memories(status=None)))
    status = stocked.status()
    journal = Path(status.journal)
    damage(journal)
    damaged = journal.read_bytes()
    shutil.rmtree(status.cache)
    with pytest.raises(StoreError, match="doctor --fix"):
        stocked.memories()
    assert "is damaged" in shop.yaad("doctor", code=1).stdout
    assert journal.read_bytes() == damaged

    assert {check.name: check.state for check in doctor(shop.root, fix=True)}["journal"] == "fixed"
    saved = set(texts(stocked.memories(status=None)))
    assert saved <= before
    assert len(saved) >= least_saved
    assert [file.read_bytes() for file in journal.parent.glob("journal.damaged-*[0-9]")] == [
        damaged
    ]
    assert stocked.remember("It works again").outcome == "added"


def test_the_doctor_rescues_from_the_cache_what_the_journal_lost(shop, stocked):
    before = answers(stocked)
    DAMAGE["truncated"](Path(stocked.status().journal))
    doctor(shop.root, fix=True)
    assert answers(stocked) == before


def test_the_doctor_rescues_what_was_said_of_a_memory_since(shop, stocked):
    doubted, reworded, pinned = (each.id for each in stocked.memories()[-3:])
    stocked.feedback(doubted, "helpful"), stocked.feedback(doubted, "wrong", note="It is not")
    stocked.revise(reworded, "In other words"), stocked.confirm(reworded), stocked.pin(pinned)

    def said():
        found = map(stocked.get, (doubted, reworded, pinned))
        return [(each.text, each.confidence, each.evidence, each.pinned) for each in found]

    before = said()
    DAMAGE["truncated"](Path(stocked.status().journal))
    doctor(shop.root, fix=True)
    assert said() == before


def test_the_doctor_gives_gits_own_remedy_for_a_repository_that_it_distrusts(shop):
    checks = shop.json("doctor", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert "safe.directory" in {check["name"]: check["detail"] for check in checks}["hooks"]


def test_a_newer_journal_is_refused_untouched(shop, memory):
    memory.remember("one")
    journal = Path(memory.status().journal)
    with closing(sqlite3.connect(journal)) as db:
        db.execute("PRAGMA user_version = 99")
    newer = journal.read_bytes()
    for call in (memory.memories, lambda: memory.remember("two")):
        with pytest.raises(StoreError, match="Upgrade yaad-memory"):
            call()
    shop.yaad("doctor", "--fix", code=1)
    assert journal.read_bytes() == newer


def test_an_older_journal_is_migrated_all_or_none(memory, monkeypatch):
    memory.remember("one")

    def add_table(db):
        db.execute("CREATE TABLE later (x)")

    def fail(db):
        db.execute("nonsense")

    released = journal_module.MIGRATIONS
    monkeypatch.setattr(journal_module, "MIGRATIONS", (*released, add_table, fail))
    with pytest.raises(StoreError):
        memory.memories()
    monkeypatch.setattr(journal_module, "MIGRATIONS", (*released, add_table))
    assert texts(memory.memories()) == ["one"]
    with closing(sqlite3.connect(memory.status().journal)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(released) + 1,)


def test_it_runs_in_four_gigabytes_of_address_space(model, shop):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4_000_000 * 1024,) * 2)

    shop.yaad("remember", "send() retries", preexec_fn=limit)
    assert "vector" in shop.json("recall", "retry", preexec_fn=limit)["hits"][0]["ranks"]


def in_own_mounts(script, root):
    """Permissions do not bind root, but mounts do, and these vanish with the process."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not os.environ.get("CI") and (
        not shutil.which("unshare") or subprocess.call([*unshare, "true"])
    ):
        pytest.skip("needs a mount namespace")
    define = f'yaad() {{ "{sys.executable}" -P -m yaad "$@" 2>&1 || echo "exit $?"; }}\n'
    done = subprocess.run([*unshare, define + script], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stdout
    return done.stdout.split("---")


def test_a_read_only_store_is_read_and_a_write_says_why_not(shop, stocked):
    script = """
        mount --bind . . && mount -o remount,bind,ro "$PWD" && cd "$PWD"
        yaad recall gateway; echo ---; yaad remember more
    """
    read, write = in_own_mounts(script, shop.root)
    assert "The gateway is flaky" in read
    assert "read-only" in write
    assert "exit 1" in write


def test_on_a_full_disk_reads_work_and_a_write_fails_cleanly(tmp_path):
    script = """
        mkdir disk && mount -t tmpfs -o size=100m none disk && cd disk && git init -q
        yaad remember before; cat /dev/zero > filler 2> /dev/null || true
        echo ---; yaad remember during; echo ---; yaad list
        rm filler; yaad remember after; echo ---; yaad list
    """
    _, write, read, afterwards = in_own_mounts(script, tmp_path)
    assert "free some space" in write
    assert "before" in read
    assert [word in afterwards for word in ("before", "during", "after")] == [True, False, True]


def test_status_and_a_healthy_doctor(shop):
    Yaad.init(shop.root).remember("We try three times", kind="decision")
    status = shop.json("status")
    assert (status["memories"]["active"], status["kinds"], status["files"]) == (
        1,
        {"decision": 1},
        5,
    )
    assert Path(status["journal"]).is_file()
    assert Path(status["cache"]).is_dir()
    assert os.environ["YAAD_STORE_ENGINE"] in ("auto", status["engine"].split()[0])
    assert {check["state"] for check in shop.json("doctor")} == {"ok"}
