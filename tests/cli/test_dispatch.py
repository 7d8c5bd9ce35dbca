def test_reading_creates_nothing(project):
    for arguments in (
        ["list"],
        ["recall", "x"],
        ["conflicts"],
        ["stale"],
        ["changes"],
        ["compress"],
    ):
        assert project.json(*arguments) == []
    for command in ("status", "brief", "doctor", "tags", "bundle", "export", "config"):
        assert project.json(command)
    assert not project.folder.exists()


def test_an_option_that_cannot_apply_is_refused_and_not_ignored(project, memory):
    id = memory.save("Conventions", "Use tabs").id
    assert "unknown status" in project.refused("list", "--status", "purged")
    assert "limit" in project.refused("related", id, "--limit", "0")
    assert "did you mean 'codex'" in project.refused("brief", "--host", "codx")
    assert "without --user" in project.refused("setup", "codex", "--user")
    assert "no section or scope" in project.refused("move", id, "--to", "CLAUDE.md", "--scope", "a")
    assert project.json("move", id, "--to", "user", "--scope", "work")["scope"] == "work"
