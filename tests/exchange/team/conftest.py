import json
import os
from dataclasses import replace

import pytest
from postgres import Server, programs
from support import Repo

from yaad import Yaad


@pytest.fixture(scope="session")
def server():
    if not programs() and not os.environ.get("CI"):
        pytest.skip("PostgreSQL's server is not installed")
    running = Server()
    yield running
    running.remove()


@pytest.fixture
def url(server):
    return server.new_database()


@pytest.fixture
def clone(shop, tmp_path):
    """Makes a teammate's clone of `shop`, and opens it."""

    def make(name, *options):
        shop.git("clone", "--quiet", *options, ".", str(tmp_path / name))
        repo = Repo(tmp_path / name)
        repo.git("config", "user.name", name)
        return repo, Yaad.open(repo.root)

    return make


@pytest.fixture
def state():
    """All that replicas must agree on."""

    def of(memory):
        found = sorted(memory.memories(status="all"), key=lambda each: each.id)
        links = memory.query("MATCH (a)-[l:Link]->(b) RETURN a.id, l.relation, b.id, l.weight")
        return [replace(each, origin=None) for each in found], sorted(map(json.dumps, links))

    return of
