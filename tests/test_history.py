import pytest
from helpers import ids, texts

from memloop import MemloopError
from memloop.disk import journal


def test_a_correction_keeps_the_old_entry_with_who_when_and_why(project, memory):
    source, first = memory.save("Gotchas", "a log line"), memory.save("Gotchas", "wiped on Sunday")
    second = memory.save("Gotchas", "wiped on Tuesday", supersedes=first.id, sources=[source.id], reason="ops moved it")
    third = memory.save("Gotchas", "never wiped", supersedes=second.id)
    (event,) = memory.show(first.id).history
    assert (event["author"], event["detail"]) == ("Test Author", f"by {second.id}: ops moved it")
    assert "wiped on Sunday" in project.read("archive.md")
    assert ids(memory.trace(first.id)) == ids([first, second, third])
    assert {*ids(memory.trace(third.id))} == {*ids([source, first, second, third])}
    assert "ops moved it" in project.cli("trace", third.id)


def test_a_personal_entry_retires_in_the_personal_file(project, memory):
    memory.retract(memory.save("Current State", "my own business").id, "over")
    memory.archive(memory.checkpoint("my own business too").id)
    assert [name for name in project.holds("own business") if name.endswith(".md")] == ["CONTEXT.md"]
    assert project.git("status", "--porcelain") == ""
    with pytest.raises(MemloopError, match="the team's"):
        memory.save("Current State", "private fix", supersedes=memory.save("Gotchas", "shared").id)


def test_merge_points_to_its_sources(memory):
    sources = [memory.save("Gotchas", text, tags=[text]) for text in ("one", "two")]
    merged = memory.merge(ids(sources), "both")
    assert (merged.sources, merged.tags, texts(memory.list())) == (ids(sources), ["one", "two"], ["both"])
    with pytest.raises(MemloopError, match="partly personal"):
        memory.merge([merged.id, memory.save("Current State", "mine").id])


def test_move_promotes_restores_and_leaves_a_trace(project, memory):
    entry = memory.save("Current State", "worth sharing")
    assert memory.move(entry.id, section="gotchas").file == "MEMORY.md"
    assert "worth sharing" not in project.read("CONTEXT.md")
    memory.archive(entry.id)
    assert memory.move(entry.id, scope="team").status == "archived"
    restored = memory.move(entry.id)
    assert (restored.status, restored.section, restored.scope) == ("live", "Gotchas", "team")
    assert [event["action"] for event in restored.history] == ["moved", "archived", "moved", "restored"]


def test_purge_leaves_no_copy_anywhere(project, memory):
    entry = memory.save("Gotchas", "Never mention zanzibar.")
    project.prompt("Never mention zanzibar.")
    later = memory.save("Gotchas", "something else", supersedes=entry.id)
    project.cli("view", "--no-open")
    assert "git history still has it" in project.cli("purge", entry.id)
    assert memory.show(later.id).supersedes == []
    assert project.holds("zanzibar") == []
    assert "nothing left to undo" in project.refused("undo")


def test_undo_goes_back_write_by_write(project, memory):
    memory.init()
    states = []
    for write in (
        lambda: memory.save("Active Goals", "goal"),
        lambda: memory.checkpoint("note"),
        lambda: memory.done(memory.list(section="Active Goals")[0].id),
        lambda: memory.configure("trigger_chars", 5),
    ):
        states.append(project.snapshot())
        write()
    for state in reversed(states):
        memory.undo()
        assert project.snapshot() == state


def test_undo_never_overwrites_a_hand_edit(project, memory):
    memory.save("Gotchas", "saved")
    edited = project.write("MEMORY.md", project.read("MEMORY.md") + "- typed\n").read_bytes()
    assert "has changed since" in project.refused("undo")
    assert (project.folder / "MEMORY.md").read_bytes() == edited


def test_the_journal_is_bounded(project, memory, monkeypatch):
    monkeypatch.setattr(journal, "MAX_RECORDS", 3)
    for n in range(6):
        memory.checkpoint(f"note {n}")
    assert len(list((project.folder / ".local" / "journal").iterdir())) == 3


def test_only_an_explicit_section_makes_personal_text_the_teams(project, memory):
    project.write("CONTEXT.md", "## Gotchas\n- mine one\n- mine two\n")
    merged = memory.merge(ids(memory.list()))
    assert {merged.file, memory.move(merged.sources[0]).file} == {"CONTEXT.md"}
    memory.retract(merged.id, "a private reason")
    memory.move(merged.id, section="Gotchas")
    assert "private reason" not in project.read("MEMORY.md")


def test_undo_shows_what_it_removed_and_leaves_committed_git_files(project, memory):
    memory.save("Gotchas", "the only copy")
    project.commit()
    assert "the only copy" in project.cli("undo")
    assert project.git("status", "--porcelain") == " M .claude/memory/MEMORY.md\n"
