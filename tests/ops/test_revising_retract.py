import pytest

from memloop import MemloopError


def test_a_personal_entry_retires_in_the_personal_file(project, memory):
    memory.retract(memory.save("Current State", "my own business").id, "over")
    memory.archive(memory.checkpoint("my own business too").id)
    assert [name for name in project.holds("own business") if name.endswith(".md")] == [
        "CONTEXT.md"
    ]
    assert project.git("status", "--porcelain") == ""
    with pytest.raises(MemloopError, match="the team's"):
        memory.save("Current State", "private fix", supersedes=memory.save("Gotchas", "shared").id)
