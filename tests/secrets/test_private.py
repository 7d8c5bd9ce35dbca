import pytest

from memloop import MemloopError
from memloop.secrets.private import without_private


def test_private_text_is_saved_by_no_verb(project, memory):
    hidden = "<private>Zebrawood</private>"
    entry = memory.save("Active Goals", f"ship fees {hidden}")
    memory.edit(entry.id, f"ship the fees {hidden}")
    done = memory.done(entry.id, f"shipped {hidden}")
    memory.retract(done.id, f"not yet {hidden}")
    memory.checkpoint("half done", f"so far {hidden}")
    assert project.holds("Zebrawood") == []
    with pytest.raises(MemloopError):
        memory.save("Gotchas", hidden)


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


def test_a_second_variable_is_no_secret(memory):
    text = "run with API_KEY=$API_KEY DB_PASSWORD=$DB_PASSWORD make deploy"
    assert memory.save("Gotchas", text).text == text
