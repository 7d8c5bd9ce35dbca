import pytest
from helpers import Project, ids, texts

from memloop import MemloopError


@pytest.mark.parametrize(
    "text", ["", " \n\t", "\u200b", "x" * 200_001], ids=["empty", "blank", "invisible", "huge"]
)
def test_empty_or_oversized_text_is_refused(memory, text):
    pair = [memory.save("Gotchas", name).id for name in ("one", "two")]
    with pytest.raises(MemloopError):
        memory.save("Gotchas", text)
    with pytest.raises(MemloopError):
        memory.merge(pair, text)
    assert len(memory.list()) == 2


def test_a_date_from_a_heading_goes_with_the_entry(project, memory):
    project.write("MEMORY.md", "## Gotchas\n### 2020-03-01\n- typed\n## Log 2021-04-02\n- noted\n")
    moved = [memory.move(entry.id, section="Decisions") for entry in memory.list()]
    assert sorted(entry.date for entry in moved) == ["2020-03-01", "2021-04-02"]


@pytest.mark.parametrize("how", ["retracted", "superseded"])
@pytest.mark.parametrize("text", [None, "the pump hums, and the gate squeaks"])
def test_withdrawn_text_is_not_made_live_by_a_merge(memory, how, text):
    wrong = memory.save("Gotchas", "the pump hums")
    other = memory.save("Gotchas", "the gate squeaks")
    if how == "retracted":
        memory.retract(wrong.id, "it was the fridge")
    else:
        memory.save("Gotchas", "it is the fridge", supersedes=wrong.id)
    with pytest.raises(MemloopError, match=f"{wrong.id} was {how}"):
        memory.merge([other.id, wrong.id], text)
    assert "pump" not in memory.brief()


def test_expired_text_is_not_made_live_by_a_merge(memory):
    expired = memory.save("Gotchas", "freeze for the fair", expires="2020-01-01")
    with pytest.raises(MemloopError, match="expired"):
        memory.merge([memory.save("Gotchas", "other").id, expired.id])


@pytest.mark.parametrize("text", [None, "both"])
def test_a_merge_never_carries_text_into_another_scope(memory, text):
    pair = [memory.save("Gotchas", scope or "open", scope=scope) for scope in ("", "ops")]
    with pytest.raises(MemloopError, match="different scopes"):
        memory.merge(ids(pair), text)


@pytest.mark.parametrize("way", ["move", "restore", "scope", "merge"])
def test_whatever_enters_a_section_for_one_supersedes_what_was_there(memory, way):
    first = memory.save("Project Context", "first")
    seated = memory.save("Project Context", "second")
    if way == "move":
        arrived = memory.move(memory.save("Gotchas", "moved").id, section="Project Context")
    elif way == "restore":
        arrived = memory.move(first.id)
    elif way == "scope":
        arrived = memory.move(memory.save("Project Context", "of ops", scope="ops").id, scope="")
    else:
        arrived = memory.merge([first.id, memory.save("Gotchas", "other").id], "merged")
    assert ids(memory.list(section="Project Context")) == [arrived.id]
    assert memory.show(seated.id).status == "superseded"
    assert seated.id in arrived.supersedes


def test_each_scope_has_its_own_project_context(memory):
    for scope in ("", "ops", "web"):
        memory.save("Project Context", f"of {scope or 'all'}", scope=scope)
    assert len(memory.list()) == 3


def test_an_older_project_context_from_a_backup_does_not_displace_the_newer(memory, tmp_path):
    old = Project.create(tmp_path / "old")
    old.write("MEMORY.md", "## Project Context\nA shop. <!-- id:a1 at:2020-01-01T00:00:00Z -->\n")
    old.cli("export", tmp_path / "backup.json")
    memory.save("Project Context", "A library.")
    memory.import_from(tmp_path / "backup.json")
    assert texts(memory.list()) == ["A library."]
    assert memory.show("a1").status == "superseded"
