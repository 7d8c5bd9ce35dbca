import os
import stat
from pathlib import Path

import pytest
from helpers import eventually, posix_only
from transcripts import Transcript, found, home_holds, off_for_two_days, said

from memloop.history import upkeep
from memloop.history.records import History
from memloop.history.upkeep import Watched
from memloop.places.locate import find_folder


def test_each_turn_is_added_once_and_outlasts_the_transcript(project, memory):
    session = Transcript(project, "a").prompt("one").reply("first").stop().stop()
    session.start("resume")
    session.prompt("two").reply("second").stop()
    session.path.unlink()
    project.git("clean", "-xdf")
    assert [text for _, text in said(memory, "a")] == ["one", "first", "two", "second"]


def test_a_killed_session_is_caught_up_with_at_the_next_start(project, memory):
    killed = Transcript(project, "a")
    killed.start()
    killed.work("scanner").raw('{"type": "assistant", "mess')
    assert home_holds("scanner") == []
    assert "rewrite the scanner tomorrow" in Transcript(project, "b").start().context


def test_a_line_or_a_call_that_is_under_way_is_read_when_it_is_whole(project, memory):
    session = Transcript(project, "a").prompt("build").call("Bash", command="make").stop()
    session.result("Exit code 2\nmake: *** No rule", failed=True)
    line = session.line("assistant", "No rule for it.")
    session.raw(line[:40]).stop().raw(line[40:]).stop()
    assert said(memory, "a") == [
        ("prompt", "build"),
        ("failure", "$ make\nmake: *** No rule"),
        ("reply", "No rule for it."),
    ]


def test_a_last_reply_that_is_not_on_disk_yet_is_kept_once(project, memory):
    session = Transcript(project, "a").prompt("why?").stop(last_assistant_message="Because.")
    expected = [("prompt", "why?"), ("reply", "Because.")]
    assert said(memory, "a") == expected
    session.reply("Because.")
    assert said(memory, "a") == expected


def test_a_fork_holds_only_what_is_new(project, memory):
    parent = Transcript(project, "a", days_ago=1).work("scanner").edited("scan.py").stop()
    child = parent.fork("b").prompt("and the printer?").stop()
    child.fork("c").prompt("and the till?").stop()
    assert said(memory, "b") == [("prompt", "and the printer?")]
    assert said(memory, "c") == [("prompt", "and the till?")]
    assert found(memory, file="scan.py") == ["a"]


def test_a_very_long_turn_is_recorded_without_the_hook_waiting(project, memory):
    Transcript(project, "a").ran("cat big", "x" * 9_000_000).work("scanner").stop()
    assert found(memory, "scanner") == ["a"]


def test_secrets_and_private_text_never_reach_the_disk(project, memory):
    token = "ghp_" + "k3Jx9QzL0vB7mW2pR5tY8uN4cH6dF1gS0aZe"
    session = Transcript(project, "a").add("custom-title", customTitle=f"about {token}")
    session.prompt(f"use {token} <private>my <private>diagnosis</private> is</private> please")
    session.ran(f"login --token {token}", f"Exit code 1\nerror: bad token {token}", failed=True)
    session.prompt("x " * 9_990 + token).prompt("<PRIVATE>unclosed diagnosis")
    session.stop(last_assistant_message=f"I used {token}")
    assert found(memory, "please") == ["a"]
    assert home_holds(token[:12]) == home_holds("diagnosis") == []


def test_it_is_announced_once(project):
    messages = [Transcript(project, id).start().message for id in "ab"]
    assert ["config history off" in message for message in messages] == [True, False]


def test_it_can_be_turned_off_and_a_git_clean_does_not_turn_it_on(project, memory):
    project.cli("config", "history", "off")
    project.git("clean", "-xdf")
    assert "history" not in Transcript(project, "a").work("scanner").stop().start().message
    assert home_holds("scanner") == []
    assert "history is off" in project.refused("history", "import")


def test_the_users_no_and_keep_instructions_both_overrule_the_project(project, memory):
    project.cli("config", "history", "off", "--user")
    assert "overruled" in project.cli("config", "history", "on")
    Transcript(project, "a").work("scanner").stop()
    project.cli("config", "history", "on", "--user")
    memory.configure("keep_instructions", "off")
    Transcript(project, "b").work("scanner").stop()
    assert home_holds("scanner") == []


@pytest.mark.parametrize("setting", ["history", "keep_instructions"])
def test_what_was_said_while_it_was_off_stays_out(project, memory, monkeypatch, setting):
    session = Transcript(project, "a", days_ago=3).prompt("before").stop()
    off_for_two_days(memory, monkeypatch, setting)
    session.age /= 3
    session.prompt("during").age *= 0
    session.prompt("after").stop()
    assert [text for _, text in said(memory, "a")] == ["before", "after"]


@pytest.mark.parametrize("route", ["import", "import a path", "resume", "fork"])
def test_it_stays_out_by_every_route(project, memory, monkeypatch, route):
    off_for_two_days(memory, monkeypatch)
    session = Transcript(project, "a", days_ago=1).work("zeppelin")
    session.age *= 0
    if route == "fork":
        session = session.fork("b")
    if route in ("resume", "fork"):
        session.start(route)
        session.prompt("carry on").stop()
    session.add("custom-title", customTitle="The zeppelin")
    session.add("user", "Summary: the zeppelin was discussed", isCompactSummary=True)
    session.prompt("and the scanner")
    memory.history_import(*[session.path] * (route == "import a path"))
    assert found(memory, "scanner") == [session.id]
    assert home_holds("zeppelin") == []


def test_the_age_limit_erases_from_the_index_too(project, memory):
    Transcript(project, "old", days_ago=40).work("zeppelin").stop()
    Transcript(project, "new").work("scanner").stop()
    assert found(memory, "zeppelin") == ["old"]
    memory.configure("history_days", 30)
    Transcript(project, "next").start()
    eventually(lambda: not home_holds("zeppelin"))
    assert found(memory) == ["new"]


def test_doctor_says_when_a_format_is_not_understood(project, memory):
    Transcript(project, "a").raw('{"kind": "utterance", "words": "hello"}\n').stop()
    assert "its format may have changed" in memory.doctor()["problems"][0]
    Transcript(project, "b").work("scanner").stop()
    assert memory.doctor()["ok"]


def test_a_home_that_cannot_be_written_does_not_stop_the_brief(project, memory):
    memory.save("Gotchas", "the port is 8080")
    Path(os.environ["MEMLOOP_HOME"]).mkdir(exist_ok=True)
    Path(os.environ["MEMLOOP_HOME"], "history").write_text("in the way")
    reply = Transcript(project, "a").start()
    assert "8080" in reply.context
    assert "History is not being kept" in reply.message


@posix_only
def test_only_the_owner_can_read_it(project, memory):
    Transcript(project, "a").work("scanner").stop()
    memory.history()
    place = Path(memory.status()["history"]["folder"])
    paths = [place.parent, place.parent.parent, *place.rglob("*.*")]
    assert [stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths] == [0] * 4


def test_the_age_limit_erases_from_the_index_without_a_search(project, memory):
    Transcript(project, "old", days_ago=40).work("zeppelin").stop()
    Transcript(project, "new").work("scanner").stop()
    assert found(memory, "zeppelin") == ["old"]
    memory.configure("history_days", 30)
    memory.brief()
    assert home_holds("zeppelin") == []


def test_a_transcript_that_has_shrunk_is_read_from_its_start(project, memory):
    session = Transcript(project, "a").prompt("a long first prompt " * 50).stop()
    session.path.write_text("")
    session.prompt("short").stop()
    assert said(memory, "a")[-1] == ("prompt", "short")


def test_a_turn_with_too_much_to_redact_is_left_to_the_background(project, memory):
    session = Transcript(project, "a")
    for number in range(20):
        session.prompt(f"paste {number} " + "token= " * 3000)
    watched = Watched("a", "claude", str(session.path))
    history = History(find_folder(str(project.path)))
    assert not upkeep.end_turn(history, watched, "")
    assert history.names == {}
    assert len(said(memory, "a")) == 20
