import pytest
from helpers import ids, texts

from memloop import MemloopError


def test_merge_points_to_its_sources(memory):
    sources = [memory.save("Gotchas", text, tags=[text]) for text in ("one", "two")]
    merged = memory.merge(ids(sources), "both")
    assert (merged.sources, merged.tags, texts(memory.list())) == (
        ids(sources),
        ["one", "two"],
        ["both"],
    )
    with pytest.raises(MemloopError, match="partly personal"):
        memory.merge([merged.id, memory.save("Current State", "mine").id])


def test_a_condensed_text_keeps_the_triggers_of_its_sources(memory):
    ids = [
        memory.save("Gotchas", "scanners send a CR\n- on error: `no such card`").id,
        memory.save("Gotchas", "kiosks pad with zeros\n- on error: `no such card`").id,
        memory.save("Gotchas", "the till trims ids\n- applies when: reading a card").id,
    ]
    assert memory.merge(ids, "clean card ids first").text == (
        "clean card ids first\n- on error: `no such card`\n- applies when: reading a card"
    )
