"""Remote providers, the host's own, and what becomes of stored vectors."""

import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from servers import Provider, meaning_of, serving
from support import files_containing, texts

from yaad import InvalidInput, ProviderError, Yaad, doctor
from yaad.code.git import is_tracked
from yaad.config.locations import locate
from yaad.config.secrets import Secrets
from yaad.config.settings import Settings
from yaad.providers import failures
from yaad.providers.embedders import make_embedder

NOTES = ["The cat sleeps", "The truck is late", "We serve coffee"]
KEY = "made-up-key-0123456789"


@pytest.fixture
def server(scratch_home, monkeypatch):
    monkeypatch.setattr(failures, "_resting", {})
    with serving(Provider) as started:
        monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", "openai")
        monkeypatch.setenv("YAAD_EMBEDDINGS_BASE_URL", f"{started.url}/v1")
        monkeypatch.setenv("YAAD_EMBEDDINGS_MODEL", "toy")
        yield started


def secrets():
    return Secrets(locate(Path.home(), is_tracked))


def client(url, provider="openai", timeout=20):
    settings = Settings(
        embeddings_provider=provider, embeddings_base_url=url, embeddings_timeout=timeout
    )
    return make_embedder(settings, secrets())


def sent(server):
    return [text for request in server.requests for text in request["input"]]


def stock(memory, notes=NOTES):
    memory.remember_many({"text": text} for text in notes)
    return memory


def nearest(memory, query):
    return texts(memory.recall(query, using=["vector"]))[0]


def model_check(repo, **options):
    return next(check for check in doctor(repo.root, **options) if check.name == "model")


@pytest.mark.parametrize(
    ("provider", "base", "path"),
    [("ollama", "/", "/api/embed"), ("openai", "/v1", "/v1/embeddings")],
)
def test_a_server_finds_by_meaning(repo, server, monkeypatch, provider, base, path):
    monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", provider)
    monkeypatch.setenv("YAAD_EMBEDDINGS_BASE_URL", server.url + base)
    memory = stock(Yaad.open(repo.root))
    assert [nearest(memory, query) for query in ("feline", "vehicle", "drink")] == NOTES
    assert {(each["path"], each["model"]) for each in server.requests} == {(path, "toy")}
    assert memory.status().model.startswith("toy at 127.0.0.1:")


def test_texts_go_in_batches_and_come_back_in_order_at_unit_length(server):
    many = [f"{NOTES[number % 3]} {number}" for number in range(70)]
    wanted = np.array(list(map(meaning_of, many)))
    assert np.allclose(
        client(server.url).embed(many), wanted / np.linalg.norm(wanted, axis=1)[:, None]
    )
    assert [len(request["input"]) for request in server.requests] == [32, 32, 6]


def test_a_text_too_long_for_the_server_is_shortened_and_holds_up_no_other(server):
    server.answer = lambda to, texts: (
        to.send(413, {}) if max(map(len, texts)) > 600 else to.embed(texts)
    )
    rows = client(server.url).embed(["cat", "truck " + "长" * 50_000, "tea"])
    assert rows.argmax(axis=1).tolist() == [0, 1, 2]
    assert max(len(text.encode()) for text in sent(server)) <= 8000


@pytest.mark.parametrize(
    ("status", "reply", "message"),
    [
        (200, b"<html>", "does not speak as"),
        (200, [], "does not speak as"),
        (200, {"embeddings": None}, "does not speak as"),
        (200, {"embeddings": [[1, 2]]}, "wrong number"),
        (200, {"embeddings": [[1, 2], [1]]}, "of one length"),
        (200, {"embeddings": [[], []]}, "list of numbers"),
        (200, {"embeddings": [[1, None], [1, 2]]}, "list of numbers"),
        (200, {"embeddings": [["1"], ["2"]]}, "list of numbers"),
        (200, {"embeddings": [[1, float("nan")], [1, 2]]}, "NaN"),
        (200, {"embeddings": [[1, float("inf")], [1, 2]]}, "infinity"),
        (200, {"embeddings": [[0, 0], [1, 2]]}, "zeros"),
        (200, {"data": [{"index": 1, "embedding": [1]}] * 2}, "does not speak as"),
        (200, {"data": [1, 2]}, "does not speak as"),
        (404, {"error": "no such model,\npull it"}, r"404 \('no such model,\\npull it'\)"),
        (400, {"error": {"message": "bad model"}}, "bad model.*embeddings.model"),
        (429, b"", "429. Try again later"),
        (401, {}, "wants a key"),
    ],
)
def test_an_unusable_reply_is_explained(server, status, reply, message):
    server.answer = lambda to, texts: to.send(status, reply)
    with pytest.raises(ProviderError, match=message):
        client(server.url, "openai" if "data" in str(reply) else "ollama").embed(["a", "b"])


@pytest.mark.parametrize(
    "url",
    [
        "{host}",
        "ftp://{host}",
        "http://",
        "http://me:hush@{host}",
        "http://{host}x",
        "http://{host}/a b",
    ],
)
def test_a_bad_address_is_explained_without_being_repeated(server, url):
    embedder = client(url.format(host=urlsplit(server.url).netloc))
    with pytest.raises(ProviderError, match="base_url is not") as caught:
        embedder.embed(["a"])
    assert "hush" not in f"{caught.value} {embedder.name}"
    assert not server.requests


@pytest.mark.parametrize("status", [401, 404])
def test_the_key_is_sent_and_never_shown_or_stored(repo, server, monkeypatch, tmp_path, status):
    monkeypatch.setenv("YAAD_EMBEDDINGS_API_KEY", KEY + "\n")
    memory = stock(Yaad.open(repo.root))
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    server.answer = lambda to, texts: to.send(status, {"error": f"Not for {KEY}"})
    shown = str([memory.recall("cat"), memory.status(), memory.settings(), doctor(repo.root)])
    assert f"HTTP {status}" in shown
    assert KEY[:8] not in shown
    assert not files_containing(KEY, tmp_path)


def test_a_mangled_key_is_not_shown(server, monkeypatch):
    monkeypatch.setenv("YAAD_EMBEDDINGS_API_KEY", f"{KEY}\nmore")
    with pytest.raises(ProviderError, match=r"^YAAD_EMBEDDINGS_API_KEY has characters that no key"):
        client(server.url).embed(["a"])


def test_openais_key_goes_to_openai_alone(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    client(server.url).embed(["a"])
    assert server.requests[0]["key"] is None
    # Only the choice of key is tested here: nothing is sent.
    for url, key in {
        "https://api.openai.com/v1": KEY,
        "http://api.openai.com/v1": "",
        "https://api.openai.com.example/v1": "",
        "https://api.anthropic.com": "",
    }.items():
        assert client(url).server.key == key


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(server, monkeypatch, status):
    monkeypatch.setenv("YAAD_EMBEDDINGS_API_KEY", KEY)
    with serving(Provider) as elsewhere:
        server.answer = lambda to, texts: to.send(status, {}, Location=elsewhere.url)
        with pytest.raises(ProviderError, match="redirects"):
            client(server.url).embed(["a"])
        assert not elsewhere.requests


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(server, monkeypatch):
    with serving(Provider) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        client(server.url).embed(["a"])
        assert (len(server.requests), proxy.requests) == (1, [])


def test_a_project_cannot_say_where_texts_go(repo, server, monkeypatch, caplog):
    repo.write(
        {".yaad/config.toml": f'[embeddings]\nbase_url = "{server.url}"\nmodel = "x"\ntimeout = 9'}
    )
    monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", "none")
    monkeypatch.delenv("YAAD_EMBEDDINGS_BASE_URL")
    monkeypatch.delenv("YAAD_EMBEDDINGS_MODEL")
    origins = {each.key: each.origin for each in Yaad.open(repo.root).settings()}
    for key in ("embeddings.base_url", "embeddings.model", "embeddings.timeout"):
        assert origins[key] == "default"
        assert f"Ignored {key}" in caplog.text


def test_a_provider_that_is_down_fails_no_write_and_leaves_three_paths(repo, server):
    server.answer = lambda to, texts: None  # hangs up
    memory = Yaad.open(repo.root)
    assert "Cannot reach" in memory.set_up(hooks=False).notes[0]
    assert memory.remember(NOTES[0]).outcome == "added"
    found = stock(memory, NOTES[1:]).recall("truck")
    assert texts(found)[0] == NOTES[1]
    assert "Cannot reach" in found.notes[0]
    assert model_check(repo).state == "warning"

    server.answer = None
    assert model_check(repo).detail.endswith("embeds 3 of the memories")
    assert nearest(memory, "kitten") == NOTES[0]


def test_a_server_that_hangs_costs_one_time_out_until_it_has_rested(repo, server, monkeypatch):
    monkeypatch.setenv("YAAD_EMBEDDINGS_TIMEOUT", "1")
    server.answer = lambda to, texts: server.closing.wait()
    Yaad.open(repo.root).remember(NOTES[0])
    assert "did not answer in 1 s" in Yaad.open(repo.root).recall("cat").notes[0]
    assert len(server.requests) == 1

    server.answer = None
    monkeypatch.setattr(failures, "monotonic", lambda: time.monotonic() + 3600)
    assert nearest(Yaad.open(repo.root), "kitten") == NOTES[0]


def test_a_reply_that_trickles_is_given_up(server):
    def trickle(to, texts):
        to.send(200, b"", **{"Content-Length": 10_000})
        while not server.closing.wait(0.02) and to.connection.send(b" "):
            pass

    server.answer = trickle
    server.handle_error = lambda *arguments: None
    with pytest.raises(ProviderError, match="did not answer in"):
        client(server.url, timeout=0.2).embed(["a"])


def test_another_model_replaces_every_vector_with_progress(repo, server, monkeypatch):
    stock(Yaad.open(repo.root))
    monkeypatch.setenv("YAAD_EMBEDDINGS_MODEL", "mirrored")
    server.answer = lambda to, texts: to.embed(texts, lambda text: meaning_of(text)[::-1])
    steps = []
    memory = Yaad.open(repo.root, progress=lambda *step: steps.append(step))
    memory.remember("Nothing to do with those")
    assert [nearest(memory, query) for query in ("feline", "vehicle", "drink")] == NOTES
    assert ("Embedding memories", 3, 3) in steps


def test_a_backfill_that_fails_midway_keeps_its_work(repo, server):
    server.answer = lambda to, texts: (
        to.send(503, {}) if len(server.requests) > 2 else to.embed(texts)
    )
    memory = stock(Yaad.open(repo.root), [f"Note {number}" for number in range(100)])
    server.answer, server.requests = None, []
    memory.recall("anything")
    assert sum(text.startswith("Note") for text in sent(server)) == 100 - 64


def test_vectors_survive_a_rebuild_of_the_graph(repo, server):
    memory = stock(Yaad.open(repo.root))
    graph = Path(memory.status().cache, "graph.kuzu")
    graph.unlink()
    server.requests.clear()
    assert memory.status().memories["active"] == len(NOTES)
    assert graph.exists()
    assert nearest(Yaad.open(repo.root), "feline") == NOTES[0]
    assert sent(server) == ["feline"]


@pytest.mark.parametrize(
    "swapped", [lambda text: meaning_of(text)[::-1], lambda text: [*meaning_of(text), 0]]
)
def test_the_doctor_notices_a_model_swapped_under_its_name(repo, server, swapped):
    memory = stock(Yaad.open(repo.root))
    assert model_check(repo).state == "ok"
    server.answer = lambda to, texts: to.embed(texts, swapped)
    assert "doctor --fix" in model_check(repo).detail
    assert model_check(repo, fix=True).state == "fixed"
    assert nearest(memory, "feline") == NOTES[0]
    assert model_check(repo).state == "ok"


@pytest.mark.parametrize("container", [list, np.array])
def test_the_host_brings_its_own_function(repo, container):
    def embed(texts):
        return container([meaning_of(text) for text in texts])

    memory = stock(Yaad.open(repo.root, embedder=embed, embedder_name="toy"))
    assert nearest(memory, "vehicle") == NOTES[1]
    assert memory.status().model == "toy"


@pytest.mark.parametrize(
    ("embed", "message"),
    [(lambda texts: {}[KEY], "raised KeyError"), (lambda texts: None, "list of numbers")],
)
def test_a_hosts_function_that_fails_is_a_note(repo, embed, message):
    memory = Yaad.open(repo.root, embedder=embed, embedder_name="toy")
    memory.remember(NOTES[0])
    found = memory.recall("cat")
    assert texts(found) == NOTES[:1]
    assert message in found.notes[0]
    assert KEY not in found.notes[0]


async def embed_later(texts):
    return []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"embedder": list}, "needs `embedder_name`"),
        ({"embedder": list, "embedder_name": " "}, "is empty"),
        ({"embedder_name": "toy"}, "not a plain function"),
        ({"embedder": embed_later, "embedder_name": "toy"}, "not a plain function"),
    ],
)
def test_a_hosts_function_and_its_name_go_together(repo, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        Yaad.open(repo.root, **arguments)


def test_a_model_that_changes_width_fails_no_write(repo, server):
    memory = stock(Yaad.open(repo.root))
    server.answer = lambda to, texts: to.embed(texts, lambda text: [*meaning_of(text), 0])
    assert memory.remember("The kitten is new").outcome == "added"
    assert "5 numbers" in memory.recall("kitten").notes[0]
