import pytest
from transcripts import Transcript

from memloop.text import dates

CUE = "The user has said this before"
TASK = "The export rounds its totals wrongly and the customer has written about it twice. " * 4


def said_earlier(project, text, **fields):
    session = Transcript(project, "earlier")
    session.fields.update(fields)
    session.prompt(text).reply("Done.").stop()


@pytest.mark.parametrize("is_indexed", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("open the PR as a draft", "make the pull request a draft please"),
        ("Fix the login page, and open it as a draft", f"{TASK}Open it as a draft."),
        ("/ship commit with --no-verify", "/deploy commit with --no-verify"),
        ("Bitte nie ohne Rückfrage committen", "nie ohne Rückfrage committen!"),
    ],
)
def test_a_repeat_gets_the_earlier_words_once(project, memory, first, second, is_indexed):
    said_earlier(project, first)
    if is_indexed:
        memory.history()
    given = project.prompt(second)
    assert given.startswith(f"{CUE}, on {dates.today()}") and first.removeprefix("/ship ") in given
    assert CUE not in project.prompt(second) and memory.list() == []


@pytest.mark.parametrize(
    "text",
    [
        "commit and push",
        "take another look and fix it",
        'see <pasted_content id="1">Always rotate the kiosk certificate</pasted_content id="1">',
        "/save the kiosk certificate rotates monthly",
    ],
)
def test_steering_and_pastes_are_no_repeat(project, text):
    said_earlier(project, text)
    assert CUE not in project.prompt(text)


def test_a_script_the_same_session_and_history_off_bring_none(project, memory):
    text = "always sign the kiosk release"
    said_earlier(project, text, entrypoint="sdk-cli")
    assert CUE not in project.prompt(text)
    said_earlier(project, text)
    assert CUE not in project.prompt(text, session_id="earlier")
    memory.configure("history", "off")
    assert CUE not in project.prompt(text)


def test_a_request_that_is_never_saved_stops_being_cued(project):
    said_earlier(project, "review the kiosk branch")
    cued = [CUE in project.prompt("review the kiosk branch", session_id=id) for id in "abc"]
    assert cued == [True, True, False]


@pytest.mark.parametrize("file", ["CLAUDE.md", ".claude/memory/MEMORY.md"])
def test_a_repeat_of_a_rule_is_counted_and_asks_for_a_trigger(project, memory, file):
    said_earlier(project, "open the PR as a draft")
    project.put(file, "## Conventions\n- Pull requests start as drafts\n")
    given = project.prompt("again: open the PR as a draft")
    assert "has failed" in given and "before running" in given and file.split("/")[-1] in given
    assert [rule["said_again"] for rule in memory.rules()] == [1]


def test_a_save_teaches_the_model_and_tells_the_user_once(project):
    printed = project.cli("save", "Conventions", "Use tabs", "--personal")
    assert "before running" in printed
    assert "before finishing" not in project.cli("save", "Conventions", "Ask\n- on editing: `a/`")
    call = {"tool_input": {"command": "memloop save …"}, "tool_response": {"stdout": printed}}
    told = [project.hook("post_tool_use", tool_name="Bash", **call).message for _ in range(2)]
    assert told == ["memloop: Remembered: “Use tabs”. `memloop undo` takes it back.", ""]


def test_the_cue_shows_the_triggers_that_an_edit_must_keep(project, memory):
    line = "- before running: `gh pr create` unless `--draft`"
    memory.save("Conventions", f"Pull requests start as drafts\n{line}")
    said_earlier(project, "open the PR as a draft")
    assert f"the lines that it has ({line})" in project.prompt("again: open the PR as a draft")
