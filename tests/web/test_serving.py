"""The server on a real socket of its own, in a thread."""

import asyncio
import socket
import ssl
import sys
from contextlib import contextmanager
from threading import Thread

import concurrent_clients
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from servers import certificate
from support import texts
from typer.testing import CliRunner

from yaad import configure
from yaad.cli import app
from yaad.web.server import Server


@contextmanager
def running(root, **options):
    server = Server(root, **{"port": 0, **options})
    thread = Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def get(server, path, **options):
    headers = {"Authorization": f"Bearer {server.token}"}
    return httpx2.get(f"{server.url}/yaad{path}", headers=headers, trust_env=False, **options)


@pytest.fixture
def serve(repo, monkeypatch):
    """Runs the command, whose server stops as soon as it has started."""
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("YAAD_SERVER_PORT", "0")
    run = Server.run
    monkeypatch.setattr(Server, "run", lambda self: self.stop() or run(self))
    return lambda *arguments: CliRunner().invoke(app, ["serve", *arguments], catch_exceptions=False)


def test_the_link_has_a_lasting_private_token(serve, scratch_home, monkeypatch):
    links = [serve().stdout.strip().split("/#token=") for _ in range(2)]
    file = scratch_home / "yaad/server.token"
    assert [token for _, token in links] == [file.read_text()] * 2
    assert links[0][0].startswith("http://127.0.0.1:") and file.stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("YAAD_SERVER_TOKEN", "chosen-by-the-user")
    assert serve().stdout.endswith("/#token=chosen-by-the-user\n")
    monkeypatch.setenv("YAAD_SERVER_TOKEN", "short")
    assert "YAAD_SERVER_TOKEN holds no usable token" in serve().stderr


def test_what_stops_it_from_starting_is_said_in_one_line(serve, monkeypatch):
    def refusal(*arguments):
        done = serve(*arguments)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        return done.stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --host or --port" in refusal("--port", str(taken.getsockname()[1]))
    assert "--insecure" in refusal("--host", "0.0.0.0")
    assert "65,535" in refusal("--port", "70000")
    assert "Cannot use the certificate" in refusal("--cert", "missing.pem")
    assert "--cert too" in refusal("--key", "key.pem")
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "yaad-memory[web]" in refusal()


def test_insecure_allows_any_address(serve, monkeypatch):
    asked, listen = [], socket.create_server

    def on_loopback(address, family):
        asked.append(address)
        return listen(("127.0.0.1", 0))

    monkeypatch.setattr(socket, "create_server", on_loopback)
    assert serve("--host", "0.0.0.0", "--insecure").exit_code == 0
    assert asked == [("0.0.0.0", 0)]


def test_the_user_says_where_to_listen_and_a_project_cannot(repo):
    repo.write({".yaad/config.toml": '[server]\nhost = "0.0.0.0"\nport = 1\n'})
    configure("server.port", 0, path=repo.root)
    configure("server.host", "localhost", path=repo.root)
    with running(repo.root, port=None) as server:
        assert server.url.startswith("http://localhost:") and not server.url.endswith(":1")
        assert get(server, "/status").json()["root"] == str(repo.root)


def test_a_workspace_is_served_alone(repo, memory):
    memory.remember("Outside the workspace")
    with running(repo.root, workspace="client") as server:
        assert get(server, "/memories").json()["items"] == []
        assert get(server, "/export?all_workspaces=true").status_code == 422


def test_https_with_the_users_certificate(repo, tmp_path):
    cert, key = certificate(tmp_path)
    with running(repo.root, host="localhost", cert=cert, key=key) as server:
        assert server.link.startswith("https://localhost:")
        assert get(server, "/health", verify=ssl.create_default_context(cafile=cert)).is_success


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_real_mcp_client(repo, memory, mode):
    async def talk(server):
        headers = {"Authorization": f"Bearer {server.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as mcp,
        ):
            await mcp.call_tool("remember", {"text": "Deploys go out on Tuesdays"})
            return (await mcp.call_tool("recall", {"query": "deploys"})).content[0].text

    with running(repo.root) as server:
        assert "Tuesdays" in asyncio.run(talk(server))
    assert texts(memory.memories()) == ["Deploys go out on Tuesdays"]


def test_concurrent_clients_lose_nothing(repo):
    with running(repo.root) as server:
        trial = concurrent_clients.run(server.url, server.token, clients=4, seconds=0)
    assert (trial.errors, len(trial.written), trial.lost(repo.root)) == ([], 4, [])
