"""The explorer in headless Chromium. The tests share a browser and a server, but no project."""

import os
import re
import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from yaad.web.server import Server

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> markup"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def served():
    """The memory that the server is to work on."""
    return []


@pytest.fixture(scope="module")
def server(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YAAD_HOME", str(folder / "home"))
        server = Server(folder, host="127.0.0.1", port=0)
    server._uvicorn.config.app.state.memory = lambda: served[0]
    thread = Thread(target=server.run)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def page(tab, server, served, shop, memory):
    """Logged in. Any script error, breach of the policy or request to another host fails the test."""
    served[:] = [memory]
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Failed to load" in line.text or faults.append(line.text),
        "request": lambda r: r.url.startswith((server.url, "file:")) or faults.append(r.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.goto(server.link)
    expect(tab.get_by_text("Nothing is remembered yet")).to_be_visible()
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def visit(page, address):
    page.evaluate("address => location.hash = address", f"#/{address}")


def press(page, name, then):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_role("status")).to_contain_text(then)
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def test_search_open_edit_pin_and_forget(page, memory):
    cause = memory.remember("The gateway dropped orders", kind="bug").memory.id
    id = memory.remember("The client retries", about=["shop/client.py::send"]).memory.id
    memory.link(cause, "led_to", id)

    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("why does the client retry?\n")
    hit = page.get_by_role("article").filter(has=page.locator(".text", has_text="gateway"))
    expect(hit).to_contain_text(re.compile(r"graph #\d.*via this led to The client retries"))
    hit.get_by_role("link", name="The client retries").click()
    expect(page.get_by_role("region", name="Causal chain")).to_contain_text("dropped orders")
    expect(page.get_by_role("region", name="Anchors")).to_contain_text("shop/client.py::send")

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Text").fill("The client tries three times")
    page.get_by_label("About").fill("shop/client.py::sent")
    press(page, "Save", then="Did you mean send?")
    page.get_by_label("About").fill("shop/client.py::send")
    press(page, "Save", then="Saved")
    history = page.get_by_role("region", name="History")
    expect(history).to_contain_text(re.compile("three times.*The client retries"))
    press(page, "Pin", then="Pinned")
    press(page, "Forget", then="Forgotten")
    now = memory.get(id)
    assert (now.text, now.pinned, now.status) == ("The client tries three times", True, "archived")
    press(page, "Restore", then="Restored")
    assert memory.get(id).status == "active"


def test_review_shows_the_diff_and_only_confirming_clears_a_stale_memory(page, shop, memory):
    id = memory.remember("The client retries", about=["shop/client.py::send"]).memory.id
    old, new = (memory.remember(f"The cache lasts {n} minutes").memory.id for n in (10, 30))
    shop.edit("shop/client.py", "range(3)", "range(5)")

    page.get_by_role("link", name="Review").click()
    expect(page.locator(".diff .removed")).to_contain_text("range(3)")
    expect(page.locator(".diff .added")).to_contain_text("range(5)")
    page.get_by_role("button", name="Keep this one").first.click()
    expect(page.get_by_role("heading", name="Conflict")).to_have_count(0)
    assert memory.get(old).superseded_by == [new]

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Tags").fill("network")
    press(page, "Save", then="Saved")
    assert (memory.get(id).tags, memory.get(id).freshness) == (["network"], "stale")
    press(page, "Confirm", then="Confirmed")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert memory.get(id).freshness == "fresh"


def test_a_card_expands_by_pointer_and_by_keyboard(page, memory):
    id = memory.remember("The client retries", about=["shop/client.py::send"]).memory.id
    visit(page, f"graph?id={id}")
    expect(page.locator(".edge-label")).to_have_text(["touches"])

    page.get_by_role("button", name="shop/client.py").click()
    page.get_by_role("button", name="shop/checkout.py").press("Enter")
    expect(page.get_by_role("button", name="tests/test_checkout.py")).to_be_visible()
    expect(page.get_by_role("button", name="shop/checkout.py")).to_be_focused()
    page.get_by_label("Selected").get_by_role("link", name="Impact").click()
    expect(page.get_by_role("region", name="Tests to run")).to_contain_text("test_checkout.py")


def test_markup_stays_text_in_every_view_and_in_the_file(page, shop, memory, tmp_path):
    id = memory.remember(MARKUP, about=["deploy.yaml"], tags=["<b>"], author="<b>").memory.id
    shop.commit({"deploy.yaml": f"# {MARKUP}\nreplicas: <b>\n"}, message=MARKUP)
    views = {
        "Search": "search?query=markup",
        "Overview": f"graph?selected={id}",
        "Memory": f"memory?id={id}",
        "Review": "review",
        "Impact": "impact?target=deploy.yaml",
        "Timeline": "timeline",
        "Brief": "brief",
    }

    def is_inert():
        expect(page.locator("main")).to_contain_text("<script>window.ran = 1</script>")
        elements = page.locator("main :is(script, img), .card > :not(.via) b")
        return elements.count() == 0 and page.evaluate("window.ran") is None

    for title, address in views.items():
        visit(page, address)
        expect(page.locator("h1")).to_contain_text(title)
        assert is_inert(), title

    file = tmp_path / "graph.html"
    file.write_text(shop.yaad("graph", id, "--format", "html").stdout)
    page.goto(file.as_uri())
    page.locator(".node.stale").click()
    expect(page.locator("aside")).to_contain_text("deploy.yaml changed")
    assert is_inert()


def test_settings_show_their_source_and_the_projects_can_be_edited(page, shop):
    page.get_by_role("link", name="Settings").click()
    fixed = page.get_by_role("row").filter(has_text="embeddings.provider")
    expect(fixed).to_contain_text("YAAD_EMBEDDINGS_PROVIDER")
    expect(page.get_by_label("server.host")).to_have_count(0)

    limit = page.get_by_role("textbox", name="search.default_limit")
    limit.fill("many")
    press(page, "Save search.default_limit", then="many")
    limit.fill("7")
    press(page, "Save search.default_limit", then="Saved")
    expect(page.get_by_role("row").filter(has=limit)).to_contain_text(".yaad/config.toml")
    assert "default_limit = 7" in (shop.root / ".yaad/config.toml").read_text()


def test_the_theme_lasts_and_a_tab_without_the_token_is_told_what_to_do(page):
    assert "token" not in page.url
    page.get_by_label("Theme").select_option("dark")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Open the link that yaad serve printed")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")
