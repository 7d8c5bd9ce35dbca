import pytest
from helpers import Project, eventually, texts


def test_staged_unstaged_and_untracked_changes_are_one_record(repo):
    repo.put("a.py", "def a():\n    return 2\n")
    repo.git("add", "a.py")
    (repo.path / "b.py").unlink()
    (repo.path / "c.py").rename(repo.path / "e e.py")
    repo.put("auth/расписание.py", "x = 1")
    repo.memory.init()
    before = repo.snapshot(".git", without="memloop-answers")
    record = repo.json(
        "capture", "fix the | schedule", "--test", "a; b", "--tag", "t", "--open", "cover it"
    )
    lists = {
        kind: record[kind] for kind in ("added", "modified", "removed", "renamed", "risks", "tests")
    }
    assert lists == {
        "added": ["auth/расписание.py"],
        "modified": ["a.py"],
        "removed": ["b.py"],
        "renamed": ["c.py → e e.py"],
        "risks": ["auth"],
        "tests": ["a; b"],
    }
    assert (record["type"], record["reason"], record["branch"]) == (
        "fix",
        "fix the | schedule",
        "main",
    )
    assert repo.cli("show", record["id"], "--file", "распис").count("diff --git") == 1
    for command in (
        ["changes"],
        ["changes", "pr"],
        ["stale"],
        ["doctor"],
        ["done", record["goals"][0]["id"]],
    ):
        repo.cli(*command)
    assert repo.snapshot(".git", without="memloop-answers") == before
    clone = repo.clone("clone")
    clone.git("apply", str(repo.put("../change.patch", repo.memory.patch(record["id"]))))
    assert (clone.path / "auth/расписание.py").read_text() == "x = 1"
    repo.git("add", "-A")
    assert "not recorded twice" in repo.cli("capture", "another reason")
    assert texts(repo.memory.changes()) == [record["text"]]


@pytest.mark.parametrize("place", ["no commits", "clone", "detached", "worktree", "subfolder"])
def test_capture_works_in_any_checkout(project, tmp_path, place):
    if place != "no commits":
        project.commit()
    if place == "detached":
        project.git("checkout", "--detach")
    if place == "worktree":
        project.git("worktree", "add", str(tmp_path / "side"))
    where = (
        project.clone("clone")
        if place == "clone"
        else Project(tmp_path / "side")
        if place == "worktree"
        else project
    )
    where.put("src/staged.py", "one\n")
    where.git("add", "src")
    where.put("src/new.py", "two\n")
    record = where.json("capture", "-C", "src" if place == "subfolder" else ".")
    assert record["added"] == ["src/new.py", "src/staged.py"]
    assert where.cli("show", record["id"], "--patch").count("\n+t") == 1


def test_automatic_records_stay_personal_until_given_a_reason(repo, memory):
    repo.hook("session_start")
    repo.put("a.py", "first edit\n")
    repo.touch("a.py", "Edit")
    eventually(memory.changes)
    repo.put("b.py", "last edit of the burst\n")
    repo.touch("b.py", "Write")
    assert [entry.to_dict()["files"] for entry in memory.changes()] == [["a.py"]]
    repo.hook("stop")
    eventually(lambda: "b.py" in memory.changes()[0].text)
    (automatic,) = memory.changes()
    assert "last edit" in memory.patch(automatic.id)
    assert ".claude" not in repo.git("status", "--porcelain")
    repo.commit()
    (described,) = memory.capture("the reason, given late")
    assert (described.id, described.file) == (automatic.id, "changes.md")
    repo.put("c.py", "later\n")
    repo.cli("job", "capture", repo.path)
    assert texts(memory.changes(file="b.py")) == [described.text]
    assert len(memory.changes()) == 2


def test_capture_can_be_switched_off_and_needs_a_repository(repo, memory, tmp_path):
    memory.configure("auto_capture", "off")
    repo.put("a.py", "edit\n")
    repo.touch("a.py", "Edit")
    repo.hook("stop")
    # No hook waits for a capture, so a later one elsewhere shows that there was time for it.
    control = Project.create(tmp_path / "control")
    control.commit()
    control.memory.init()
    control.put("a.py", "edit\n")
    control.touch("a.py", "Edit")
    eventually(control.memory.changes)
    assert memory.changes() == []
    plain = Project(tmp_path / "plain")
    plain.write("MEMORY.md", "")
    assert "not a git repository" in plain.refused("capture")
    assert plain.touch("a.py", "Edit").data == {}


def test_discarded_work_is_not_given_another_commits_reason(repo, memory):
    repo.put("a.py", "discarded\n")
    memory.init()
    repo.cli("job", "capture", repo.path)
    repo.git("checkout", ".")
    repo.put("b.py", "committed by hand\n")
    repo.commit()
    assert memory.capture("about b") == []
