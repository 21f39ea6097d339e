import pytest

from yaad import InvalidInput, Yaad, configure

LIMIT = "[search]\ndefault_limit = {}\n"


def hits(repo):
    return len(Yaad.open(repo.root).recall("note").hits)


@pytest.fixture
def notes(memory):
    memory.remember_many([{"text": f"note {word}"} for word in "abcdefghijkl"])


def test_the_environment_beats_the_project_which_beats_the_user(
    repo, notes, scratch_home, monkeypatch
):
    assert hits(repo) == 10
    (scratch_home / "yaad/config.toml").write_text(LIMIT.format(2))
    assert hits(repo) == 2
    repo.write({".yaad/config.toml": LIMIT.format(3)})
    assert hits(repo) == 3
    monkeypatch.setenv("YAAD_SEARCH_DEFAULT_LIMIT", "4")
    assert hits(repo) == 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(repo, notes, encoding):
    repo.write(
        {".yaad/config.toml": ("# café\n" + LIMIT.format(3)).replace("\n", "\r\n").encode(encoding)}
    )
    assert hits(repo) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [("[search", "Correct it, or delete it"), (LIMIT.format(10**9), "from 1 to 1000")],
)
def test_a_broken_file_is_named_with_the_remedy(repo, text, message):
    repo.write({".yaad/config.toml": text})
    with pytest.raises(InvalidInput, match=f"config.toml.*{message}"):
        Yaad.open(repo.root)


def test_a_project_cannot_choose_the_provider(repo, notes, caplog, monkeypatch):
    monkeypatch.delenv("YAAD_EMBEDDINGS_PROVIDER")
    repo.write({".yaad/config.toml": '[embeddings]\nprovider = "none"\n[search]\nlimit = 1'})
    assert "provider is none" not in str(Yaad.open(repo.root).recall("note").notes)
    assert "Ignored embeddings.provider" in caplog.text
    assert "Did you mean search.default_limit" in caplog.text


def test_the_generated_file_holds_the_defaults_commented_out(repo, notes, caplog):
    Yaad.init(repo.root, hooks=False)
    file = repo.root / ".yaad/config.toml"
    assert "# default_limit = 10" in file.read_text()
    file.write_text(file.read_text().replace("\n# ", "\n"))
    assert (hits(repo), caplog.text) == (10, "")


def test_config_set_keeps_comments_and_show_names_the_origin(repo, scratch_home):
    repo.write({".yaad/config.toml": "# Ours\n" + LIMIT.format('"many"')})
    assert "default_limit" in repo.yaad("doctor", code=1).stdout
    repo.yaad("config", "set", "search.default_limit", "3")
    repo.yaad("config", "set", "store.lock_timeout", "5")
    assert (
        "from 1 to 1000" in repo.yaad("config", "set", "search.default_limit", "0", code=1).stderr
    )
    shown = {each["key"]: (each["value"], each["origin"]) for each in repo.json("config", "show")}
    assert shown["search.default_limit"] == (3, str(repo.root / ".yaad/config.toml"))
    assert shown["store.lock_timeout"] == (5, str(scratch_home / "yaad/config.toml"))
    assert shown["embeddings.provider"] == ("none", "YAAD_EMBEDDINGS_PROVIDER")
    assert shown["git.watch"] == (True, "default")
    assert (repo.root / ".yaad/config.toml").read_text() == "# Ours\n" + LIMIT.format(3)


@pytest.mark.parametrize(
    "text",
    [
        "decay.enabled = false\ngit.watch = false\n",
        "search.intent = false\ndecay.enabled = false\n[git]\nwatch = false",
        "search = {intent = false}\ndecay.enabled = false # ours",
        "[search]\nintent = false\nnote.by = 1 # ours",
    ],
)
def test_setting_one_key_changes_no_other(repo, text):
    def values():
        return {each.key: each.value for each in Yaad.open(repo.root).settings()}

    repo.write({".yaad/config.toml": text})
    wanted = values()
    for key, value in {"search.default_limit": 3, "code.ignore": ("vendor/",)}.items():
        configure(key, value, path=repo.root)
        wanted[key] = value
        assert values() == wanted


@pytest.mark.parametrize(
    "text", ["[search]\n[Search]\ndefault_limit = 2\n", "[[search]]\n", "search = 1\n"]
)
def test_a_key_that_would_not_take_effect_is_refused(repo, text):
    repo.write({".yaad/config.toml": text})
    with pytest.raises(InvalidInput, match="Edit it yourself"):
        configure("search.default_limit", 3, path=repo.root)
    assert (repo.root / ".yaad/config.toml").read_text() == text
