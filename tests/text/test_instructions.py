import pytest

from memloop.text.instructions import standing_instructions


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
def test_only_standing_instructions_are_kept(prompt, kept):
    assert standing_instructions(prompt) == kept
