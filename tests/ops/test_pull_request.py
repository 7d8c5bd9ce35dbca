from helpers import ids, texts


def test_a_branch_is_summed_up_and_old_changes_are_archived_whole(repo, memory):
    memory.save("Decisions", "made on main")
    repo.git("checkout", "-b", "fees")
    memory.save("Decisions", "made on the branch")
    records = []
    for name, reason in [("billing.py", "add late fees"), ("a.py", "fix rounding")]:
        repo.put(name, "the diff itself\n")
        records += memory.capture(reason, tests=["pytest -k fees"])
        repo.commit()
    summary = memory.pull_request()
    assert all(
        text in summary
        for text in [
            "## Features",
            "## Fixes",
            "`billing.py`",
            "payments",
            "pytest -k",
            "on the branch",
        ]
    )
    assert "on main" not in summary
    assert "Active files: a.py, billing.py" in memory.brief()
    assert "diff itself" not in memory.brief()
    assert ids(memory.changes(type="fix", branch="fees", author="test")) == [records[1].id]
    memory.configure("keep_recent_changes", 1)
    assert memory.compress() == []
    memory.configure("max_change_days", 0)
    assert texts(memory.compress()) == [records[0].text]
    assert "diff itself" in memory.patch(memory.recall("late fees")[0].id)
