from helpers import Project, texts

from memloop.text import dates


def test_a_worktrees_state_is_given_on_its_branch_alone(project, memory, tmp_path):
    project.put("src/fees.py", "def late_fee(): pass\n")
    project.commit()
    project.git("worktree", "add", "-b", "side;'x", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    for text in ("late_fee in src/fees.py is half done", "late_fee in src/fees.py was begun"):
        state = side.memory.save("Current State", text)
    side.memory.archive(state.id)

    def given(where):
        return [
            where.memory.brief(),
            where.memory.bundle(personal=True),
            where.touch("src/fees.py", session_id="a").context,
            where.prompt("look at late_fee", session_id="b"),
        ]

    assert ["src/fees.py" in text for text in given(side)] == [True] * 4
    assert ["src/fees.py" in text for text in given(project)] == [False] * 4
    assert texts(memory.list()) == ["late_fee in src/fees.py is half done"]


def test_an_entry_lasts_through_its_last_day(memory):
    statuses = [
        memory.save("Gotchas", f"day {days}", expires=dates.days_from_now(days)).status
        for days in (-1, 0, 1)
    ]
    assert statuses == ["expired", "live", "live"]
