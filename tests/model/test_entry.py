import pytest

from memloop.base import replace
from memloop.model.anchor import Anchor
from memloop.model.entry import Action, Entry, Event
from memloop.model.fields import from_json, to_json


def test_a_mistyped_field_and_a_change_in_place_are_refused():
    with pytest.raises(TypeError):
        Entry(sectoin="x")
    with pytest.raises(TypeError):
        replace(Entry(), why="a result, not a field")
    with pytest.raises(AttributeError):
        Entry().text = "x"


def test_json_gives_back_every_stored_field():
    entry = Entry(
        id="a1",
        time="2026-01-01T00:00:00Z",
        tags=("a", "b"),
        anchors=(Anchor("a.py", "f", "00"),),
        confidence=0.0,
        history=(Event(Action.MOVED, detail="x"), Event("from a later release")),
        unknown=(("colour", "blue"),),
    ).in_archive()
    assert from_json(to_json(entry)) == entry
    assert from_json(to_json(entry, with_defaults=False)) == entry
