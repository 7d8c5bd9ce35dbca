import pytest

from memloop.text.speakers import Message, Speaker, heard, is_steering


@pytest.mark.parametrize(
    "sent",
    [
        "fix the till",
        "<system_instruction>\nYou are in an app.\n</system_instruction>\n\nfix the till",
        "<some-new-app>\nIts own text.\n</some-new-app>\nfix the till",
        "<ide_opened_file>a.py</ide_opened_file>fix the till<system-reminder>x</system-reminder>",
        "# Context from my IDE setup:\n## Open tabs:\n- a\n## My request for Codex:\nfix the till",
        "\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nfix the till\n",
        "fix the till\n--- Content from referenced files ---\ntext",
        'fix the till\n\n::git-push{cwd="/srv"}',
    ],
)
def test_the_persons_words_are_taken_out_of_their_wrapping(sent):
    assert heard(sent) == Message(Speaker.PERSON, "fix the till")


@pytest.mark.parametrize(
    "sent",
    [
        "<task-notification>done</task-notification>\nRead the output file for the result.",
        'Another session sent a message:\n<teammate-message id="a">hi</teammate-message>\nReply.',
        "<system-reminder>x</system-reminder>",
        "[Request interrupted by user]",
        "<command-name>/clear</command-name>",
        "",
    ],
)
def test_a_programs_message_has_none_of_the_persons_words(sent):
    assert heard(sent) == Message(Speaker.PROGRAM)


@pytest.mark.parametrize(
    "text", ["why is <my-button>x</my-button> grey?", "what is `<teammate-message>` for?"]
)
def test_a_person_may_talk_about_tags(text):
    assert heard(text) == Message(Speaker.PERSON, text)


def test_a_plan_is_kept_without_its_boilerplate():
    sent = "Implement the following plan:\n\n# Fees\n\nIf you need specific details from before "
    assert heard(sent + "exiting plan mode, read x.") == Message(Speaker.PLAN, "# Fees")


def test_steering_says_nothing_of_the_work():
    assert all(map(is_steering, ["ok go", "Thanks!", "Create a PR", "commit and push", "2"]))
    assert not any(map(is_steering, ["open the PR as a draft", "don't push", "修复登录"]))


def test_a_rule_in_the_words_of_steering_is_not_steering():
    assert not any(map(is_steering, ["No push to main", "ok, no rebase", "keep this branch"]))
    assert all(map(is_steering, ["no", "No, push to main", "keep going", "no thanks", "no\npush"]))
