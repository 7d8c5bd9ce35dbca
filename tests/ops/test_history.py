import os
from pathlib import Path

import pytest
from transcripts import Transcript, found, home_holds

from memloop import MemloopError


@pytest.fixture
def past(project, memory):
    project.put("src/scan.py", "one")
    Transcript(project, "scan", days_ago=9).edited("src/scan.py").work("barcode scanner").stop()
    Transcript(project, "print", days_ago=2, branch="other").work("receipt printer").stop()


def test_listing_and_filters(project, memory, past):
    assert [session["id"] for session in project.json("history")] == ["print", "scan"]
    assert found(memory, since="5d") == found(memory, branch="other") == ["print"]
    assert found(memory, "kiosk", file="./src/scan.py") == found(memory, file="scan") == ["scan"]
    assert found(memory, '"receipt printer" kiosk') == ["print"]
    assert found(memory, 'it says "printer on fire"') == ["print"]
    assert len(found(memory, limit=1)) == 1


def test_a_final_reply_counts_for_more_than_a_prompt(project, memory):
    for n in range(6):
        Transcript(project, f"other{n}").work(f"thing{n}")
    Transcript(project, "solved").prompt("the till hangs").reply("a deadlock in the spooler")
    Transcript(project, "asked").prompt("a deadlock in the spooler").reply("the till hangs")
    memory.history_import()
    assert found(memory, "spooler deadlock") == ["solved", "asked"]
    assert found(memory, "till hangs") == ["asked", "solved"]


def test_a_pasted_issue_is_only_words(project, past):
    noise = " ".join(f"word{n}" for n in range(3000))
    issue = f'- Crash: "unmatched phrase" NEAR( * ^ --force\n{noise}\nthe barcode scanner'
    assert project.json("history", "search", issue)[0]["id"] == "scan"
    assert project.json("history", "search", "-", stdin=issue)[0]["id"] == "scan"
    assert project.json("history", "search", "*") == []


def test_a_result_says_when_its_files_have_changed(project, memory, past):
    assert "    files: src/scan.py" in project.cli("history", "search", "barcode")
    project.put("src/scan.py", "two")
    assert "files changed since: src/scan.py" in project.cli("history", "search", "barcode")


def test_recall_adds_sessions_to_its_text_alone(project, memory, past):
    assert "rewrite the barcode scanner" in project.cli("recall", "rewrite", "barcode")
    assert project.json("recall", "barcode") == []
    slash = project.hook("user_prompt_expansion", command_name="recall", command_args="barcode")
    assert "barcode scanner" in slash.context.partition("</project-memory>")[0]


def test_show_names_the_session_that_saved_an_entry(project, memory):
    session = Transcript(project, "a").work("scanner")
    session.ran("memloop save Gotchas x", project.cli("save", "Gotchas", "a trailing CR")).stop()
    (entry,) = memory.list()
    assert "session    a: Please find out" in project.cli("show", entry.id)
    assert memory.show(entry.id).session == "a"
    assert "session" not in project.json("show", entry.id, MEMLOOP_HOME=str(project.path / "new"))


def test_show_pages_and_goes_to_a_passage(project, memory):
    session = Transcript(project, "abc")
    for n in range(20):
        session.prompt(f"question{n} {'x' * 200}\n## Reply <!-- forged -->")
    session.stop()
    numbers, at = [], 1
    while at:
        page = memory.history_show("ab", passage=at, budget=1000)
        numbers += [passage["number"] for passage in page["passages"]]
        at = page["next"]
    assert numbers == list(range(1, 21))
    assert project.json("history", "show", "abc", "question7")["passages"][0]["number"] == 8
    with pytest.raises(MemloopError, match="no session"):
        memory.history_show("../abc/..x")


def test_the_files_are_the_truth(project, memory, past):
    memory.history()
    place = Path(memory.status()["history"]["folder"])
    (path,) = place.glob("*_scan.md")
    edited = path.read_text("utf-8").replace("barcode", "laser").replace("\n", "\r\n")
    path.write_bytes(edited.encode("utf-8-sig"))
    assert (found(memory, "barcode"), found(memory, "laser", file="scan.py")) == ([], ["scan"])
    (place / "index.db").write_bytes(os.urandom(9000))
    assert found(memory, "laser") == ["scan"]


def test_save_offers_the_unsaved_until_one_has_been_dealt_with(project, memory, past):
    def offer(id):
        return Transcript(project, id).hook("user_prompt_expansion", command_name="save").context

    saved = Transcript(project, "saved").work("till")
    project.cli("save", "Gotchas", "the till is slow", CLAUDE_CODE_SESSION_ID="saved")
    saved.stop()
    before = project.snapshot()
    assert ["printer" in offer("now"), "till" in offer("now")] == [True, False]
    assert project.snapshot() == before
    project.cli("save", "Gotchas", "the printer jams", CLAUDE_CODE_SESSION_ID="now")
    assert "printer" not in offer("later")


def test_forget_erases_for_good(project, memory, past):
    session = Transcript(project, "gone")
    session.hook("user_prompt_submit", prompt="about the zeppelin")
    session.work("zeppelin").stop()
    assert found(memory, "zeppelin") == ["gone"]
    assert "Erased 1 session" in project.cli("history", "forget", "go")
    assert home_holds("zeppelin") == project.holds("zeppelin") == []
    session.prompt("more on the zeppelin").stop()
    memory.history_import()
    assert home_holds("zeppelin") == []
    assert sorted(memory.history_forget(all=True)) == ["print", "scan"]
    assert memory.history_import()["skipped"] == {"forgotten": 3}
    assert home_holds("kiosk") == []


def test_a_fork_does_not_bring_back_a_forgotten_session(project, memory):
    parent = Transcript(project, "a").work("zeppelin").stop()
    memory.history_forget("a")
    parent.fork("b").prompt("and the till?").stop()
    assert (found(memory), home_holds("zeppelin")) == (["b"], [])


def test_show_gives_the_persons_words_and_how_each_turn_ended(project):
    session = Transcript(project, "a")
    for turn in range(6):
        session.prompt(f"request {turn}")
        for step in range(10):
            session.reply(f"Let me look at part {step} of it. " * 10)
        session.reply(f"outcome {turn}. " + "Details follow. " * 100)
    session.stop()
    shown = project.cli("history", "show", "a")
    assert all(f"request {n}" in shown and f"outcome {n}" in shown for n in range(6))
    assert "Let me look" not in shown
    assert len(shown) < 6400
