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
