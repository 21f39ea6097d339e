"""`yaad mcp` as a real process, spoken to by the SDK's client and by hand."""

import asyncio
import json
import os
import re
import subprocess
import sys

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from support import texts

from yaad.hosts.mcp import build_server
from yaad.hosts.tools import tool_definitions

COMMAND = [sys.executable, "-P", "-m", "yaad", "mcp"]


def connect(cwd, *arguments, **options):
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], *arguments], cwd=cwd, env=dict(os.environ)
    )
    return Client(server, **options)


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_real_client_over_stdio(shop, mode, version):
    async def talk():
        async with connect(shop.root / "shop", mode=mode) as client:
            assert client.protocol_version == version
            assert "`remember`" in client.instructions and len(client.instructions) < 2000

            listing = await client.list_tools()
            assert len(listing.tools) <= 12
            for tool, whole in zip(listing.tools, tool_definitions(), strict=True):
                listed, schema = tool.input_schema["properties"], whole["input_schema"]
                assert listed.items() <= schema["properties"].items()
                assert {*schema.get("required", ())} <= listed.keys()
            manual = (await client.read_resource("yaad://instructions")).contents[0].text
            assert "as_of?" in manual and "observe(session, text, role?" in manual
            hints = {tool.name: tool.annotations for tool in listing.tools}
            assert hints["recall"].read_only_hint and hints["update"].destructive_hint
            assert hints["remember"].read_only_hint is hints["remember"].destructive_hint is False

            await call(
                client,
                "remember",
                text="Retries stay in the client 重试",
                kind="decision",
                tags='["net"]',
            )
            assert "重试" in await call(client, "recall", query="retries", tags=["net"])
            wrong = await client.call_tool("impact", {"targets": ["shop/clent.py"]})
            assert wrong.is_error and "Did you mean shop/client.py" in wrong.content[0].text

            read = {
                each.name: "Retries stay" in (await client.read_resource(each.uri)).contents[0].text
                for each in (await client.list_resources()).resources
            }
            expected = {"context": True, "decisions": True, "conventions": False, "bugs": False}
            assert read == {**expected, "instructions": False}
            with pytest.raises(MCPError, match="yaad://bugs"):
                await client.read_resource("yaad://nothing")

    asyncio.run(talk())


def test_two_servers_the_command_line_and_a_commit_share_one_store(shop, memory, tmp_path):
    memory.hooks("install")

    async def work():
        async with connect(shop.root) as one, connect(tmp_path, "--project", str(shop.root)) as two:
            writes = [
                call(client, "remember", text=f"Server {name} wrote note {n}")
                for name, client in (("one", one), ("two", two))
                for n in range(5)
            ]
            await asyncio.gather(
                *writes,
                asyncio.to_thread(shop.yaad, "remember", "The terminal wrote a note"),
                asyncio.to_thread(shop.commit, {"shop/new.py": "def new(): ...\n"}),
            )
            for client in (one, two):
                seen = await call(client, "recall", query="wrote note", limit=20)
                assert seen.count(" wrote ") == 11

    asyncio.run(work())
    assert len(shop.json("list")) == 11


def test_stdout_is_only_json_rpc_with_no_model_and_closing_stdin_ends_it(shop, tmp_path):
    env = {**os.environ, "HF_HOME": str(tmp_path / "none"), "PYTHONPROFILEIMPORTTIME": "1"}
    del env["YAAD_EMBEDDINGS_PROVIDER"]
    shop.write({".yaad/config.toml": '[embeddings]\nmodel = "ignored, with a warning"\n'})
    log = tmp_path / "stderr"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            COMMAND, cwd=shop.root, env=env, stderr=stderr, start_new_session=True, **pipes
        ) as server,
    ):

        def send(method, **fields):
            print(
                json.dumps({"jsonrpc": "2.0", "method": method, **fields}),
                file=server.stdin,
                flush=True,
            )

        def ask(method, **params):
            send(method, id=method, params=params)
            reply = json.loads(server.stdout.readline())
            assert (reply["jsonrpc"], reply["id"]) == ("2.0", method)
            return reply["result"]

        client = {"name": "test", "version": "1"}
        ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        send("notifications/initialized")
        ask("tools/list")
        loaded = set(re.findall(r"(?m)\| +([\w.]+)$", log.read_text()))
        assert "mcp.server" in loaded
        assert not loaded & {"onnxruntime", "tokenizers", "numpy", "kuzu", "langgraph"}

        ask("tools/call", name="remember", arguments={"text": "Money is kept in cents"})
        found = ask("tools/call", name="recall", arguments={"query": "money"})["content"][0]["text"]
        assert "in cents" in found and "yaad init" in found
        server.stdin.close()
        assert server.wait(30) == 0
        assert server.stdout.read() == ""
    with pytest.raises(ProcessLookupError):
        os.killpg(server.pid, 0)  # nothing is left of its process group


def test_a_project_that_cannot_be_opened_tells_the_model_until_it_is_mended(shop):
    shop.write({".yaad/config.toml": "[broken"})

    async def talk():
        async with connect(shop.root, "--workspace", "mine") as client:
            result = await client.call_tool("context", {})
            assert result.is_error and "config.toml" in result.content[0].text
            shop.write({".yaad/config.toml": None})
            await call(client, "remember", text="Money is kept in cents")

    asyncio.run(talk())
    assert len(shop.json("list", "--workspace", "mine")) == 1


def test_the_same_server_mounts_over_streamable_http(memory):
    server = build_server(lambda: memory)
    app = server.streamable_http_app(stateless_http=True, json_response=True)

    async def talk():
        async with (
            server.session_manager.run(),
            httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as http,  # opens no socket
            Client(streamable_http_client("http://localhost:3456/mcp", http_client=http)) as client,
        ):
            await call(client, "remember", text="Money is kept in cents")

    asyncio.run(talk())
    assert texts(memory.memories()) == ["Money is kept in cents"]
