def test_filters(project, memory):
    project.cli(
        "save",
        "Decisions",
        "2020-03-01 | word one",
        "--tag",
        "A,b",
        "--scope",
        "team/core",
        "--author",
        "Zoë",
    )
    project.cli("save", "Gotchas", "word two", "--scope", "team/core-secrets")
    filters = [
        ("--section", "DECISIONS"),
        ("--tag", "a"),
        ("--scope", "team/core"),
        ("--author", "zoe"),
        ("--before", "2021-01-01"),
    ]
    for chosen in filters:
        for command in (["list"], ["recall", "word"]):
            assert [entry["author"] for entry in project.json(*command, *chosen)] == ["Zoë"]
    assert [entry["text"] for entry in project.json("list", "--since", "7d")] == ["word two"]
    assert "not a date" in project.refused("list", "--since", "01/02/2024")
