import pytest


def test_undo_goes_back_write_by_write(project, memory):
    memory.init()
    states = []
    for write in (
        lambda: memory.save("Active Goals", "goal"),
        lambda: memory.checkpoint("note"),
        lambda: memory.done(memory.list(section="Active Goals")[0].id),
        lambda: memory.configure("trigger_chars", 5),
    ):
        states.append(project.snapshot())
        write()
    for state in reversed(states):
        memory.undo()
        assert project.snapshot() == state


def test_undo_never_overwrites_a_hand_edit(project, memory):
    memory.save("Gotchas", "saved")
    edited = project.write("MEMORY.md", project.read("MEMORY.md") + "- typed\n").read_bytes()
    assert "has changed since" in project.refused("undo")
    assert (project.folder / "MEMORY.md").read_bytes() == edited


def test_undo_shows_what_it_removed_and_leaves_committed_git_files(project, memory):
    memory.save("Gotchas", "the only copy")
    project.commit()
    assert "the only copy" in project.cli("undo")
    assert project.git("status", "--porcelain") == " M .claude/memory/MEMORY.md\n"


@pytest.mark.parametrize("verb", ["capture", "config", "import"])
def test_undo_takes_back_the_patches_that_a_write_shared(repo, memory, tmp_path, verb):
    memory.configure("share_patches", verb != "config")
    repo.put("a.py", "edited\n")
    if verb != "capture":
        (record,) = memory.capture("why")
    if verb == "import":
        repo.cli("export", tmp_path / "backup.json")
        memory.purge(record.id)
    before = repo.snapshot()
    {
        "capture": lambda: memory.capture("why"),
        "config": lambda: memory.configure("share_patches", "on"),
        "import": lambda: memory.import_from(tmp_path / "backup.json"),
    }[verb]()
    assert len(list(repo.folder.glob("patches/*"))) == 1
    memory.undo()
    assert repo.snapshot() == before
