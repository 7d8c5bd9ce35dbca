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
