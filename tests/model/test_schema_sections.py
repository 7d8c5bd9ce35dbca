import pytest
from helpers import ids, texts

ROLES = {"goals": "Ziele", "decisions": "Beschlüsse", "gotchas": "Fallen", "completed": "Erledigt"}
SPELLINGS = {
    "goals": "Active goals",
    "decisions": "DECISIONS",
    "gotchas": "⚠️ Gotchas",
    "completed": "completed",
}


@pytest.mark.parametrize("names", [SPELLINGS, ROLES], ids=["by spelling", "by role"])
def test_a_section_plays_its_role_whatever_it_is_called(project, memory, names):
    lines = [
        f"    - {{name: {name}, max_items: 1, role: {role if names is ROLES else 'null'}}}\n"
        for role, name in names.items()
    ]
    project.write("schema.yaml", "hot_layer:\n  sections:\n" + "".join(lines))
    goals = [memory.save(names["goals"], f"goal {letter}") for letter in "abc"]
    memory.save_batch(f"## {names['gotchas']}\n- a trap\n- a snare\n")
    memory.save_batch(f"## {names['decisions']}\n" + "".join(f"- choice {n}\n" for n in "abcdef"))

    assert texts(memory.compress()) == ["choice a"]
    assert memory.done(goals[0].id).section == names["completed"]
    assert ids(memory.list(section=names["goals"])) == ids(goals[:0:-1])
    assert "goal a" not in memory.bundle()
    assert "choice f" in memory.pull_request()
    assert "a snare" in project.hook("subagent_start").context
    project.put("a.py", "x = 1\n")
    assert memory.capture("why", open_items=["more"])[1].section == names["goals"]


def test_giving_a_section_a_role_applies_to_the_entries_that_it_has(project, memory):
    project.write("schema.yaml", "hot_layer:\n  sections:\n    - {name: Ziele}\n")
    goal = memory.save("Ziele", "ship it")
    project.write("schema.yaml", "hot_layer:\n  sections:\n    - {name: Ziele, role: goals}\n")
    assert memory.done(goal.id).section == "Completed"
