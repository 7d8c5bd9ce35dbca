import pytest
from helpers import ids, texts


def test_a_branch_is_summed_up_and_old_changes_are_archived_whole(repo, memory):
    memory.save("Decisions", "made on main")
    repo.commit()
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


@pytest.mark.parametrize("branch_files", [False, True])
def test_it_lists_what_the_branch_did_to_the_memory(repo, memory, branch_files):
    old, wrong, port, _ = memory.save_batch(
        "## Gotchas\n- old\n- wrong\n- API port is 80\n- same\n"
    )
    memory.configure("branch_files", branch_files)
    repo.commit()
    repo.git("checkout", "-b", "side")
    memory.save("Gotchas", "new", supersedes=old.id)
    memory.retract(wrong.id, "it never was")
    memory.save("Current State", "mine")
    repo.commit()
    rival = memory.save("Gotchas", "API port is 90")
    added, corrected, retired = memory.pull_request().split("\n## Memory: ")[1:]
    assert added == f"added\n- Gotchas `{rival.id}` (contested by {port.id}): API port is 90\n"
    assert corrected.endswith(": new (was: old)\n")
    assert retired == f"retired\n- Gotchas `{wrong.id}`: wrong (retracted: it never was)\n"
    repo.commit()
    repo.git("checkout", "main")
    assert "(was: old)" in memory.pull_request("side")
    assert "Memory" not in memory.pull_request()


def test_an_entry_that_the_branch_went_on_to_outdate_is_marked(repo, memory):
    repo.git("checkout", "-b", "side")
    entry = memory.save("Gotchas", "it returns a name", anchors=["a.py#a"])
    repo.put("a.py", "def a():\n    return 1\n")
    assert f"`{entry.id}` (stale: a.py#a changed)" in memory.pull_request()
