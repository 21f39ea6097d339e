import os

import pytest
from hypothesis import HealthCheck, settings
from servers import Chat, serving
from support import Repo

from yaad import ProviderError, Yaad
from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile yaad again
    # The hub reads this when it is imported. The model outlives each test's scratch home.
    os.environ.setdefault("HF_HOME", str(config.rootpath / ".pytest_cache" / "models"))


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the user's memories or git settings. Vectors are off unless it asks for `model`."""
    engine = os.environ.get("YAAD_STORE_ENGINE", "auto")
    for name in list(os.environ):
        if name.startswith(("YAAD_", "GIT_", "XDG_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("YAAD_HOME", str(home / "yaad"))
    monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", "none")
    monkeypatch.setenv("YAAD_STORE_ENGINE", engine)
    return home


@pytest.fixture
def model(scratch_home, monkeypatch):
    """Turns on the real embedding model."""
    try:
        OnnxEmbedder(DEFAULT_MODEL).prepare()
    except ProviderError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    monkeypatch.delenv("YAAD_EMBEDDINGS_PROVIDER")


@pytest.fixture
def chat(scratch_home, monkeypatch):
    """A language model's server. Every provider's address leads to it, so no default is used."""
    with serving(Chat, lambda to, body: "Nothing to say.") as server:
        monkeypatch.setenv("YAAD_LLM_MODEL", "ollama:toy")
        monkeypatch.setenv("YAAD_LLM_OPENAI_URL", f"{server.url}/v1")
        monkeypatch.setenv("YAAD_LLM_ANTHROPIC_URL", server.url)
        monkeypatch.setenv("YAAD_LLM_OLLAMA_URL", server.url)
        yield server


@pytest.fixture
def repo(scratch_home, tmp_path):
    """A git repository with no commits."""
    return Repo.create(tmp_path / "project")


@pytest.fixture
def shop(repo):
    """A small committed project."""
    repo.commit(
        {
            "shop/__init__.py": "",
            "shop/client.py": CLIENT,
            "shop/checkout.py": "from shop.client import send\n\ndef pay(order):\n    return send(order)\n",
            "tests/test_checkout.py": "from shop.checkout import pay\n",
            "deploy.yaml": "replicas: 2\n",
        }
    )
    return repo


@pytest.fixture
def memory(repo):
    """The memory of `repo`, and so of `shop`."""
    with Yaad.open(repo.root) as opened:
        yield opened


CLIENT = """\
import httpx

VERSION = "2.1.4"


def send(request):
    # Three tries.
    for attempt in range(3):
        response = httpx.post(request.url, json={"order": request.id})
    return response


def describe_request(request):
    return request.url


class Pool:
    @property
    def size(self):
        return 4
"""
