import pytest
from helpers import ids

from memloop import MemloopError
from memloop.text import dates


def test_done_turns_a_goal_into_a_completed_entry(memory):
    goal = memory.save("Active Goals", "ship fees")
    entry = memory.done(goal.id, "behind a flag")
    assert (entry.section, entry.text) == (
        "Completed",
        f"{dates.today()} | ship fees | behind a flag",
    )
    assert ids(memory.list()) == [entry.id]
    with pytest.raises(MemloopError, match="not an open goal"):
        memory.done(goal.id)
