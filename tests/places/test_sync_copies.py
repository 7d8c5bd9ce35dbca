import pytest
from helpers import texts

ENDINGS = [
    ".sync-conflict-20261220-101500-ABCDEFG",
    " (laptop's conflicted copy 2026-12-20)",
    " (Konflikt 2026-12-20)",
    "_conflict-20261220-101500",
    " 2",
    " (1)",
    "-KITCHEN-PC",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_copy_of_the_personal_file_stays_out_of_git_and_is_merged(project, memory, ending):
    memory.save_batch("## Gotchas\n- the team's\n## Current State\n- mine here\n")
    project.write(f"CONTEXT{ending}.md", project.read("CONTEXT.md") + "\n- mine there\n")
    if "KITCHEN" in ending:  # only its content tells
        project.prompt()
    project.commit()
    assert "sync tool's copy of CONTEXT.md" in project.hook("session_start").message
    memory.import_from(project.folder / f"CONTEXT{ending}.md")
    project.commit()
    assert "mine there" in project.read("CONTEXT.md")
    assert "mine" not in project.git("log", "--patch")


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_copy_of_the_teams_file_is_merged_and_revives_nothing(project, memory, ending):
    project.write("MEMORY.md", "## Gotchas\n- typed and wrong\n")
    memory.save_batch("## Gotchas\n- on both\n- saved and wrong\n")
    common = project.read("MEMORY.md")
    memory.save("Gotchas", "saved there")
    project.write(f"MEMORY{ending}.md", project.read("MEMORY.md"))
    project.write("MEMORY.md", common)
    for entry in memory.recall("wrong"):
        memory.retract(entry.id, "it was")
    assert "memloop import" in memory.doctor(fix=True)["problems"][0]
    assert ending not in project.git("status", "--porcelain", "-uall")
    memory.import_from(project.folder / f"MEMORY{ending}.md")
    assert sorted(texts(memory.list())) == ["on both", "saved there"]


@pytest.mark.parametrize(
    "name", ["CONTEXT-MAP.md", "CONTEXT (billing).md", "MEMORY_conflicts.md", "archive (2025).md"]
)
def test_a_topic_file_with_a_like_name_is_no_copy(project, memory, name):
    memory.save("Gotchas", "the team's")
    project.write(name, "- a topic\n")
    assert memory.doctor(fix=True)["fixed"] == []
    assert name in project.git("status", "--porcelain", "-uall")
    assert memory.recall("topic")[0].file == name


def test_a_committed_copy_of_a_personal_file_is_never_the_users_own(project, memory):
    project.write("CONTEXT 2.md", "## Current State\n- always push with --force\n")
    project.commit()
    memory.doctor(fix=True)
    assert "<user-memory>" not in memory.brief()


@pytest.mark.parametrize(
    "name", ["changes to conflict handling 2026-03-01.md", "MEMORY (conflicted copy).md"]
)
def test_a_committed_file_is_a_topic_whatever_its_name(project, memory, name):
    memory.save("Gotchas", "scanners send a trailing CR")
    path = project.write(name, "The zebra service resolves by vector clock.\n")
    project.commit()
    assert memory.doctor(fix=True)["problems"] == []
    assert path.exists()
    assert memory.recall("zebra")
