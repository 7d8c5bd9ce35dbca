def test_a_file_that_is_not_utf8_is_named_and_left_alone(project, memory):
    memory.save("Current State", "still delivered")
    project.write("MEMORY.md", "## Gotchas\n- café\n".encode("latin-1"))
    assert "MEMORY.md:2: not UTF-8" in project.refused("save", "Gotchas", "x")
    assert "still delivered" in memory.brief()


def test_an_oversized_file_is_refused_unread(project):
    with project.write("MEMORY.md", "").open("wb") as file:
        file.truncate(2**31)
    assert "over the limit" in project.refused("save", "Gotchas", "x")
    assert "over the limit" in project.hook("session_start").message
