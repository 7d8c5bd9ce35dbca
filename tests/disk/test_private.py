import pytest
from helpers import texts

OLD_RULES = "# memloop: private\n*\n"


@pytest.fixture
def mine(project):
    project.commit()
    return project.clone("mine")


@pytest.mark.parametrize("made_by", ["0.1", "init", "init later"])
def test_a_private_memory_outlasts_the_teams_first(project, memory, mine, made_by):
    if made_by == "init":
        mine.memory.init(private=True)
    mine.memory.save("Gotchas", "PRIVATE one")
    mine.memory.archive(mine.memory.save("Gotchas", "PRIVATE old").id)
    mine.write("PINNED.md", "PRIVATE pin\n")
    if made_by == "0.1":
        mine.write(".gitignore", OLD_RULES)
    elif made_by == "init later":
        mine.memory.init(private=True)
    mine.hook("session_start")

    theirs = memory.save("Gotchas", "the team's")
    project.write("PINNED.md", "the team's pin\n")
    project.commit()
    mine.git("pull")
    brief = mine.memory.brief()
    assert all(
        text in brief for text in ("PRIVATE one", "PRIVATE pin", "the team's\n", "team's pin")
    )
    assert mine.memory.recall("old")[0].status == "archived"

    correction = mine.memory.save("Gotchas", "PRIVATE fix", supersedes=theirs.id)
    mine.memory.purge(correction.id)
    mine.put("../a.py", "")
    assert mine.memory.doctor(fix=True)["ok"]
    assert mine.memory.show(theirs.id).status == "superseded"
    assert mine.git("status", "--porcelain") == ""
    assert mine.memory.status()["sharing"] == "private"

    before = sorted(texts(mine.memory.list(status="all")))
    mine.memory.init(private=False)
    assert sorted(texts(mine.memory.list(status="all"))) == [*before]
    assert "PRIVATE one" in mine.git("diff")
    assert not (mine.folder / ".private").exists()


def test_a_write_from_before_the_move_can_be_undone(project, memory):
    memory.save("Gotchas", "first")
    memory.save("Gotchas", "second")
    project.write(".gitignore", OLD_RULES)
    memory.undo()
    assert [(entry.text, entry.file) for entry in memory.list()] == [
        ("first", ".private/MEMORY.md")
    ]


def test_a_file_typed_at_the_teams_path_joins_what_was_saved_privately(project, memory):
    memory.init(private=True)
    memory.save("Gotchas", "saved privately")
    project.write("MEMORY.md", "## Gotchas\n- typed later\n")
    assert sorted(texts(memory.list())) == ["saved privately", "typed later"]
    assert project.git("status", "--porcelain") == ""


def test_a_file_that_git_tracks_is_never_moved(project, memory):
    memory.init(private=True)
    project.write("PINNED.md", "the team's pin\n")
    project.git("add", "--force", ".claude/memory/PINNED.md")
    project.git("commit", "-m", "pin")
    project.write("mine.md", "- typed later\n")
    memory.list()
    assert project.git("diff") == ""
    assert project.read(".private/mine.md") == "- typed later\n"
