"""The main path in the distribution's Firefox, which Playwright cannot drive."""

import sys

import pytest
from support import require

if sys.version_info >= (3, 13):
    pytest.skip("Mozilla's driver needs telnetlib", allow_module_level=True)

from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette


@pytest.fixture
def firefox(tmp_path):
    program = require("firefox-esr")
    driver = Marionette(bin=program, headless=True, port=0, workspace=tmp_path, gecko_log="-")
    try:
        driver.start_session({"acceptInsecureCerts": True})
        yield driver
    finally:
        driver.cleanup()


def test_write_review_and_mend(firefox, server, served, shop, memory):
    def find(path):
        """Once the view has arrived."""
        wait = Wait(firefox, timeout=60, ignored_exceptions=errors.NoSuchElementException)
        return wait.until(
            lambda _: firefox.find_element(By.XPATH, f"//*[@aria-busy='false']{path}")
        )

    served[:] = [memory]
    firefox.navigate(server.link)
    find("//code[.='yaad import --discover']")
    firefox.find_element(By.LINK_TEXT, "New").click()
    find("//textarea").send_keys("The client tries 3 times")
    find("//input[@name='about']").send_keys("shop/client.py::send")
    find("//button[.='Remember']").click()
    assert "range(3)" in find("//pre").text

    shop.edit("shop/client.py", "range(3)", "range(5)")
    firefox.find_element(By.LINK_TEXT, "Graph").click()
    assert find("//button[contains(@class, 'refuted')]").is_displayed()
    find("//*[.='1 refuted']").click()
    find("//button[.='Edit']").click()
    find("//textarea").clear()
    find("//textarea").send_keys("The client tries 5 times")
    find("//button[.='Save']").click()
    find("//p[starts-with(., 'Nothing needs review')]")
    [mended] = memory.memories()
    assert (mended.text, mended.freshness) == ("The client tries 5 times", "fresh")
