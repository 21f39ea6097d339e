"""Changes made in the explorer: none is lost, and none acts on an old view."""

import re

import pytest
from browsing import press, settled, told, visit
from playwright.sync_api import expect
from support import Repo

from yaad import Yaad

CLIENT = "shop/client.py"


def note(memory, text, *about, **more):
    return memory.remember(text, about=about, **more).memory.id


def second_tab(page, server, address):
    tab = page.context.new_page()
    tab.goto(f"{server.url}/#/{address}")
    expect(tab.locator("main .card").first).to_be_visible()
    settled(tab)
    return tab


def test_write_review_and_mend(page, shop, memory):
    page.get_by_role("link", name="New").click()
    page.get_by_label("Text").fill("The client tries 3 times")
    page.get_by_placeholder("A file, folder or symbol").press_sequentially("sen")
    expect(page.locator("option[value*='::']").first).to_have_attribute("value", f"{CLIENT}::send")
    page.get_by_placeholder("A file, folder or symbol").first.fill(f"{CLIENT}::send")
    press(page, "Remember", then="Remembered")
    expect(page.get_by_role("region", name="Anchors")).to_contain_text("range(3)")

    shop.edit(CLIENT, "range(3)", "range(5)")
    page.get_by_role("link", name="Graph", exact=True).click()
    expect(page.locator("h1")).to_have_text(shop.root.name)
    page.get_by_role("link", name="1 refuted").click()
    expect(page.locator(".ground")).to_contain_text(re.compile(r"3 is now 5.*range\(3\)", re.S))
    page.keyboard.press("e")
    page.get_by_label("Text").fill("The client tries 5 times")
    press(page, "Save", then="Saved as version 2")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert [(m.text, m.freshness) for m in memory.memories()] == [
        ("The client tries 5 times", "fresh")
    ]


def test_edit_link_roll_back_and_undo(page, memory):
    cause = note(memory, "The gateway dropped orders", kind="bug")
    id = note(memory, "The client retries", f"{CLIENT}::send")
    visit(page, f"memory?id={id}")
    page.get_by_label("Words or the id").fill("gateway")
    press(page, "Link", then="Linked")
    expect(page.get_by_role("region", name="Causal chain")).to_contain_text("dropped orders")
    press(page, "Unlink", then="Unlinked")
    assert memory.subgraph(id).links == []
    press(page, "Undo", then="Undone")
    assert [(each.source, each.relation) for each in memory.subgraph(id).links] == [
        (cause, "led_to")
    ]

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Tags").fill(" ,")
    press(page, "Save", then="Nothing was changed")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Text").fill("The client sends password=hunter2hunter2")
    page.get_by_label("Tags").fill("net")
    page.get_by_placeholder("A file, folder").first.fill(f"{CLIENT}::sent")
    press(page, "Save", then="Did you mean send?")
    page.get_by_placeholder("A file, folder").first.fill(f"{CLIENT}::send")
    press(page, "Save", then="was redacted")
    expect(page.get_by_role("region", name="History")).to_contain_text("Tags: none → net")
    press(page, "Roll back to version 1", then="Rolled back")
    press(page, "Pin", then="Pinned")
    press(page, "Forget", then="Forgotten")
    now = memory.get(id)
    assert (now.text, now.pinned, now.status) == ("The client retries", True, "archived")
    press(page, "Undo", then="Undone")
    assert memory.get(id).status == "active"


def test_confirming_refuses_code_that_was_not_shown(page, shop, memory):
    id = note(memory, "The client tries 3 times", f"{CLIENT}::send")
    shop.edit(CLIENT, "range(3)", "range(4)")
    visit(page, "review")
    shop.edit(CLIENT, "range(4)", "range(9)")
    press(page, "Confirm", then="has changed since you saw it")
    expect(page.locator(".diff .added")).to_contain_text("range(9)")
    assert memory.get(id).severity == "refuted"


def test_the_second_of_two_tabs_sees_the_firsts_edit_and_keeps_its_draft(page, server, memory):
    id = note(memory, "Deploys are on Monday")
    visit(page, f"memory?id={id}")
    other = second_tab(page, server, f"memory?id={id}")
    for tab, day in ((page, "Tuesday"), (other, "Friday")):
        tab.get_by_role("button", name="Edit").click()
        tab.get_by_label("Text").fill(f"Deploys are on {day}")
    page.get_by_label("Tags").fill("ops")
    press(page, "Save", then="Saved")

    press(other, "Save", then="has changed since you saw it")
    expect(other.locator(".own > .text")).to_have_text("Deploys are on Tuesday")
    expect(other.get_by_label("Text")).to_have_value("Deploys are on Friday")
    press(other, "Save", then="Saved as version 3")
    assert (memory.get(id).text, memory.get(id).tags) == ("Deploys are on Friday", ["ops"])

    other.get_by_role("button", name="Edit").click()
    other.get_by_label("Text").fill("Deploys need a ticket")
    note(memory, "We ship continuously", supersedes=id)
    press(other, "Save", then="has changed")
    press(other, "Save as a new memory", then="Remembered")
    assert memory.get(id).text == "Deploys are on Friday"


def test_a_conflict_is_settled_by_its_code_and_can_be_unsettled(page, server, shop, memory):
    old = note(memory, "The client tries 3 times", f"{CLIENT}::send", pinned=True)
    new = note(memory, "The client tries 7 times", f"{CLIENT}::send")
    visit(page, f"memory?id={new}")
    other = second_tab(page, server, "review")
    conflict = page.get_by_role("region", name="Conflicts")
    expect(conflict).to_contain_text(re.compile(r"range\(3\).*borne out by the code", re.S))

    press(conflict.get_by_role("article").first, "Keep this one", then="supersedes")
    assert (memory.get(old).superseded_by, memory.get(new).pinned) == ([new], True)
    press(other, "Both hold", then="has changed since you saw it")
    visit(page, f"memory?id={old}")
    press(page, "Bring back", then="no longer superseded")
    assert (memory.get(new).conflicts_with, memory.get(new).pinned) == ([old], False)
    press(page, "Both hold", then="Both are kept")
    press(page, "Undo", then="Undone")
    assert memory.get(new).conflicts_with == [old]


def test_review_by_keyboard_with_drafts_that_outlast_all_else(page, shop, memory):
    texts = ("send loops 3 times", "There are 3 attempts", "Give up after 3", "At most 3 requests")
    ids = [note(memory, text, f"{CLIENT}::send") for text in texts]
    memory.link(ids[0], "led_to", note(memory, "Callers never loop"))
    shop.edit(CLIENT, "range(3)", "range(5)")
    shop.commit()
    visit(page, "review")
    expect(page.locator("h2").first).to_contain_text("Refuted by")
    page.keyboard.press("e")
    page.keyboard.type("Half a thought. ")

    page.locator(".item").nth(1).focus()
    page.keyboard.press("j")
    page.keyboard.press("f")
    told(page, "Forgotten")
    expect(page.locator(".item").nth(2)).to_be_focused()
    assert memory.get(ids[2]).status == "archived"
    page.reload()
    page.get_by_role("link", name=texts[1]).click()
    expect(page.locator("h1")).to_contain_text("Memory")
    expect(page.get_by_role("link", name=f"Unsaved: {ids[0][:8]}")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Text")).to_have_value(re.compile("Half a thought"))

    page.keyboard.press("a")
    told(page, "Confirmed 3")
    assert memory.stale() == []


def test_a_setting_is_refused_at_its_field_and_never_reaches_another_project(
    page, served, shop, tmp_path
):
    visit(page, "settings")
    expect(page.get_by_label("server.host")).to_have_count(0)
    row = page.locator(".setting", has_text="search.default_limit")
    row.get_by_role("textbox").fill("many")
    row.get_by_role("button").click()
    expect(row.get_by_role("alert")).to_contain_text("many")
    row.get_by_role("textbox").fill("7")
    press(row, "Save search.default_limit", then="Saved")
    expect(row).to_contain_text(".yaad/config.toml")

    (other := tmp_path / "other").mkdir()
    Repo(other).git("init")
    with Yaad.open(other) as served[0]:
        row.get_by_role("textbox").fill("8")
        press(row, "Save search.default_limit", then="another project")
        expect(page.locator("#project")).to_have_text("other")
    assert "default_limit = 7" in (shop.root / ".yaad/config.toml").read_text()
    assert not (other / ".yaad").exists()


@pytest.mark.parametrize("in_the_same_tab", [True, False])
def test_logging_in_leads_to_the_page_asked_for(page, server, in_the_same_tab):
    assert "token" not in page.url
    page.get_by_label("Theme").select_option("dark")
    visit(page, "timeline")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Open the link that yaad serve printed")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")
    (page if in_the_same_tab else page.context.new_page()).goto(server.link)
    expect(page.locator("h1")).to_have_text("Timeline")
