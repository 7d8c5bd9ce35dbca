from helpers import edit, texts


def test_git_sees_team_files_only_after_a_team_save(project, memory):
    memory.checkpoint("personal")
    assert project.git("status", "--porcelain") == ""
    memory.save("Gotchas", "shared")
    project.commit()
    assert {line.rpartition("/")[2] for line in project.git("ls-files").split()} == {
        *(".gitattributes", ".gitignore", "MEMORY.md", "archive.md", "schema.yaml")
    }


def test_a_hand_edit_counts_as_a_save_from_the_next_hook(project):
    project.hook("session_start")
    edit(project, "## Gotchas\n", "## Gotchas\n- typed\n")
    project.prompt()
    assert "MEMORY.md" in project.git("status", "--porcelain", "-uall")


def test_private_keeps_everything_out_of_git(project, memory):
    project.cli("init", "--private")
    memory.save("Gotchas", "mine")
    assert project.git("status", "--porcelain") == ""
    project.cli("init", "--shared")
    assert "MEMORY.md" in project.git("status", "--porcelain", "-uall")


def test_a_teammates_first_memory_can_be_pulled(project, memory):
    project.commit()
    clone = project.clone("clone")
    clone.hook("session_start")
    clone.memory.save("Current State", "mine")
    memory.save("Gotchas", "theirs")
    project.commit()
    clone.git("pull")
    assert sorted(texts(clone.memory.list())) == ["mine", "theirs"]
    assert clone.git("status", "--porcelain") == ""


def test_a_branch_from_before_memloop_hides_the_personal_files_again(project, memory):
    project.commit()
    project.git("branch", "old")
    memory.save_batch("## Gotchas\n- shared\n## Current State\n- mine\n")
    project.commit()
    project.git("checkout", "old")
    project.prompt()
    assert project.git("status", "--porcelain") == ""
    project.git("checkout", "main")
    assert sorted(texts(memory.list())) == ["mine", "shared"]
