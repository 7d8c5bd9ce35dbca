import pytest
from helpers import ids, merged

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


@pytest.mark.parametrize(
    ("outcomes", "statuses"),
    [
        (("", ""), ["live"]),
        (("", "shipped"), ["live"]),
        (("shipped", "dropped"), ["contested"] * 2),
    ],
)
def test_a_goal_closed_on_two_branches_is_closed_once(project, memory, outcomes, statuses):
    goal = memory.save("Active Goals", "ship fees")
    clone = merged(project, *(lambda m, said=said: m.done(goal.id, said) for said in outcomes))
    for _ in range(2):
        completed = clone.memory.list(section="Completed")
        assert [entry.status for entry in completed] == statuses
        assert any(entry.text.endswith(outcomes[1]) for entry in completed)
        assert clone.memory.doctor(fix=True)["ok"]
