def test_purge_leaves_no_copy_anywhere(project, memory):
    entry = memory.save("Gotchas", "Never mention zanzibar.")
    project.prompt("Never mention zanzibar.")
    later = memory.save("Gotchas", "something else", supersedes=entry.id)
    project.cli("view", "--no-open")
    assert "git history still has it" in project.cli("purge", entry.id)
    assert memory.show(later.id).supersedes == []
    assert project.holds("zanzibar") == []
    assert "nothing left to undo" in project.refused("undo")
