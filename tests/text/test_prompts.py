import pytest

from memloop.text.prompts import is_rule, typed_part, typed_sentences
from memloop.text.speakers import is_command


def typed(prompt):
    return typed_sentences(typed_part(prompt))


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("ok, and from now on use pnpm. Thanks", ["ok, and from now on use pnpm."]),
        ("Rules:\n- don't edit generated files\n- be quick", ["don't edit generated files"]),
        ("永远不要修改 vendor 目录。谢谢", ["永远不要修改 vendor 目录。"]),
        ("Actually you can touch vendor/ now.", ["Actually you can touch vendor/ now."]),
        ("Always fails on CI. I don't know why. Should we never retry? Never mind.", []),
        (
            "see:\n> Never run as root\n    always = True\nERROR: do not call this\n// never null",
            [],
        ),
    ],
)
def test_rules_are_told_from_the_rest(prompt, kept):
    assert list(filter(is_rule, typed(prompt))) == kept


@pytest.mark.parametrize(
    "paste",
    [
        "```\nsome words in a fence\n```",
        'Traceback (most recent call last):\n  File "a.py", line 1\n    go()\nKeyError: 1',
        "2026-01-01 10:00 started\nretrying now\n2026-01-01 10:01 stopped\n2026-01-01 10:02 gone",
        "<pasted_content>a colleague's message</pasted_content>",
        "\n\n".join(f"Paragraph {n} of a long issue. {'It goes on. ' * 20}" for n in range(12)),
    ],
)
def test_a_paste_is_left_out(paste):
    assert typed(f"Look at this:\n\n{paste}\n\nWhat now?") == ["Look at this:", "What now?"]


@pytest.mark.parametrize(
    "rule",
    [
        "$HOME must never be written to.",
        "<Button> should always get a label.",
        "Every new endpoint needs a rate limit.",
        "from now on use tabs in this file;",
    ],
)
def test_a_rule_that_looks_like_code_is_kept(rule):
    assert list(filter(is_rule, typed(rule))) == [rule]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_paste_that_is_announced_gives_no_rules(gap):
    readme = "Never run it as root.\n\nAlways pin the version."
    prompt = f"Here is their README:{gap}{readme}\n\nDon't add it yet."
    assert list(filter(is_rule, typed(prompt))) == ["Don't add it yet."]


@pytest.mark.parametrize(
    "prompt", ["/commit", "/review 12", "/recall is it safe", "/plugin:run and more", "!ls -l"]
)
def test_a_command_is_told_from_a_sentence(prompt):
    assert is_command(prompt)


@pytest.mark.parametrize(
    "prompt",
    ["/data is read-only", "/health returns 500", "/etc/hosts lacks it", "!!! stop", "fix /data"],
)
def test_a_sentence_may_start_as_a_command_does(prompt):
    assert not is_command(prompt)


def test_a_foreign_hint_must_be_a_whole_word():
    assert is_rule("Benutze immer pnpm")
    assert not is_rule("Add a dimmer switch")
