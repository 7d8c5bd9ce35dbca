import os
import re
import shlex
import shutil

import pytest
from helpers import bullets, eventually, ids, unavailable
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from transcripts import Transcript

from memloop import Memory

QUIET = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync"
)
ZONE = {**os.environ, "TZ": "Asia/Tokyo"}


def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    driver = shutil.which("chromedriver")
    if not (program and driver):
        unavailable("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for name in QUIET.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{name}")
    return webdriver.Chrome(options=options, service=webdriver.ChromeService(driver, env=ZONE))


def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = f"{folder}/FirefoxApp/firefox"
    options.add_argument("--headless")
    service = webdriver.FirefoxService(f"{folder}/geckodriver", env=ZONE)
    return webdriver.Firefox(options=options, service=service)


@pytest.fixture(scope="module")
def browser():
    """FIREFOX names the bin folder of conda-forge's firefox and geckodriver, to use those."""
    folder = os.environ.get("FIREFOX")
    with firefox(folder) if folder else chromium() as running:
        yield running
        assert folder or running.get_log("browser") == []


class Page:
    def __init__(self, browser, project, address="", width=1300):
        self.browser = browser
        browser.set_window_size(width, 900)
        browser.get("about:blank")
        browser.get(f"file://{project.json('view')['path']}{address}")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def text(self, selector="main"):
        return self.all(selector)[0].text

    def tab(self, name):
        self.all(f"nav button[value={name}]")[0].click()
        return self.text()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def search(self, query):
        typing = "const box = document.getElementById('search'); box.value = arguments[0];"
        self.browser.execute_script(typing + "box.dispatchEvent(new Event('input'))", query)
        return [row.get_attribute("data-id") for row in self.all("main .row")]

    def script(self, expression):
        return self.browser.execute_script(f"return {expression}")


def test_every_view_shows_text_as_text(browser, project, memory):
    attack = "</script><img src=x onerror=\"document.title='run'\"> {{script}} <!--"
    markup = "**bold** ![x](http://example.invalid/x.png) [y](javascript:alert(1))"
    old = memory.save("Gotchas", attack, tags=[attack], author=attack)
    new = memory.save("Gotchas", f"{markup} {attack}", supersedes=old.id)
    Transcript(project, "past").work(attack).stop()
    page = Page(browser, project, f"#entry={new.id}")
    for name in ("Brief", "Entries", "History", "Timeline"):
        assert "<img src=x" in page.tab(name)
    assert page.text("aside strong") == "bold"
    assert [link.get_attribute("href")[:4] for link in page.all("a")] == ["http"]
    assert (page.all("img"), browser.title) == ([], "project · memloop")


def test_it_says_all_that_the_brief_lacks(browser, project, memory):
    memory.checkpoint("only this")
    assert "Nothing is saved" not in Page(browser, project).text()
    project.write("PINNED.md", "".join(f"- {'pinned ' * 14}{n}\n" for n in range(91)))
    project.write("changes.md", bullets("Changes", [f"fix: it | reason: r{n}" for n in range(11)]))
    memory.save("Gotchas", "long " * 2000)
    cut = 91 - len(re.findall(r"(?m)pinned \d+$", memory.brief()))
    said = Page(browser, project).text("h2")
    assert f"1 entry shortened, {cut} pinned lines cut, 3 changes left out" in said


def test_the_address_keeps_the_place(browser, project, memory):
    wanted = memory.save("Gotchas", "wiped on Sunday", tags=["db"])
    memory.save("Gotchas", "wiped by hand")
    page = Page(browser, project)
    page.press("/", "wiped")
    Select(page.all("#filter-tag")[0]).select_by_value("db")
    page.all("main .row")[0].click()
    browser.refresh()
    assert (page.search("wiped"), page.text("aside .text")) == ([wanted.id], wanted.text)
    assert "Clear the filters, which hide 1" in page.text()
    for rows in (1, 2):
        browser.back()
        assert (len(page.all("main .row")), page.all("aside .text")) == (rows, [])
    browser.back()
    assert "What the model is given" in page.text()


def test_search_finds_what_recall_finds(browser, project, memory):
    said = [
        "a cookie expires, so the worker will retry",
        "late_fee is rounded by the generalized operator",
        "the pool is exhausted, never the fee that is late",
        "数据库连接池耗尽时会超时",
        "Резервные копии хранятся в café, not in C++",
    ]
    saved = memory.save_batch(bullets("Gotchas", said))
    memory.retract(saved[2].id, "a zeppelin explained it")
    page = Page(browser, project)
    queries = """cookies retrying lateFee 连接池耗尽 池 zeppelin cafe копия c++ operating generalize
        xpire Autho""".split()
    for query in [*queries, f"[{saved[1].id}]", '"late fee" pool', "Test Author"]:
        assert sorted(page.search(query)) == sorted(ids(memory.recall(query))), query
        assert bool(page.all("main .row")) == (query != "Autho")
    assert page.search('"late fee" pool')[0] == saved[1].id
    assert "without the exact phrase" in page.all("main .row")[1].text
    page.search("zeppelin")
    assert page.text("mark") == "zeppelin"


def test_review_gives_both_sides_the_change_and_commands_that_run(browser, repo):
    memory = repo.memory
    memory.save_batch(bullets("Gotchas", [f"API port is {n}" for n in (80, 81, 82)]))
    stale = memory.save("Gotchas", "it returns a name", anchors=["a.py#a"])
    repo.put("a.py", "def a():\n    return 1\n")
    page = Page(browser, repo, "#tab=Review")
    assert len(page.all(".case")) == 2
    assert sorted(mark.text for mark in page.all("mark")) == ["80", "81", "82"]
    assert "return 1" in page.text(".added")
    for code in page.all(".command code"):
        if " confirm " in code.text:
            repo.cli(*code.text.split()[1:])
    assert (memory.conflicts(), memory.stale()) == ([], [])
    assert page.search("") and page.browser.current_url.endswith("tab=Entries")
    Select(page.all("#filter-status")[0]).select_by_value("stale")
    assert page.search("") == [stale.id]


def test_corrections_and_changes_link_to_their_entries(browser, repo):
    memory = repo.memory
    sources = memory.save_batch(bullets("Gotchas", [f"source {n}" for n in range(12)]))
    old = memory.save("Gotchas", "b.py is slow", sources=ids(sources))
    new = memory.save("Gotchas", "b.py is quick", supersedes=old.id, reason="we profiled it")
    repo.put("b.py", "quick = True\n")
    (change,) = memory.capture("speed")
    page = Page(browser, repo, f"#entry={old.id}")
    link = page.all("aside .row")[0]
    assert re.search(r"is quick.*in its place by Test Author .*: we profiled it", link.text, re.S)
    link.click()
    assert new.text == page.text("aside .text") and "b.py is slow" in page.text("aside .row")
    assert re.search(r"CHANGES TO ITS FILES\s.*speed", page.text("aside"))
    page.all(".back")[0].click()
    eventually(lambda: page.text("aside .text") == old.text)
    page = Page(browser, repo, f"#entry={change.id}")
    assert f"memloop show {change.id} --patch" in page.text("aside")
    assert re.search(rf"Branch\smain\sOn top of\s{change.commit}", page.text("aside"))
    assert "b.py is quick" in page.text("aside")


def test_history_own_entries_and_use_are_there_and_in_local_order(browser, project, memory):
    own = Memory.open(project.path, user=True).save("Conventions", "British spelling")
    memory.show(own.id)
    Transcript(project, "past", days_ago=1).work("zeppelin").stop()
    times = ["2026-03-01T16:00:00Z", "2026-03-01T20:30:00Z", "2026-03-01T14:00:00Z"]
    project.write(
        "MEMORY.md", "".join(f"- n{n} <!-- id:e{n} at:{t} -->\n" for n, t in enumerate(times))
    )
    page = Page(browser, project)
    assert re.search(r"British spelling.*in every project.*used 1 time", page.tab("Entries"), re.S)
    timeline = page.tab("Timeline")
    assert re.search(r"zeppelin.*03-02\sn1.*05:30 saved\sn0.*03-01\sn2.*23:00", timeline, re.S)
    page.tab("History")
    assert page.search("rewriting") == ["past"]
    for flags, is_there in [([], False), (["--history"], True)]:
        project.cli("view", "--no-open", "--output", "shared.html", *flags)
        assert ("zeppelin" in (project.path / "shared.html").read_text("utf-8")) == is_there


def test_the_keyboard_goes_into_an_entry_and_back(browser, project, memory):
    old = memory.save("Gotchas", "wiped on Sunday\n" + "a line\n" * 200)
    new = memory.save("Gotchas", "the café is never wiped\n" + "a line\n" * 200, supersedes=old.id)
    page = Page(browser, project)
    page.press("/", "cafe", Keys.ENTER)
    assert page.script("document.activeElement.id") == "detail"
    page.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.text("aside .text").startswith("wiped on Sunday")
    assert page.script("document.getElementById('detail').scrollTop") == 0
    page.press(Keys.ESCAPE)
    assert page.script("document.activeElement.dataset.id") == new.id
    colours = set()
    for _ in range(2):
        page.all("#theme")[0].click()
        colours.add(page.all("body")[0].value_of_css_property("background-color"))
    assert len(colours) == 2
    page.all("#theme")[0].click()
    chosen = page.script("getComputedStyle(document.body).backgroundColor")
    browser.refresh()
    assert page.script("getComputedStyle(document.body).backgroundColor") == chosen


def test_on_a_phone_an_entry_opens_over_the_list_and_all_stays_in_its_box(browser, project, memory):
    path = project.put("very/" * 30 + "long.py", "").relative_to(project.path).as_posix()
    memory.save_batch(
        bullets("Gotchas", [f"{'连接池耗尽' * 9} {n} {path}" for n in range(40)]),
        tags=["标签" * 30],
    )
    page = Page(browser, project, "#tab=Entries", width=500)
    row = page.all("main .row")[20]
    browser.execute_script("arguments[0].scrollIntoView()", row)
    scrolled = page.script("scrollY")
    row.click()
    assert page.script("document.getElementById('detail').getBoundingClientRect().top") == 0
    overflows = (
        "[...document.querySelectorAll('html, aside')].some(e => e.scrollWidth > e.clientWidth)"
    )
    assert not page.script(overflows)
    for _ in range(25):
        page.press(Keys.TAB)
        assert not page.script("document.activeElement.closest('main, header')")
    page.all(".back")[0].click()
    eventually(lambda: not page.all("aside")[0].is_displayed())
    assert page.script("scrollY") == scrolled
    assert page.script("document.querySelector('nav').scrollWidth <= innerWidth")


def test_ten_thousand_entries_are_searched_but_drawn_a_page_at_a_time(browser, project):
    project.write("archive.md", "".join(f"- 2026-01-01 | note {n}.\n" for n in range(10_000)))
    page = Page(browser, project, "#tab=Entries")
    page.all(".more")[0].click()
    assert len(page.all(".row")) == 200
    page.press("/", "9876.")
    assert [row.text.splitlines()[0] for row in page.all(".row")] == ["2026-01-01 | note 9876."]


IN_SIGHT = """(box => box.top > 0 && box.bottom < innerHeight && box.right < innerWidth)(
    document.querySelector(arguments[0]).getBoundingClientRect())"""


def test_a_long_session_is_searched_whole_and_opens_at_the_marked_word(browser, project, memory):
    session = Transcript(project, "past").prompt("Why is the report slow?")
    for n in range(30):
        session.prompt(f"step {n}").reply("**Done.** It uses `cache`. " + "More words. " * 250)
    session.prompt("and now?").reply("Some words. " * 300 + "The zeppelin did it.").stop()
    for width in (1300, 500):
        page = Page(browser, project, "#tab=History", width=width)
        assert page.search("zeppelin") == [found["id"] for found in memory.history("zeppelin")]
        assert page.text("main .gist") == "Why is the report slow?"
        assert browser.execute_script(f"return {IN_SIGHT}", "main mark")
        page.all("main .row")[0].click()
        assert browser.execute_script(f"return {IN_SIGHT}", "aside mark")
        assert page.all("aside")[0].size["width"] > width * 0.6
        assert page.all("aside h2")[0].size["width"] > 300
    assert page.text(".reply .text").startswith("Done. It uses cache.")
    assert page.text(".prompt h3").startswith("YOU") and page.text(".reply h3").startswith("AGENT")


def test_an_entry_has_every_character_that_the_model_gets(browser, project, memory):
    text = r"pkg/__init__.py, build/*.o and dist/*.js, **/a/** ~~x~~ C:\_y **bold** `code` &amp;"
    entry = memory.save("Gotchas", f"{text}\n- on error: `EPIPE`")
    project.hook("session_start", session_id="past")
    Transcript(project, "past").work("zeppelin").stop()
    page = Page(browser, project, f"#tab=Entries&entry={entry.id}")
    assert page.text("aside .text") == entry.text and page.text("main .gist").startswith(text)
    assert re.search(r"Triggers\son error: EPIPE\sGiven\s.* 1 time", page.text("aside"))
    page = Page(browser, project, "#entry=past")
    page.all("aside summary")[-1].click()
    assert re.search(r"gave this session \(1\).*__init__", page.text("aside"), re.S)


def test_an_open_entry_has_its_remedies_and_a_blank_must_be_filled_in(browser, repo):
    memory = repo.memory
    rival = memory.save("Gotchas", "API port is 80")
    entry = memory.save("Gotchas", "API port is 81", anchors=["a.py#a"])
    repo.put("a.py", "def a():\n    return 1\n")
    page = Page(browser, repo, f"#entry={entry.id}")
    assert f"memloop retract {rival.id}" in page.text("aside")
    assert "return 1" in page.text("aside .added") and "--supersedes" not in page.text("aside")
    page.all("aside input")[0].send_keys("it's 82")
    line = page.text("aside input + code")
    repo.cli(*shlex.split(line)[1:])
    assert "it's 82" in [each.text for each in memory.list()]


def test_an_empty_memory_and_a_shared_page_say_what_they_are(browser, project, memory):
    assert "memloop init" in project.refused("view")
    memory.init()
    assert "/save" in Page(browser, project).text()
    memory.save("Gotchas", "a fact", expires="2020-01-01")
    assert "1 entry left out" in Page(browser, project).text("h2")
    browser.get(f"file://{project.json('view', '--output', 'shared.html')['path']}")
    assert "without the Last Session" in browser.find_element("css selector", "summary").text


def test_a_path_is_searched_whole_and_the_start_of_a_word_finds_it(browser, project, memory):
    saved = memory.save_batch(bullets("Gotchas", ["src/a.ts is here", "headless", "the head"]))
    page = Page(browser, project)
    assert page.search("src/nothing/here.ts") == []
    assert page.search("src/a.ts") == [saved[0].id]
    assert page.search("head") == [saved[2].id, saved[1].id]


def test_back_and_reload_keep_the_place_in_a_long_list(browser, project):
    project.write("archive.md", "".join(f"- note {n}\n" for n in range(300)))
    page = Page(browser, project, "#tab=Entries")
    page.all(".more")[0].click()
    page.script("scrollTo(0, 8000)")
    browser.refresh()
    assert page.script("scrollY") == 8000
    page.script("document.querySelector('nav button[value=Review]').click()")
    browser.back()
    assert page.script("scrollY") == 8000


def test_the_timeline_goes_to_a_day_and_goes_by_when_things_happened(browser, project, memory):
    lines = [f"2020-05-05 | n{n} <!-- id:e{n} at:2026-03-0{n}T03:00:00Z -->" for n in (1, 2)]
    project.write("MEMORY.md", bullets("Decisions", lines))
    Transcript(project, "past", days_ago=3).work("zeppelin").stop()
    page = Page(browser, project, "#tab=Timeline")
    passage = "{kind: 'prompt', time: '2026-03-02T04:00:00Z', text: 'earlier'}"
    page.script(f"memory.sessions[0].passages.unshift({passage})")
    page.tab("Brief")
    assert page.tab("Timeline").count("zeppelin") == 2
    choose = "const d = document.getElementById('day'); d.value = '2026-03-01';"
    browser.execute_script(choose + "d.dispatchEvent(new Event('change'))")
    assert [day.text for day in page.all("main h3")] == ["2026-03-01"]
    assert page.text("main .row").count("12:00") == 1


def focused(page):
    return page.script("document.activeElement.dataset.id")


@pytest.mark.parametrize("width", [1300, 400])
def test_a_slash_can_be_typed_into_a_blank(browser, repo, width):
    repo.put("src/fees.py", "def late_fee():\n    return 1\n")
    repo.commit()
    entry = repo.memory.save("Gotchas", "late_fee in src/fees.py gives one day")
    repo.put("src/fees.py", "def late_fee():\n    return 2\n")
    page = Page(browser, repo, f"#tab=Review&entry={entry.id}", width)
    page.all("aside .command input")[0].click()
    page.press("src/fees.py gives two")
    button = page.all("aside .command:has(input) button")[0]
    browser.execute_script("arguments[0].textContent = 'Copied'", button)
    page.press(" days")
    assert "'src/fees.py gives two days'" in page.text("aside") and button.text == "Copy"
    page.press(Keys.ESCAPE)
    assert "gives two days" in page.text("aside")


def test_what_was_given_is_what_the_hook_gave(browser, repo):
    memory = repo.memory
    own = Memory.open(repo.path, user=True).save("Conventions", "The API port is 8080")
    memory.save_batch(bullets("Gotchas", [f"Trap {n} is here. {'More. ' * 60}" for n in range(40)]))
    edited = memory.save("Conventions", "The API port is 9090")
    repo.write("PINNED.md", "- Back up first\n")
    repo.put("a.py", "x = 1\n")
    (change,) = memory.capture("a reason")
    session = Transcript(repo, "past")
    brief = session.start().context
    session.work("scanner").stop()
    memory.edit(edited.id, "The API port is 7070")

    page = Page(browser, repo, "#entry=past")
    page.all(".given summary")[0].click()
    listed = {row.get_attribute("data-id") for row in page.all(".given .row")}
    pinned = memory.recall("back up first")[0].id
    assert listed == {pinned, *re.findall(r"(?m)^- \[(\w+)\]", brief)}
    assert "9090" in page.text(".given") and "7070" not in page.text(".given")
    opened = {
        id: Page(browser, repo, f"#entry={id}").text("aside") for id in (own.id, pinned, change.id)
    }
    assert all("here 1 time" in text for text in list(opened.values())[:2])
    assert "overridden" in opened[own.id] and "+x = 1" in opened[change.id]


def test_history_is_ranked_as_the_command_ranks_it_and_opens_at_the_match(browser, project, memory):
    about = Transcript(project, "about1", days_ago=9).prompt("the worktree is broken")
    about.reply("A worktree needs its own install, so each worktree now gets one.").stop()
    long = Transcript(project, "5905150d-aaaa").prompt("a specific late bill, and its fee; go on")
    for n in range(40):
        long.reply(f"go step {n}").prompt("go on")
    long.reply("CI broke in pkg/__init__.py, in a worktree").prompt("CI again?").reply("No.").stop()
    Transcript(project, "named1").prompt("is late_fee right?").reply("Yes.").stop()
    page = Page(browser, project, "#tab=History")
    assert page.search("worktree") == [each["id"] for each in memory.history("worktree")]
    assert page.search("late_fee") == ["named1"]
    for query in ("./pkg/__init__.py", "pkg/__init__.py:12", "5905"):
        assert page.search(query) == ["5905150d-aaaa"]

    page.search("")
    page.press("/", "CI", Keys.ENTER)
    assert [mark.text for mark in page.all("aside mark")] == ["CI", "CI"]
    page.press("n")
    browser.refresh()
    assert page.text(".matches [role=status]") == "2 of 2"
    title = page.script("document.querySelector('aside h2').getBoundingClientRect().top")
    assert page.script("panel.scrollTop") > 1000 and 0 < title < 150
    page.press("/", '"step 7"')
    assert [mark.text for mark in page.all("aside mark")] == ["step 7"]


def test_a_session_opens_on_the_day_and_leaving_it_gives_the_focus_back(browser, project):
    session = Transcript(project, "long", days_ago=3)
    for n in range(30):
        session.prompt(f"early {n}").reply("ok")
    session.age *= 0
    session.prompt("late words").reply("ok " * 900).stop()
    page = Page(browser, project, "#tab=Timeline")
    page.all("main .row")[0].send_keys(Keys.ENTER)
    assert "late words" in page.text("aside .best") and page.script("panel.scrollTop") > 1000
    browser.back()
    assert focused(page) == "long"
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    browser.refresh()
    assert "early 0" in page.text("aside .best")
    page.press(Keys.ESCAPE)
    assert page.script("rowsInView().indexOf(document.activeElement)") == 1


def test_rules_say_where_each_is_written_and_what_came_of_it(browser, project, memory):
    project.put(
        "CLAUDE.md", "- Drafts first\n  - before running: `gh pr create` unless `--draft`\n"
    )
    memory.save("Conventions", "Be brief")
    for command in ("gh pr create", "gh pr create --draft"):
        project.hook("pre_tool_use", tool_name="Bash", tool_input={"command": command})
    shown = Page(browser, project).tab("Rules")
    assert "CLAUDE.md · 1 stop · 1 heeded" in shown and "Be brief" in shown
    assert "1 stop, 1 heeded" in shown and "1 stop, 1 heeded" in project.cli("status")


def test_sessions_in_a_page_bring_nothing_personal_to_other_readers(project, memory):
    memory.save("Conventions", "My manager is slow", personal=True)
    session = Transcript(project, "past")
    assert "My manager" in session.start().context
    session.work("zeppelin").stop()
    project.cli("view", "--no-open", "--output", "shared.html", "--history")
    shared = (project.path / "shared.html").read_text("utf-8")
    assert "zeppelin" in shared and "My manager" not in shared
    assert os.name == "nt" or os.stat(project.json("view", "--no-open")["path"]).st_mode & 0o77 == 0


def test_the_month_counts_only_what_is_known_and_what_the_reader_sees(browser, project, memory):
    memory.save("Conventions", "Ask first\n- before running: `npm publish`", personal=True)
    project.hook("pre_tool_use", tool_name="Bash", tool_input={"command": "npm publish"})
    shown = Page(browser, project).tab("Rules")
    assert "In 30 days: 1 stop;" in shown and "heeded" not in shown
    project.cli("view", "--no-open", "--output", "shared.html")
    assert "In 30 days: 0 stops;" in (project.path / "shared.html").read_text("utf-8")


def test_what_is_pasted_is_found_as_one_thing(browser, project, memory):
    entry = memory.save("Gotchas", "late_fee in src/fees.py ignores holidays")
    link = "https://example.invalid/shop/pull/33"
    said = f"is 0 the shop's d? See {link}, v0.1.0 and packages/cli/src"
    Transcript(project, "5905150d-e45f").prompt(said).reply("Yes.").stop()
    Transcript(project, "other").prompt("https, 0 packages, d and 1 cli pull").reply("No.").stop()
    page = Page(browser, project)
    for query in ("`src/fees.py`", "(src/fees.py),", "@src/fees.py:1-3", "src/fees.py:late_fee"):
        assert page.search(query) == [entry.id], query
    for query in (link, "v0.1.0", "packages/cli/src", "5905150d"):
        page = Page(browser, project, "#tab=History")
        page.press("/", query, Keys.ENTER)
        assert [row.get_attribute("data-id") for row in page.all("main .row")] == ["5905150d-e45f"]
        assert [mark.text for mark in page.all("aside mark")] == [query] * (query != "5905150d")
    assert "v0.1.0" in Page(browser, project, "#entry=5905150d").text("aside")
