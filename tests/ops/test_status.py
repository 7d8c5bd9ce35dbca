def test_status_says_when_the_brief_counts_another_memory(project):
    project.cli("save", "Gotchas", "the scanner sends a trailing CR")
    assert "1 shown, 0 left out\n" in project.run("status").stdout

    project.cli("save", "Conventions", "use British spelling", "--user")
    assert "2 shown, 0 left out, counting the user memory\n" in project.run("status").stdout


def test_your_own_memory_is_not_said_to_be_the_teams(project):
    project.cli("save", "Conventions", "use British spelling", "--user")
    for command in ("status", "init"):
        said = project.run(command, "--user").stdout
        assert "(your own, for every project)" in said
        assert "History" not in said
