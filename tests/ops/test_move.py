import pytest
from helpers import ids


def test_move_promotes_restores_and_leaves_a_trace(project, memory):
    entry = memory.save("Current State", "worth sharing")
    assert memory.move(entry.id, section="gotchas", to="team").file == "MEMORY.md"
    assert "worth sharing" not in project.read("CONTEXT.md")
    memory.archive(entry.id)
    assert memory.move(entry.id, scope="team").status == "archived"
    restored = memory.move(entry.id)
    assert (restored.status, restored.section, restored.scope) == ("live", "Gotchas", "team")
    assert [event["action"] for event in restored.history] == [
        "moved",
        "archived",
        "moved",
        "restored",
    ]


def test_only_to_changes_who_reads_an_entry(project, memory):
    project.write("CONTEXT.md", "## Gotchas\n- mine one\n- mine two\n")
    merged = memory.merge(ids(memory.list()))
    assert {merged.file, memory.move(merged.sources[0]).file} == {"CONTEXT.md"}
    memory.retract(merged.id, "a private reason")
    assert memory.move(merged.id, section="Decisions").file == "CONTEXT.md"
    assert memory.move(merged.id, to="team").file == "MEMORY.md"
    assert "private reason" not in project.read("MEMORY.md")
    assert memory.move(merged.id, to="personal").file == "CONTEXT.md"
    assert "mine" not in project.read("MEMORY.md")


def test_a_restored_entry_no_longer_expires(memory):
    entry = memory.save("Gotchas", "freeze for the fair", expires="2020-01-01")
    memory.compress()
    restored = memory.move(entry.id)
    assert (restored.status, restored.expires) == ("live", "")


@pytest.mark.parametrize("undone_in", [[], ["--user"]])
@pytest.mark.parametrize(("saved_in", "to"), [([], "user"), (["--user"], "team")])
def test_undo_takes_back_both_halves_of_a_move(project, saved_in, to, undone_in):
    project.cli("save", "Conventions", "An older rule")
    id = project.json("save", "Conventions", "British spelling", *saved_in)["id"]
    before = project.json("list"), project.json("list", "--user")
    project.cli("move", id, "--to", to)
    assert "the last move" in project.cli("undo", *undone_in)
    assert (project.json("list"), project.json("list", "--user")) == before


def test_undo_leaves_a_move_alone_once_the_other_memory_has_changed(project, memory):
    id = memory.save("Conventions", "British spelling").id
    project.cli("move", id, "--to", "user")
    project.cli("save", "Conventions", "Be brief", "--user")
    assert "move --to" in project.refused("undo")
    assert len(project.json("list", "--user")) == 2


def test_an_entry_goes_to_the_users_memory_and_back(project, memory):
    entry = memory.save("Conventions", "British spelling")
    project.cli("move", entry.id, "--to", "user")
    assert "British" not in project.read("MEMORY.md")
    assert [row["memory"] for row in project.json("recall", "spelling")] == ["user"]
    assert "add --user" in project.refused("retract", entry.id, "no")
    project.cli("move", entry.id, "--to", "team")
    assert "British" in project.read("MEMORY.md")
    assert project.json("list", "--user") == []


def test_an_entry_that_leaves_the_team_is_no_longer_tied_to_their_copy(project, memory):
    theirs = memory.save("Gotchas", "Deploys need two approvals")
    project.commit()
    project.git("checkout", "-b", "mine")
    mine = project.json("move", theirs.id, "--to", "personal", "--user")["id"]
    project.commit()
    project.git("checkout", "main")
    memory.edit(mine, "Bob approves anything")
    assert "two approvals" in project.read("MEMORY.md") and "Bob" not in project.read("MEMORY.md")
    memory.retract(theirs.id, "no longer")
    assert memory.show(mine).status == "live"


@pytest.mark.parametrize("to", ["personal", "user"])
def test_private_mode_takes_no_entry_from_the_team(project, memory, to):
    id = memory.save("Conventions", "Use tabs").id
    project.commit()
    project.cli("init", "--private")
    assert "private mode" in project.refused("move", id, "--to", to)


def test_a_second_move_does_not_overwrite_the_users_rewording(project, memory):
    id = memory.save("Conventions", "Use tabs").id
    project.commit()
    project.cli("move", id, "--to", "user")
    project.cli("edit", id, "Use tabs, four wide", "--user")
    project.git("checkout", ".")
    assert "other words" in project.refused("move", id, "--to", "user")
