def test_a_stale_entry_is_marked_everywhere_and_the_counts_agree(repo):
    entry = repo.memory.save("Gotchas", "it returns a letter", anchors=["a.py#a"])
    repo.put("a.py", "def a():\n    return 1\n")
    for command in (["recall", "letter"], ["list"], ["show", entry.id], ["stale"]):
        assert "a.py#a changed" in repo.cli(*command)
        data = repo.json(*command)
        row = data if command[0] == "show" else data[0]
        assert (row["status"], row["stale"]) == ("live", "a.py#a changed")
    expansion = repo.hook("user_prompt_expansion", command_name="recall", command_args="letter")
    assert "stale: a.py#a changed" in expansion.context
    start = repo.hook("session_start")
    assert "1 stale" in start.message and "1 stale" in start.context
    assert repo.memory.status()["stale"] == 1
    assert "-    return 'a.py'\n    +    return 1" in repo.cli("stale", "--diff")


def test_a_rename_gives_the_new_path(repo):
    repo.memory.save("Gotchas", "it returns a letter", anchors=["a.py#a"])
    repo.git("mv", "a.py", "z.py")
    assert "(a.py is now z.py)" in repo.memory.brief()


def test_a_typed_entry_shows_a_path_that_is_gone(repo):
    repo.write("MEMORY.md", "## Gotchas\n- start in `a.py`, not in example.py\n")
    assert "stale" not in repo.memory.brief()
    repo.git("rm", "a.py")
    assert "(stale: a.py gone) start in" in repo.memory.brief()


def test_state_says_what_has_overtaken_it(repo):
    entry = repo.memory.save("Current State", "halfway")
    assert f"({entry.date}) halfway" in repo.memory.brief()
    repo.git("checkout", "-b", "other")
    repo.commit()
    assert "saved on the branch main; there are commits since" in repo.memory.brief()
