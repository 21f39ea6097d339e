import pytest
from fastapi.testclient import TestClient

from yaad import Yaad
from yaad.web.app import create_app

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def app(shop):
    return create_app(lambda: Yaad.open(shop.root), token=TOKEN, hosts=["memory.test"])


@pytest.fixture
def api(app):
    """A client, in this process, that has the token. Its paths are under /yaad."""
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with TestClient(app, base_url="http://localhost:3456/yaad", headers=headers) as client:
        yield client
