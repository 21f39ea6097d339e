"""What the explorer shows."""

import re
from datetime import datetime
from itertools import combinations

from browsing import visit
from playwright.sync_api import expect

from yaad import Yaad, configure

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> markup"
BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll(".pane :is(span, text)")]
    .filter((each) => each.checkVisibility())
    .map((each) => parseFloat(getComputedStyle(each).fontSize) * each.closest("svg").getScreenCTM().a))
"""


def test_search_finds_causes_and_ids_and_back_keeps_the_place(page, memory):
    cause = memory.remember("The gateway dropped orders", kind="bug").memory.id
    memory.link(cause, "led_to", memory.remember("The client retries").memory.id)
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("why does the client retry?\n")
    hit = page.get_by_role("article").filter(has=page.locator(".text", has_text="gateway"))
    expect(hit).to_contain_text(re.compile(r"graph #\d.*via this led to The client retries"))
    hit.get_by_role("link", name="The client retries").click()
    expect(page.get_by_role("region", name="Causal chain")).to_contain_text("dropped orders")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_have_value("why does the client retry?")
    visit(page, f"search?query={cause[:8].upper()}")
    expect(page.get_by_role("article")).to_contain_text("gateway")

    memory.remember_many({"text": f"Note {n}", "at": datetime(2020, 1, 1 + n)} for n in range(30))
    visit(page, "timeline?date=2020-01-25")
    expect(page.get_by_text("1 to 25 of 25")).to_be_attached()
    page.get_by_role("link", name="Note 2", exact=True).click()
    expect(page.locator("h1")).to_contain_text("Memory")
    page.go_back()
    expect(page.get_by_role("link", name="Note 2", exact=True)).to_be_in_viewport()


def test_a_cut_list_gives_its_total_and_the_rest(page, shop, memory):
    shop.commit({f"shop/user_{n}.py": "from shop.client import send\n" for n in range(25)})
    memory.remember_many(
        {"text": f"Rule {n:c}: 3 tries", "about": ["shop/client.py::send"]} for n in range(65, 90)
    )
    visit(page, "impact?target=shop/client.py")
    files = page.get_by_role("region", name="Files")
    files.get_by_role("button", name=re.compile(r"Show all \d\d")).click()
    expect(files.get_by_role("link", name="user_")).to_have_count(25)
    visit(page, "impact?target=Pool.size")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean shop/client.py::Pool.size")

    shop.edit("shop/client.py", "range(3)", "range(5)")
    visit(page, "review")
    expect(page.locator("h2").first).to_contain_text("20 of 25")
    page.get_by_role("button", name="Show more").click()
    expect(page.get_by_role("button", name="Confirm these 25")).to_be_visible()
    visit(page, "brief")
    page.locator("pre a").first.click()
    expect(page.locator("h1")).to_contain_text("Memory")


def test_there_is_no_all_clear_while_checking_is_off(page, served, shop):
    configure("git.auto_stale", False, path=shop.root)
    with Yaad.open(shop.root) as served[0]:
        visit(page, "review")
        expect(page.locator("main")).to_contain_text("No memory is checked")
        expect(page.locator("main")).not_to_contain_text("Nothing needs review")
    assert "git.auto_stale" in shop.yaad("stale").stderr


def test_a_crowded_graph_stays_readable_and_expanding_moves_nothing(page, memory):
    about = ["shop/client.py", "deploy.yaml"]
    memory.remember_many({"text": f"Note {n}", "about": about} for n in range(40))
    visit(page, "graph?file=shop/client.py:8")
    card = page.get_by_role("button", name="shop/client.py")
    for _ in range(2):
        card.hover()
        before = page.locator(".node").evaluate_all(BOXES)
        card.click()
        expect(page.locator(".node").nth(len(before))).to_be_attached()
        after = page.locator(".node").evaluate_all(BOXES)
        places = {(round(each["x"]), round(each["y"])) for each in after}
        assert {(round(each["x"]), round(each["y"])) for each in before} - places == set()
        assert page.evaluate(SMALLEST_TEXT) >= 11
    for one, other in combinations(page.locator(".edge-label").evaluate_all(BOXES), 2):
        assert (
            min(one["right"], other["right"]) - max(one["left"], other["left"]) < 1
            or min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) < 1
        )

    page.get_by_placeholder("Around a file").fill("shop/clint.py")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean shop/client.py")
    page.get_by_placeholder("Around a file").fill("shop/c*.py")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="shop/checkout.py")).to_be_attached()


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


def test_markup_stays_text_and_nothing_scrolls_sideways_on_a_phone(page, shop, memory, tmp_path):
    long = f"shop/{'long_' * 20}.yaml"
    shop.commit({long: "replicas: 2\n"})
    text, tags = f"{MARKUP} {'x' * 90}: 2 replicas", ["<b>", "y" * 90]
    id = memory.remember(text, about=[long], tags=tags, author="<b>").memory.id
    shop.commit({long: f"# {MARKUP}\nreplicas: <b>{'z' * 90}\n"}, message=MARKUP)
    page.set_viewport_size({"width": 360, "height": 700})
    views = {
        "Search": "search?query=markup",
        shop.root.name: f"graph?selected={id}",
        "Memory": f"memory?id={id}",
        "Review": "review",
        "Impact": f"impact?target={long}",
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
    for address in [*views.values(), "settings", "remember"]:
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address

    file = tmp_path / "graph.html"
    file.write_text(shop.yaad("graph", id, "--format", "html").stdout)
    page.goto(file.as_uri())
    page.locator(".node:not([data-kind=file])").click()
    expect(page.locator("aside")).to_contain_text(".yaml changed")
    assert is_inert()
