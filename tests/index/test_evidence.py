import pytest
from helpers import edit, merged, texts


@pytest.mark.parametrize("start", ["", "a long entry\n"])
@pytest.mark.parametrize("fix", ["the staging wipe", "zhe staging wipe"])
def test_a_typo_fixed_on_one_side_wins_and_keeps_the_id(project, memory, start, fix):
    entry = memory.save("Gotchas", f"{start}tje staging wipe")
    clone = merged(
        project,
        lambda _: edit(project, "tje staging wipe", fix),
        lambda theirs: theirs.save("Gotchas", "appended"),
    )
    assert "tje" in clone.read("MEMORY.md")
    for _ in range(2):
        assert sorted(texts(clone.memory.list(status="live"))) == sorted(["appended", start + fix])
        assert clone.memory.show(entry.id).text == start + fix
        assert clone.memory.doctor(fix=True)["ok"]
    assert "tje" not in clone.read("MEMORY.md")


def test_a_line_that_was_copied_and_changed_is_no_edit(project, memory):
    memory.save("Gotchas", "staging is wiped")
    project.commit()
    (line,) = [line for line in project.read("MEMORY.md").splitlines() if "wiped" in line]
    edit(project, line, f"{line}\n{line.replace('staging', 'the demo')}")
    project.commit()
    assert len(memory.list()) == 2


def test_a_commit_that_shows_an_edit_settles_it_without_any_file_changing(project, memory):
    memory.save("Gotchas", "apple")
    project.commit()
    old = project.read("MEMORY.md")
    (line,) = (line for line in old.splitlines() if "apple" in line)
    other = project.clone("other")
    edit(project, line, f"{line}\n{line.replace('apple', 'apricot')}")
    assert len(memory.list()) == 2
    edit(other, "apple", "apricot")
    other.commit()
    project.git("fetch", str(other.path))
    assert texts(memory.list()) == ["apricot"]
