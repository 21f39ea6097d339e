from pathlib import Path

from support import eventually

from yaad import Yaad
from yaad.store.code_index import CodeIndex


def marks(repo):
    """What the last update decided. Unlike yaad's reads, this checks nothing itself."""
    found = CodeIndex(repo.root / ".git/yaad/cache", 30).marks()
    return {id: mark.freshness for id, mark in found.items()}


def test_a_commit_marks_the_stale_subgraph_in_the_background(shop):
    memory = Yaad.init(shop.root)
    decision = memory.remember("We try three times", about=["shop/client.py::send"]).memory.id
    effect = memory.remember("Orders carry a key").memory.id
    memory.link(decision, "led_to", effect)
    shop.edit("shop/client.py", "range(3)", "range(5)")
    with memory.batch():
        memory.memories()
        shop.commit()  # returns although the store is locked
    assert eventually(lambda: marks(shop)) == {decision: "stale", effect: "suspect"}


def test_an_existing_hook_still_runs_and_init_is_safe_to_repeat(shop):
    hook = shop.root / ".git/hooks/post-commit"
    hook.write_text("#!/bin/sh\ntouch .git/ran\nexit 0")
    hook.chmod(0o755)
    Yaad.init(shop.root)
    once = hook.read_bytes()
    Yaad.init(shop.root)
    assert hook.read_bytes() == once
    assert shop.git("status", "--porcelain") == "?? .yaad/"
    shop.commit()
    assert (shop.root / ".git/ran").exists()


def test_a_hook_never_runs_the_repositorys_own_modules(shop):
    shop.write({"yaad/__init__.py": "", "json.py": "open('.git/hijacked', 'w')"})
    memory = Yaad.init(shop.root)
    memory.remember("Two replicas", about=["deploy.yaml"])
    shop.commit({"deploy.yaml": "replicas: 3"})
    eventually(lambda: marks(shop))
    assert not Path(shop.root, ".git/hijacked").exists()
