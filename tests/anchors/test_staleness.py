import pytest
from helpers import ids

CODE = "def late_fee(days):\n    return days * 2\n\n\ndef other():\n    return 1\n"


@pytest.fixture
def entry(project, memory):
    project.put("src/fees.py", CODE)
    project.commit("add fees")
    return memory.save("Gotchas", "late_fee in src/fees.py ignores holidays")


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("see (src/fees.py:12).", ["src/fees.py"]),
        ("`other` in fees.py", ["src/fees.py#other"]),
        ("`other` is slow", ["src/fees.py#other"]),
        ("late_fee is slow", ["src/fees.py#late_fee"]),
        ("src/missing.py and ../outside.py and the other thing", []),
    ],
)
def test_what_the_text_names_is_anchored(entry, memory, text, anchors):
    assert memory.save("Gotchas", text).anchors == anchors


def test_an_edit_elsewhere_or_to_layout_leaves_it_fresh(project, memory, entry):
    project.put(
        "src/fees.py",
        "import os\n" + CODE.replace("1", "9").replace("days * 2", "(days*2)  # doubled"),
    )
    assert memory.stale() == []
    assert project.cli("stale", "--check") == "Nothing is stale.\n"


def test_an_edit_in_the_function_names_its_commit_until_confirmed(project, memory, entry):
    for message, code in [
        ("unrelated", CODE + "x = 1\n"),
        ("triple", CODE.replace("2", "3")),
        ("again", CODE.replace("2", "3") + "y = 1\n"),
    ]:
        project.put("src/fees.py", code)
        project.commit(message)
    (found,) = memory.stale()
    assert (found.why, [commit["subject"] for commit in found.commits]) == (
        "src/fees.py#late_fee changed",
        ["triple"],
    )
    assert "(stale: src/fees.py#late_fee changed)" in project.hook("session_start").context
    assert project.run("stale", "--check").returncode == 1
    assert ids(project.clone("shallow", "--depth=1").memory.stale()) == [entry.id]
    memory.confirm(entry.id)
    assert memory.stale() == []


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed twice", "shallow"])
def test_a_rename_is_followed(project, entry, how):
    (project.path / "src/fees.py").rename(project.path / "src/money.py")
    if how != "unstaged":
        project.git("add", "-A")
    if how in ("committed twice", "shallow"):
        project.commit()
        project.git("mv", "src", "lib")
        project.commit()
    memory = (project.clone("shallow", "--depth=1") if how == "shallow" else project).memory
    assert memory.stale() == []
    assert memory.confirm(entry.id)[0].anchors[0].endswith("/money.py#late_fee")


def test_a_deleted_file_or_symbol_is_gone(project, memory, entry):
    project.put("src/fees.py", "x = 1\n")
    assert memory.stale()[0].why.endswith("gone")
    (project.path / "src/fees.py").unlink()
    project.commit("drop fees")
    assert memory.stale()[0].commits[0]["subject"] == "drop fees"


def test_a_wrong_anchor_is_refused(project, entry):
    assert "no such file" in project.refused("save", "Gotchas", "x", "--anchor", "../gitconfig")
    assert "has no nothing" in project.refused(
        "save", "Gotchas", "x", "--anchor", "src/fees.py#nothing"
    )


def test_an_archived_entry_still_comes_with_its_renamed_file(project, memory, entry):
    memory.archive(entry.id)
    project.git("mv", "src/fees.py", "src/money.py")
    project.hook("session_start")
    assert "ignores holidays" in project.touch("src/money.py").context
