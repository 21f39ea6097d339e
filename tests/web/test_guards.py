"""Who is answered, and how much they may send."""

import re

import pytest

from yaad import Yaad
from yaad.web.guards import BODY_BYTES


@pytest.fixture
def routes(api):
    paths = api.get("/openapi.json").json()["paths"]
    listed = [(m, re.sub(r"{\w+}", "x", path)) for path, methods in paths.items() for m in methods]
    listed += [("post", "/mcp"), ("get", "/yaad/openapi.json"), ("get", "/unknown")]
    return [(method, f"http://localhost:3456{path}") for method, path in listed]


def test_only_health_answers_without_the_token(api, routes):
    token = api.headers.pop("Authorization").split()[1]
    answered = [url for method, url in routes if api.request(method, url).status_code != 401]
    assert answered == ["http://localhost:3456/yaad/health"]
    for wrong in ("Bearer", f"Bearer {token}x", f"Basic {token}", token, "Bearer é".encode()):
        reply = api.get("/status", headers={"Authorization": wrong})
        assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
    assert api.get("/status", params={"token": token}).json()["error"] == "Unauthorized"


@pytest.mark.parametrize("foreign", [{"Host": "other.test"}, {"Origin": "http://other.test"}])
def test_every_route_refuses_a_foreign_host_or_origin(api, routes, foreign):
    everything = [*routes, ("get", "http://localhost:3456/")]
    assert {api.request(*route, headers=foreign).status_code for route in everything} == {403}


def test_hosts_and_origins_match_exactly(api):
    def status(**headers):
        return api.get("/health", headers=headers).status_code

    for host in ("127.0.0.1:3456", "[::1]:80", "LOCALHOST", "memory.test:8443"):
        assert status(Host=host) == status(Host=host, Origin=f"https://{host}") == 200
    for host in ("", "localhost.other.test", "localhost:1@other.test", "other.test#localhost"):
        assert status(Host=host) == 403
    for origin in ("null", "", "http://localhost:3457", "http://localhost:3456.other.test"):
        assert status(Origin=origin) == 403


def test_a_body_is_limited_whether_or_not_it_declares_its_length(api):
    large = b" " * (BODY_BYTES + 1)
    for content in (large, iter([large[:10], large[10:]])):
        reply = api.post("/remember", content=content)
        assert (reply.status_code, reply.json()["error"]) == (413, "TooLarge")
    blank_lines = (b" " * 1000 + b"\n") * (BODY_BYTES // 1000)
    assert api.post("/import", content=api.get("/export").content + blank_lines).status_code == 200


def test_every_reply_forbids_foreign_content_and_sets_no_cookie(api):
    for reply in (api.get("/health"), api.get("/no"), api.get("/health", headers={"Host": "x"})):
        policy = reply.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert not {"set-cookie", "access-control-allow-origin"} & {*reply.headers}


def test_a_fault_is_logged_and_not_shown(api, monkeypatch, caplog):
    monkeypatch.setattr(Yaad, "status", lambda self: 1 / 0)
    reply = api.get("/status")
    assert (reply.status_code, reply.json()["error"]) == (500, "InternalError")
    assert "division" in caplog.text and "division" not in reply.text
