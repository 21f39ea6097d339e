"""What goes wrong in a hook reaches the doctor, and no memory's text goes with it."""

import json
import os
import shlex
import sys

import pytest
from support import eventually

from yaad import InvalidInput, Yaad, doctor
from yaad.config.locations import locate
from yaad.exchange import importers
from yaad.exchange.team import shared_folder
from yaad.freshness import marks
from yaad.hosts.background import update
from yaad.store.hook_log import HookLog

SECRET = "the launch is on Tuesday"


@pytest.fixture
def log(shop, monkeypatch):
    Yaad.init(shop.root).remember(SECRET, about=["deploy.yaml"])
    monkeypatch.chdir(shop.root)
    return shop.root / ".git/yaad/hooks.log"


def hooks(repo):
    return next(check for check in doctor(repo.root) if check.name == "hooks")


def after_commit(repo, news):
    repo.commit()
    return eventually(lambda: news in (check := hooks(repo)).detail and check)


def test_a_git_hooks_failure_is_a_warning_until_one_finishes(shop, log):
    settings = shop.root / ".yaad/config.toml"
    settings.write_text("[search\n")
    failed = after_commit(shop, "Last error just now (git): InvalidInput in yaad.config.")
    assert failed.state == "warning" and "Last finished" not in failed.detail
    settings.unlink()
    mended = after_commit(shop, "Last finished just now")
    assert mended.state == "ok" and "InvalidInput" in mended.detail


def test_an_interpreter_that_cannot_start_yaad_is_logged(shop, log):
    shop.edit(".git/yaad/hook", shlex.quote(sys.executable), "/bin/false")
    assert after_commit(shop, "yaad could not be started").state == "warning"


def test_an_update_that_never_ended_is_a_warning(shop, log, monkeypatch):
    os.utime(log.with_name("hook"), (0, 0))
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    shop.git("-c", "core.hooksPath=nowhere", "commit", "--allow-empty", "--message", "Unheard")
    assert (hooks(shop).state, "no update ended" in hooks(shop).detail) == ("warning", True)
    doctor(shop.root, fix=True)
    assert hooks(shop).state == "ok"


@pytest.mark.parametrize("step", [(shared_folder, "keep_current"), (importers, "follow_git")])
def test_a_step_that_fails_is_logged_and_the_rest_is_done(shop, log, monkeypatch, step):
    def refuse(*_):
        raise InvalidInput(SECRET)

    monkeypatch.setattr(*step, refuse)
    shop.write({"new.py": ""})
    update("git")
    assert Yaad.open().query("MATCH (f:File {path: 'new.py'}) RETURN f.path")
    assert hooks(shop).state == "warning"
    assert "InvalidInput" in log.read_text() and SECRET not in log.read_text()


@pytest.mark.parametrize("job", ["git", "cache"])
def test_a_crash_is_logged_without_its_message(shop, log, monkeypatch, job):
    monkeypatch.setattr(marks, "update_marks", lambda *_: {}[SECRET])
    with pytest.raises(KeyError):
        update(job)
    assert f"({job}): KeyError in yaad.freshness.marks:" in hooks(shop).detail
    assert SECRET not in log.read_text()


def test_an_agents_hook_that_fails_is_logged(shop, log):
    shop.write({".yaad/config.toml": "[search\n"})
    shop.yaad("hook", "prompt", stdin=json.dumps({"cwd": str(shop.root), "prompt": SECRET}))
    assert "(prompt): InvalidInput" in hooks(shop).detail


def test_the_log_stays_small_and_survives_damage(shop, log):
    log.write_bytes(b"\xff\0 not a line\n\n2020-13-45 git finished\n")
    assert hooks(shop).state == "ok"
    writer = HookLog(locate(shop.root, bool), "git")
    for _ in range(2000):
        writer.finish()
    assert log.stat().st_size < 33_000
    assert "Last finished just now" in hooks(shop).detail


def test_nothing_is_logged_where_yaad_is_not_set_up(shop, monkeypatch):
    monkeypatch.chdir(shop.root)
    update("git")
    assert not list(shop.root.rglob("hooks.log"))
