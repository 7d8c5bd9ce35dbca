def test_usage_errors_exit_2_with_a_suggestion(project):
    done = project.run("recal", "x")
    assert (done.returncode, done.stderr) == (
        2,
        "memloop: unknown command 'recal'; did you mean 'recall'?\n",
    )
    assert [
        project.run(*arguments).returncode
        for arguments in ([], ["show"], ["list", "--nope"], ["--help"])
    ] == [
        2,
        2,
        2,
        0,
    ]


def test_options_go_anywhere_and_an_ambiguous_id_is_named(project, tmp_path):
    project.write("MEMORY.md", "## Gotchas\n- one <!-- id:ab1 -->\n- two <!-- id:ab2 -->\n")
    assert "ab1" in project.cli("-C", project.path, "--json", "show", "ab1")
    assert project.json("checkpoint", "title", "--tag", "t", "body")["text"] == "title\nbody"
    assert "--force" in project.cli("save", "Gotchas", "--", "--force")
    assert "give more of the id" in project.refused("show", "ab")
    assert "not a directory" in project.refused("list", "-C", tmp_path / "missing")


def test_help_shows_the_daily_commands_and_how_to_list_the_rest(project):
    short = project.cli("--help")
    assert "purge" not in short and "memloop help --all" in short
    assert "purge" in project.cli("help", "--all")


def test_search_means_recall_and_a_typo_suggests_no_command_that_writes(project, memory):
    memory.save("Gotchas", "a timeout")
    assert project.cli("search", "timeout") == project.cli("recall", "timeout")
    assert "'recall'" in project.run("serach").stderr
    assert "did you mean" not in project.run("purg").stderr
