import os
import shutil

import pytest
from helpers import unavailable
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

QUIET = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = (
        shutil.which("chromium") or shutil.which("google-chrome"),
        shutil.which("chromedriver"),
    )
    if not (chromium and driver):
        unavailable("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for name in (
        QUIET.split()
        + ["window-size=1300,900"]
        + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    ):
        options.add_argument(f"--{name}")
    with webdriver.Chrome(options=options, service=webdriver.ChromeService(driver)) as running:
        yield running
        assert running.get_log("browser") == []


def visit(browser, project):
    path = project.json("view")["path"]
    assert ".local" in path
    browser.get(f"file://{path}")
    return lambda selector: browser.find_elements("css selector", selector)


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def test_every_view_shows_text_as_text(browser, project, memory):
    attack = "</script><img src=x onerror=\"document.title='run'\"> {{script}} <!--"
    old = memory.save("Gotchas", attack, tags=[attack], author=attack)
    memory.save("Gotchas", f"{attack} again", supersedes=old.id)
    memory.save_batch("## Gotchas\n- API port is 80\n- API port is 90\n")
    find = visit(browser, project)
    assert len(find(".bar div")) == 2
    for tab, expected in enumerate(
        [attack, "superseded", "superseded by Test Author", "DIFFERENT VALUES"]
    ):
        find("nav button")[tab].click()
        assert expected in find("main")[0].text
    assert find("img") == []
    assert browser.title == "project · memloop"


def test_the_keyboard_reaches_an_entry_and_its_neighbours(browser, project, memory):
    old = memory.save("Gotchas", "wiped on Sunday")
    memory.save("Gotchas", "the café is never wiped", supersedes=old.id)
    find = visit(browser, project)
    press(browser, "/", "cafe", Keys.ARROW_DOWN, Keys.ENTER)
    assert len(find(".row")) == 1
    press(browser, Keys.TAB, Keys.ENTER)
    assert find("aside .text")[0].text == "wiped on Sunday"
    colours = []
    for _ in range(2):
        find("#theme")[0].click()
        colours.append(find("body")[0].value_of_css_property("background-color"))
    assert colours[0] != colours[1]


def test_ten_thousand_entries_are_searched_but_drawn_a_page_at_a_time(browser, project):
    project.write("archive.md", "".join(f"- 2026-01-01 | note {n}.\n" for n in range(10_000)))
    find = visit(browser, project)
    find("nav button")[1].click()
    find(".more")[0].click()
    assert len(find(".row")) == 200
    press(browser, "/", "9876.")
    assert [row.text.splitlines()[0] for row in find(".row")] == ["2026-01-01 | note 9876."]
