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


def test_a_date_from_a_heading_goes_with_the_entry(project, memory):
    project.write("MEMORY.md", "## Gotchas\n### 2020-03-01\n- typed\n## Log 2021-04-02\n- noted\n")
    moved = [memory.move(entry.id, section="Decisions") for entry in memory.list()]
    assert sorted(entry.date for entry in moved) == ["2020-03-01", "2021-04-02"]
