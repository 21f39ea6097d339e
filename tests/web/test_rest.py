"""The routes, on a real store."""

import inspect

from fastapi.testclient import TestClient
from support import Repo, files_containing, texts

from yaad import Yaad
from yaad.web.app import create_app


def ok(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


def refused(reply):
    assert set(reply.json()) == {"error", "message"}
    return reply.status_code, reply.json()["error"]


def remember(api, text, **more):
    return ok(api.post("/remember", json={"text": text, **more}))["memory"]["id"]


def listed(api, path, field="text", **params):
    return [each[field] for each in ok(api.get(path, params=params))["items"]]


def test_a_memory_from_writing_to_purging(api, memory):
    id = remember(api, "Payments retry thrice", kind="decision", tags=["money/cards"])
    here = f"/memories/{id[:8]}"
    assert ok(api.post("/recall", json={"query": "retry"}))["hits"][0]["memory"]["id"] == id
    assert ok(api.get("/context", params={"task": "payments"}))["ids"] == [id]
    assert listed(api, "/topics", "name") == ["money/cards"]
    assert ok(api.get("/topics/money/cards"))["size"] == 1
    revised = ok(api.patch(here, json={"text": "Payments retry twice", "tags": []}))
    assert (revised["version"], revised["tags"], revised["kind"]) == (2, [], "decision")
    assert listed(api, f"{here}/history") == ["Payments retry thrice", "Payments retry twice"]
    assert ok(api.post(f"{here}/pin"))["pinned"] and not ok(api.post(f"{here}/unpin"))["pinned"]
    judged = ok(api.post(f"{here}/feedback", json={"verdict": "helpful", "note": "It was"}))
    assert judged["evidence"][-1]["note"] == "It was"
    assert list(ok(api.get(here))) == list(vars(memory.get(id)))

    ok(api.delete(here))
    assert listed(api, "/memories", "id", status="archived") == [id]
    assert ok(api.post(f"{here}/restore"))["status"] == "active"
    assert ok(api.get("/status"))["kinds"] == {"decision": 1}
    assert ok(api.delete(here, params={"purge": True}))["purged"] == [id]
    assert refused(api.get(here)) == (404, "NotFound")


def test_links_and_merging(api):
    cause, effect = remember(api, "The gateway drops calls"), remember(api, "We retry")
    link = {"source": cause, "relation": "led_to", "target": effect}
    made = ok(api.post("/links", json={**link, "weight": 2}))
    assert made["weight"] == 2 and ok(api.get(f"/memories/{effect}/subgraph"))["links"] == [made]
    backwards = {**link, "source": effect, "target": cause}
    assert refused(api.post("/links", json=backwards)) == (409, "CycleError")
    ok(api.delete("/links", params=link))
    assert ok(api.get(f"/memories/{effect}/subgraph"))["links"] == []
    ok(api.post(f"/memories/{cause}/merge", json={"other": effect}))
    assert listed(api, "/memories", "id") == [cause]


def test_a_change_to_the_code_is_seen_and_settled(api, shop):
    id = remember(api, "Three tries", kind="decision", about=["shop/client.py::send"])
    impact = ok(api.get("/impact", params={"targets": ["shop/client.py", "deploy.yaml"]}))
    assert [each["memory"]["id"] for each in impact["memories"]] == [id]
    assert ok(api.get("/why", params={"target": "shop/client.py:9"}))["memories"][0]["id"] == id
    shop.edit("shop/client.py", "range(3)", "range(5)")
    [[anchor]] = listed(api, "/stale", "anchors", diffs=True)
    assert "+    for attempt in range(5)" in anchor["change"]["diff"]
    [[ground]] = listed(api, "/stale", "grounds", targets="shop", severity="refuted")
    assert ground["reason"] == "3 is now 5"
    assert listed(api, "/stale", targets="deploy.yaml") == []
    assert listed(api, "/review", "kind") == ["stale"]
    assert ok(api.post(f"/memories/{id}/confirm"))["freshness"] == "fresh"
    assert listed(api, "/stale") == []


def test_sessions_tasks_and_skills(api):
    session = {"session": "fix/login 2"}
    ok(api.post("/sessions/start", json=session))
    said = "We decided to use Postgres for the order history"
    assert ok(api.post("/sessions/observe", json={**session, "text": said, "role": "user"}))["id"]
    assert ok(api.post("/sessions/end", json=session))["ended_at"]
    assert (
        listed(api, "/sessions", "id") == [ok(api.get("/sessions/recap"))["id"]] == ["fix/login 2"]
    )
    assert said in listed(api, "/sessions/replay", **session)
    assert ok(api.post("/consolidate"))["events"] == 1

    task = remember(api, "Rotate the logs", kind="task")
    ok(api.patch(f"/tasks/{task}", json={"state": "done"}))
    assert (listed(api, "/tasks"), listed(api, "/tasks", "state", states="done")) == ([], ["done"])
    ok(api.post("/skills", json={"name": "ci/release", "steps": ["Tag", "Push"]}))
    assert listed(api, "/skills", "name") == ["ci/release"]
    assert ok(api.get("/skills/ci/release"))["steps"] == ["Tag", "Push"]


def test_pages_cover_a_list_once(api, memory):
    memory.remember_many({"text": f"Note n{n}", "kind": "bug"} for n in range(6))
    memory.remember("Of another kind", kind="fact")
    pages = [ok(api.get(f"/memories?kinds=bug&limit=3&offset={offset}")) for offset in (0, 3)]
    assert [page["next_offset"] for page in pages] == [3, None]
    seen = [each["text"] for page in pages for each in page["items"]]
    assert seen == texts(memory.memories(kinds=["bug"]))


def test_a_setting_is_written_to_the_project_and_applies_at_once(api, shop, memory, monkeypatch):
    memory.remember_many({"text": f"Retry rule n{n}"} for n in range(3))
    assert len(ok(api.post("/recall", json={"query": "retry"}))["hits"]) == 3
    written = ok(api.put("/settings/search.default_limit", json={"value": 1}))
    assert written["origin"] == str(shop.root / ".yaad/config.toml") and written["editable"]
    assert written in ok(api.get("/settings"))
    assert len(ok(api.post("/recall", json={"query": "retry"}))["hits"]) == 1
    assert api.put("/settings/search.default_limit", json={"value": 0}).status_code == 422

    monkeypatch.setenv("YAAD_SEARCH_DEFAULT_LIMIT", "2")
    assert ok(api.put("/settings/search.default_limit", json={"value": 5}))["value"] == 2


def test_no_pattern_to_ignore_can_break_the_project(api):
    for pattern in ("!", "\\", "[z-a]", "a\0b"):
        assert api.put("/settings/code.ignore", json={"value": [pattern]}).status_code in (200, 422)
        ok(api.get("/impact", params={"targets": "shop/client.py"}))


def test_the_users_own_settings_are_not_written(api, scratch_home):
    own = [each["key"] for each in ok(api.get("/settings")) if not each["editable"]]
    assert {"server.host", "server.port", "llm.model", "sync.remote"} <= {*own}
    for key in own:
        assert refused(api.put(f"/settings/{key}", json={"value": "1"})) == (403, "Forbidden")
    assert not (scratch_home / "yaad/config.toml").exists()


def test_an_export_goes_from_one_server_to_another(api, tmp_path):
    remember(api, "Prices are in € and 円")
    exported = api.get("/export")
    assert exported.headers["content-type"] == "application/x-ndjson"
    document = api.get("/export", params={"format": "markdown"})
    assert document.headers["content-type"].startswith("text/markdown") and "円" in document.text
    assert refused(api.post("/import", content=document.content)) == (422, "InvalidInput")
    other = Repo.create(tmp_path / "other")
    app = create_app(lambda: Yaad.open(other.root), token="other")
    with TestClient(app, "http://localhost/yaad", headers={"Authorization": "Bearer other"}) as to:
        damaged = to.post("/import", content=exported.content + b"{broken\n")
        assert refused(damaged) == (422, "InvalidInput") and "The body, line 3" in damaged.text
        assert ok(to.post("/import?dry_run=true", content=exported.content))["added"] == 1
        assert listed(to, "/memories") == []
        assert [ok(to.post("/import", content=exported.content))["added"] for _ in "12"] == [1, 0]
        assert listed(to, "/memories") == ["Prices are in € and 円"]


def test_no_route_follows_a_path_out_of_the_project(api, shop, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("def kept_outside(): ...\n")
    (shop.root / "link.py").symlink_to(outside)
    id = remember(api, "Something")
    for path in (str(outside), "../outside.py", "link.py"):
        replies = [
            api.post("/remember", json={"text": "Outside", "about": [path]}),
            api.patch(f"/memories/{id}", json={"about": [path]}),
            api.get("/impact", params={"targets": path}),
            api.get("/why", params={"target": f"{path}:1"}),
            api.post("/import", content=path),
        ]
        assert [refused(reply) for reply in replies] == [(422, "InvalidInput")] * 5
        seen = {"session": "s", "text": f"Edited {path}", "action": "edit", "files": [path]}
        event = ok(api.post("/sessions/observe", json=seen))["id"]
        assert not event or ok(api.get(f"/memories/{event}"))["anchors"] == []
    written = tmp_path / "written"
    assert api.get("/impact", params={"diff": f"--output={written}"}).status_code in (404, 422)
    api.get("/export", params={"output": str(written)})
    assert not written.exists() and files_containing("kept_outside", shop.root / ".git") == []


def test_bad_requests_get_one_shape_and_write_nothing(api):
    def post(content):
        return api.post("/remember", content=content, headers={"Content-Type": "application/json"})

    for body in (
        "",
        "{",
        "[]",
        '{"text": " "}',
        '{"text": 1}',
        '{"text": "\\ud800"}',
        '{"text": "a", "\\ud800": 1}',
        '{"text": "a", "kind": "\\ud800"}',
        '{"text": "a", "tag": ["b"]}',
        '{"text": "a", "metadata": {"b": NaN}}',
        '{"text": "a", "at": "0001-01-01T00:00:00+23:00"}',
    ):
        assert refused(post(body)) == (422, "InvalidInput"), body
    assert "body.tag" in post('{"text": "a", "tag": ["b"]}').text
    assert refused(post(b"\xff\xfe\xfd"))[0] in (400, 422)
    assert refused(post("[" * 100_000)) == (400, "BadRequest")
    assert refused(api.get("/memories?limit=0")) == (422, "InvalidInput")
    assert refused(api.get("/nowhere")) == (404, "NotFound")
    assert refused(api.put("/remember")) == (405, "MethodNotAllowed")
    assert listed(api, "/memories") == []


def test_a_busy_store_says_to_try_again(api, memory, monkeypatch):
    monkeypatch.setenv("YAAD_STORE_LOCK_TIMEOUT", "0")
    memory.remember("Something")
    reply = memory._projection.read(
        lambda view: api.get("/memories")
    )  # while this thread has the lock
    assert refused(reply) == (503, "StoreBusy") and reply.headers["retry-after"]
    assert listed(api, "/memories") == ["Something"]


def test_bodies_keep_up_with_the_librarys_arguments(api):
    schemas = ok(api.get("/openapi.json"))["components"]["schemas"]
    for body, method in (
        ("Note", Yaad.remember),
        ("Revision", Yaad.revise),
        ("Question", Yaad.recall),
        ("Observation", Yaad.observe),
    ):
        arguments = {*inspect.signature(method).parameters} - {"self", "id"}
        assert {*schemas[body]["properties"]} == arguments


def test_a_change_is_checked_against_what_was_remembered(api, shop):
    id = remember(api, "Log, never print", avoid=["print("])
    shop.write({"new.py": "print(1)\n"})
    assert listed(api, "/check", "path") == ["new.py"]
    assert listed(api, "/check", "path", staged=True) == []
    assert ok(api.patch(f"/memories/{id}", json={"avoid": []}))["avoid"] == []
    assert listed(api, "/check", "path") == []
