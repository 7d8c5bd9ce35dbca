import pytest

from memloop import MemloopError


@pytest.mark.parametrize(
    "text", ["", " \n\t", "\u200b", "x" * 200_001], ids=["empty", "blank", "invisible", "huge"]
)
def test_empty_or_oversized_text_is_refused(memory, text):
    pair = [memory.save("Gotchas", name).id for name in ("one", "two")]
    with pytest.raises(MemloopError):
        memory.save("Gotchas", text)
    with pytest.raises(MemloopError):
        memory.merge(pair, text)
    assert len(memory.list()) == 2
