import pytest

from memloop.text.unsaid import without_private


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private why='hr'>b</private> c", "a  c"),
        ("wrap it in `<private>` tags", "wrap it in `<private>` tags"),
        ("a `<private>b</private>` c", "a `` c"),
    ],
)
def test_private_text_is_dropped_and_talk_of_the_tag_is_not(text, kept):
    assert without_private(text) == kept
