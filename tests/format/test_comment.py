import random

from helpers import texts

from memloop.format import comment
from memloop.model.anchor import Anchor
from memloop.model.entry import Action, Entry, Event


def test_any_field_survives_the_comment():
    chance = random.Random(2)
    for _ in range(2000):
        value = (
            "".join(
                chance.choices(
                    ["--", ">", "<", '"', "\\", " ", "|", ":", "=", "é", "\n", "id:", "a"], k=6
                )
            )
            + "z"
        )
        event = Event(Action.RETRACTED, "2026-01-01T00:00:00Z", "A", value)
        anchor = Anchor(value, fingerprint="00")
        entry = Entry(id="a1", author=value, tags=(value,), anchors=(anchor,), history=(event,))
        written = comment.write(entry)
        assert written.count("--") == 2
        assert comment.read(comment.PATTERN.fullmatch(written)) == entry


def test_a_damaged_or_newer_comment_loses_nothing(project, memory):
    project.write(
        "MEMORY.md",
        '## Gotchas\n- kept <!-- id:a1b2 at:never confidence:lots colour:"blue" by:"\\q -->\n',
    )
    assert texts(memory.archive("a1b2")) == ["kept"]
    assert "at:never confidence:lots colour:blue" in project.read("archive.md")
