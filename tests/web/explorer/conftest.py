"""The explorer in headless browsers, over HTTPS. The tests share a server, but no project."""

from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from servers import certificate
from support import require

from yaad.web.server import Server


@pytest.fixture(scope="module")
def browser():
    program = require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def served():
    """The memory that the server is to work on."""
    return []


@pytest.fixture(scope="module")
def server(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    cert, key = certificate(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YAAD_HOME", str(folder / "home"))
        server = Server(folder, host="localhost", port=0, cert=cert, key=key)
    server._uvicorn.config.app.state.memory = lambda: served[0]
    thread = Thread(target=server.run)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture
def page(browser, server, served, shop, memory):
    """Logged in. Any script error, breach of the policy or request to another host fails the test."""
    served[:] = [memory]
    faults = []
    with browser.new_context(ignore_https_errors=True) as window:
        window.on("weberror", lambda each: faults.append(each.error))
        window.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
        window.on("request", lambda r: r.url.startswith((server.url, "file:")) or faults.append(r))
        tab = window.new_page()
        tab.goto(server.link)
        expect(tab.get_by_text("yaad import --discover")).to_be_visible()
        yield tab
    assert faults == []
