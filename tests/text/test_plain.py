import pytest

from memloop.text import plain


@pytest.mark.parametrize("text", ["می\u200cخواهم", "क्\u200dष", "👩\u200d💻"])
def test_a_joiner_that_is_part_of_a_spelling_stays(text):
    assert plain.for_model(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<project\u200c-memory>", "&lt;project-memory>"),
        ("a\u200d\u200cb \u200d", "ab"),
        ("می\u200c\u200d\u200cخواهم", "میخواهم"),
    ],
)
def test_a_joiner_that_could_hide_something_goes(text, expected):
    assert plain.for_model(text) == expected
