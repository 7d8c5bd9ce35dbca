"""What follows an edit: word of the entries that it made stale, and its change record."""

from helpers import eventually


def edit(repo, name, text, session="one"):
    repo.put(name, text)
    return repo.touch(name, "Edit", session_id=session).context


def test_whoever_makes_an_entry_stale_is_told_once(repo, memory):
    memory.configure("auto_capture", "off")
    entry = memory.save("Gotchas", "it returns a name", anchors=["a.py#a"], author="Teammate")
    repo.hook("session_start")
    assert edit(repo, "a.py", "# a comment\ndef a():\n    return 'a.py'\n") == ""
    assert entry.id in edit(repo, "a.py", "def a():\n    return 1\n")
    assert edit(repo, "a.py", "def a():\n    return 22\n") == ""


def test_an_entry_that_was_stale_before_is_not_blamed_on_the_edit(repo, memory):
    memory.configure("auto_capture", "off")
    memory.save("Gotchas", "it returns a name", anchors=["a.py#a"])
    repo.put("a.py", "def a():\n    return 1\n")
    repo.touch("a.py")
    assert edit(repo, "a.py", "def a():\n    return 22\n") == ""


def test_each_session_has_a_record_of_its_own_files(repo, memory):
    memory.init()
    for count, name in enumerate("ab", start=1):
        edit(repo, f"{name}.py", "x = 1\n", session=name)
        eventually(lambda count=count: len(memory.changes()) == count)
    record = repo.json("capture", "why b", "--personal", CLAUDE_CODE_SESSION_ID="b")
    assert (record["files"], record["file"]) == (["b.py"], ".local/changes.md")
    assert sorted(change.to_dict()["files"] for change in memory.changes()) == [["a.py"], ["b.py"]]
    assert "why b" in memory.brief() and "a.py" not in memory.brief()


def test_a_record_leaves_the_brief_when_its_work_is_discarded_but_not_when_committed(repo, memory):
    for name, finish in [("a", ["commit", "-am", "work"]), ("b", ["checkout", "."])]:
        repo.put(f"{name}.py", "x = 1\n")
        memory.capture(f"why {name}", personal=True)
        assert f"why {name}" in memory.brief()
        repo.git(*finish)
    assert "why a" in memory.brief() and "why b" not in memory.brief()
