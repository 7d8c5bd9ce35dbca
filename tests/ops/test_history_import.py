import shutil

from helpers import Project
from transcripts import Transcript, found, said


def test_it_takes_this_project_with_its_worktrees_and_subfolders(project, memory, tmp_path):
    project.put("sub/a.py", "")
    project.commit()
    for name in ("tree", "gone"):
        project.git("worktree", "add", str(tmp_path / name))
    shutil.rmtree(tmp_path / "gone")
    ours = {
        "top": project.path,
        "sub": project.path / "sub",
        "tree": tmp_path / "tree",
        "gone": tmp_path / "gone",
        "inner": project.path / ".claude/worktrees/removed",
    }
    others = {
        "alike": Project.create(tmp_path / "project-2").path,
        "nested": Project.create(project.path / "vendor/lib").path,
        "unknown": tmp_path / "deleted",
    }
    for id, cwd in {**ours, **others}.items():
        Transcript(project, id, cwd=cwd).edited("a.py").work("scanner")
    before = project.snapshot("../claude_config_dir")

    assert project.json("history", "import")["added"] == len(ours)
    files = {session["id"]: session["files"] for session in memory.history()}
    assert files == {**{id: ["a.py"] for id in ours}, "sub": ["sub/a.py"]}
    assert sorted(found(Project(tmp_path / "tree").memory)) == sorted(ours)

    named = memory.history_import(tmp_path / "claude_config_dir")
    assert named == {
        "added": 1,
        "updated": 0,
        "unchanged": 5,
        "skipped": {"from another project": 2},
    }
    assert project.snapshot("../claude_config_dir") == before


def test_a_parent_is_taken_before_its_fork_and_the_old_are_counted(project, memory):
    Transcript(project, "z").work("scanner").fork("a").prompt("and the till?")
    Transcript(project, "old", days_ago=400).work("printer")
    assert "skipped 1 older than history_days" in project.cli("history", "import")
    assert said(memory, "a") == [("prompt", "and the till?")]


def test_a_fresh_checkout_is_not_a_change(project, memory, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    project.put("same.py", "")
    project.put("later.py", "")
    project.commit()
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    project.put("later.py", "changed")
    project.commit()
    Transcript(project, "a", days_ago=5).edited("same.py").edited("later.py").work("scanner")
    memory.history_import()
    assert memory.history()[0]["changed"] == ["later.py"]


def test_bad_input_gets_one_line_or_a_count(project):
    assert "does not exist" in project.refused("history", "import", "nowhere")
    project.put("junk/a.jsonl", b"\xff\x00[[[\n" + b"[" * 100_000)
    project.put("junk/b.json", "[1, 2]")
    assert project.json("history", "import", "junk")["skipped"] == {"not understood": 2}
