"""Steps in the explorer."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def visit(page, address):
    """Returns once the view is there."""
    page.evaluate(
        """address => new Promise((resolve) => {
            addEventListener("hashchange", resolve, { once: true });
            location.hash = address;
        })""",
        f"#/{address}",
    )
    settled(page)


def press(within, name, then):
    page = getattr(within, "page", within)
    if name != "Undo":
        page.evaluate("document.getElementById('notice').replaceChildren()")
    within.get_by_role("button", name=name, exact=True).click()
    told(page, then)


def told(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)
    settled(page)
