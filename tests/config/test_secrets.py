import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import Provider, serving
from support import files_containing

from yaad import InvalidInput, NotFound, StoreError, Yaad, configure
from yaad.code.git import is_tracked
from yaad.config import secrets as module
from yaad.config.locations import locate
from yaad.config.secrets import USES, Secrets

NAME, KEY = "YAAD_EMBEDDINGS_API_KEY", "made-up-key-0123456789"


@pytest.fixture
def secrets(repo):
    return Secrets(locate(repo.root, is_tracked))


@pytest.fixture
def server(scratch_home, monkeypatch):
    with serving(Provider) as started:
        monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", "openai")
        monkeypatch.setenv("YAAD_EMBEDDINGS_BASE_URL", started.url)
        yield started


def test_a_stored_key_beats_the_environment_and_is_never_shown(
    repo, memory, secrets, server, monkeypatch, tmp_path
):
    def key_sent():
        Yaad.open(repo.root).recall("cat")
        return server.requests[-1]["key"]

    memory.remember("The cat sleeps")
    monkeypatch.setenv(NAME, "from-the-environment")
    runs = [repo.yaad("secret", "set", NAME, stdin=f"{KEY}\r\n")]
    assert key_sent() == f"Bearer {KEY}"
    before = [file.read_bytes() for file in (secrets.file, secrets.key_file)]
    runs += [repo.yaad("secret", "rotate", "--json"), repo.yaad("secret", "list")]
    assert key_sent() == f"Bearer {KEY}"
    assert f"{NAME}  from the store" in runs[-1].stdout
    assert KEY not in str(runs)
    assert not files_containing(KEY, tmp_path)
    for file, old in zip((secrets.file, secrets.key_file), before, strict=True):
        assert file.stat().st_mode & 0o777 == 0o600
        assert old not in file.read_bytes()
    assert [each["origin"] for each in repo.json("secret", "rm", NAME)] == ["environment"]
    assert key_sent() == "Bearer from-the-environment"


def test_the_prompt_hides_what_is_typed(repo, secrets):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-P", "-m", "yaad", "secret", "set", NAME]
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
    with subprocess.Popen(command, cwd=repo.root, **terminal):
        os.close(theirs)
        screen = os.read(ours, 1000)
        os.write(ours, f"{KEY}\n".encode())
        while b"Stored" not in screen:
            screen += os.read(ours, 1000)
    os.close(ours)
    assert KEY.encode() not in screen
    assert secrets.get(NAME) == KEY


@pytest.mark.parametrize(("arguments", "code"), [((NAME, KEY), 2), ((f"{NAME}={KEY}",), 1)])
def test_a_key_in_an_argument_is_neither_taken_nor_repeated(repo, secrets, arguments, code):
    assert KEY not in repo.yaad("secret", "set", *arguments, code=code, stdin=KEY).stderr
    assert secrets.describe() == []


def test_mistakes_are_explained(secrets):
    for value in ("", "two\nlines", "clé", "x" * 10_000):
        with pytest.raises(InvalidInput, match="one line of ASCII"):
            secrets.put(NAME, value)
    with pytest.raises(NotFound, match="not stored"):
        secrets.remove(NAME)
    with pytest.raises(NotFound, match="No secret"):
        secrets.rotate()


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_rotation_that_stops_at_any_step_loses_nothing(secrets, monkeypatch, writes):
    secrets.put(NAME, KEY)
    real, allowed = module.write_atomically, iter(range(writes))

    def write(*arguments, **options):
        if next(allowed, None) is None:
            raise OSError("No space left")
        real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(module, "write_atomically", write)
        with pytest.raises(StoreError, match="No space left"):
            secrets.rotate()
    secrets.put("OPENAI_API_KEY", "another")
    assert (secrets.get(NAME), secrets.get("OPENAI_API_KEY")) == (KEY, "another")


def test_writers_rotations_and_readers_may_overlap(secrets):
    def work(name):
        secrets.put(name, name.lower())
        secrets.rotate()
        return {secrets.get(name) for _ in range(50)}

    with ThreadPoolExecutor(len(USES)) as pool:
        assert list(pool.map(work, USES)) == [{name.lower()} for name in USES]
    assert len(secrets.describe()) == len(USES)


@pytest.mark.parametrize("lost", ["file", "key_file"])
def test_a_damaged_store_is_left_alone_and_stops_neither_writing_nor_recall(
    repo, secrets, server, lost
):
    secrets.put(NAME, KEY)
    getattr(secrets, lost).write_bytes(b"\xff")
    memory = Yaad.open(repo.root)
    memory.remember("The cat sleeps")
    found = memory.recall("cat")
    assert len(found.hits) == 1
    assert "Cannot decrypt" in found.notes[0]
    with pytest.raises(StoreError, match="delete the first"):
        secrets.put(NAME, "new")
    secrets.file.unlink()
    secrets.put(NAME, "new")
    assert secrets.get(NAME) == "new"


@pytest.mark.parametrize(
    "line", ["[llm]\napi_key", "[llm.openai]\nkey", "OPENAI_API_KEY", "[secrets]\nopenai"]
)
def test_a_key_in_a_settings_file_is_refused(repo, scratch_home, caplog, line):
    repo.write({".yaad/config.toml": f'{line} = "{KEY}"'})
    Yaad.open(repo.root)
    assert "Refused" in caplog.text
    (scratch_home / "yaad").mkdir(exist_ok=True)
    (scratch_home / "yaad/config.toml").write_text(f'{line} = "{KEY}"')
    with pytest.raises(InvalidInput, match="yaad secret set") as caught:
        Yaad.open(repo.root)
    assert KEY not in f"{caught.value} {caplog.text}"


def test_config_set_takes_no_key(repo, tmp_path):
    for setting, message in {"llm.api_key": "secret set", "llm.model": "names no model"}.items():
        with pytest.raises(InvalidInput, match=message):
            configure(setting, KEY, path=repo.root)
    assert not files_containing(KEY, tmp_path)
