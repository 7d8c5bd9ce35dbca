import pytest


@pytest.mark.parametrize("chosen", [False, True])
def test_personal_files_stay_out_of_an_old_branch_and_a_stash(project, monkeypatch, chosen):
    if chosen:
        monkeypatch.setenv("MEMLOOP_DIR", str(project.path / "notes [x]"))
    project.put(".git/info/exclude", "mine.txt")
    project.commit()
    project.git("branch", "old")
    project.memory.save_batch("## Gotchas\n- shared\n## Current State\n- PERSONAL\n")
    project.git("stash", "-u")
    assert "PERSONAL" in project.memory.brief()
    project.git("stash", "pop")
    project.commit()
    project.git("checkout", "old")
    project.commit()
    project.git("checkout", "main")
    assert "PERSONAL" not in project.git("log", "--all", "--reflog", "--patch")
    assert "PERSONAL" in project.memory.brief()
    rules = (project.path / ".git/info/exclude").read_text()
    assert (rules.count("mine.txt\n"), rules.count("# memloop: begin")) == (1, 1)
